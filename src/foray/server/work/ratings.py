"""Deciding when to fit the ratings again."""

import time

from foray.server.current import contest
from foray.server.final.models import Final
from foray.server.ladder.matchmaking import FIRST_RATING_MATCHES
from foray.server.ladder.models import Leaderboard, Stage
from foray.server.ladder.rating import refit

PAUSE = 20
"""After a fit, the next waits this many times as long as it took. A fit of a thousand teams takes seconds."""
URGENT_PAUSE = 2
"""The same, while a new version is waiting for its first rating."""
LEAST_PAUSE_SECONDS = 1.0


class Ratings:
    def __init__(self) -> None:
        self._ended_at = self._seconds = 0.0
        self._rated: set[int] = set()
        """The bots that have a rating on the ladder."""

    def step(self, *, hurries: bool = False) -> bool:
        """Fit what has changed if it is time to, and say whether there was anything."""
        ladder, final = Stage.objects.ladder(), Final.objects.current()
        fitted = dict(Leaderboard.objects.values_list("stage", "revision"))
        stages = [ladder, final.stage] if final else [ladder]
        stale = [stage for stage in stages if fitted.get(stage.pk) != stage.revision]
        paused = time.monotonic() - self._ended_at
        if stale and (
            hurries or (paused >= LEAST_PAUSE_SECONDS and paused >= self._seconds * self._pause(ladder, final))
        ):
            began = time.thread_time()
            for stage in stale:
                if stage is ladder:
                    rows = refit(stage, min(FIRST_RATING_MATCHES, contest().settings.ladder.matches))
                    self._rated = {row.bot_id for row in rows if row.rating is not None}
                else:
                    refit(stage, 1)
            self._ended_at, self._seconds = time.monotonic(), time.thread_time() - began
        return bool(stale)

    def _pause(self, ladder: Stage, final: Final | None) -> int:
        if final is not None:
            return 0 if final.played == final.planned else PAUSE
        return PAUSE if self._rated.issuperset(ladder.entries.values_list("bot", flat=True)) else URGENT_PAUSE
