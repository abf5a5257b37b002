"""How much of the machine each team has had lately, so that the one that has had least can go next."""

import time
from collections import defaultdict
from collections.abc import Callable

HALF_LIFE_SECONDS = 60


class Usage:
    """An amount for each team, in any unit, which halves every minute."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.of: defaultdict[int, float] = defaultdict(float)
        self._clock = clock
        self._faded_at = clock()

    def charge(self, team: int, amount: float) -> None:
        self.fade()
        self.of[team] += amount

    def fade(self) -> None:
        if (passed := self._clock() - self._faded_at) >= 1:
            self._faded_at += passed
            left = 0.5 ** (passed / HALF_LIFE_SECONDS)
            for team in self.of:
                self.of[team] *= left
