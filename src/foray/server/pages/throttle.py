"""Limits on how often a thing may be tried. They are kept in memory, so that guessing writes nothing to the disk."""

import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from threading import Lock

from foray.server.refusals import TooOftenError

WINDOW_SECONDS = 15 * 60


class Throttle:
    def __init__(self) -> None:
        self._tries: dict[Hashable, list[float]] = {}
        """The times of each key's tries. The key that was tried longest ago comes first."""
        self._lock = Lock()

    def count(self, limits: Mapping[Hashable, int], complaint: str) -> float:
        """Count a try under each key, and give its time. If any key has had its limit, nothing is counted."""
        with self._lock:
            now = time.monotonic()
            since = now - WINDOW_SECONDS
            while self._tries and max(self._tries[oldest := next(iter(self._tries))], default=since) <= since:
                del self._tries[oldest]
            recent = {key: [at for at in self._tries.get(key, ()) if at > since] for key in limits}
            for key, most in limits.items():
                if len(recent[key]) >= most:
                    raise TooOftenError(complaint, recent[key][0] - since)
            for key in limits:
                self._tries.pop(key, None)
                self._tries[key] = [*recent[key], now]
            return now

    @contextmanager
    def failures(self, limits: Mapping[Hashable, int], complaint: str) -> Iterator[None]:
        """Count the block as a try unless it ends well. It counts meanwhile too, or many at once would all get in."""
        at = self.count(limits, complaint)
        yield
        with self._lock:
            for tries in filter(None, map(self._tries.get, limits)):
                if at in tries:
                    tries.remove(at)


throttle = Throttle()
