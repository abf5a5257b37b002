"""Running jobs in threads, so that no team can keep another waiting by asking for many or for slow ones."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

from django.db import connection

from foray.server.ladder.usage import Usage
from foray.server.work.troubles import Troubles


class DueJob(NamedTuple):
    name: str
    """What the organiser is told that it is. No other job has this name."""
    team: int
    run: Callable[[], None]


class Lane:
    """Jobs of one kind. A team has one running at most, and the team that has had the least time lately goes next.

    `due` lists the jobs that are not done, oldest first. One that fails stays in that list, and so is tried again.
    """

    def __init__(self, width: int, due: Callable[[], Iterable[DueJob]], troubles: Troubles, wake: Event) -> None:
        self._width = width
        self._due = due
        self._troubles = troubles
        self._wake = wake
        self._threads = ThreadPoolExecutor(width)
        self._running: dict[int, Future[float]] = {}
        self._seconds = Usage()
        self.has_queue = False

    def step(self, may_start: bool = True) -> bool:
        """Start what can be started, and say whether anything is left to do."""
        for team in [team for team, future in self._running.items() if future.done()]:
            self._seconds.charge(team, self._running.pop(team).result())
        self._seconds.fade()
        jobs = list(self._due())
        ready: dict[int, DueJob] = {}
        for job in jobs:
            if job.team not in self._running and not self._troubles.is_waiting(job.name):
                ready.setdefault(job.team, job)
        # Under a second counts as nothing, so that teams with quick jobs are served in the order in which they came.
        order = sorted(ready.values(), key=lambda job: int(self._seconds.of[job.team]))
        free = self._width - len(self._running)
        for job in order[:free] if may_start else ():
            self._running[job.team] = future = self._threads.submit(self._run, job)
            future.add_done_callback(lambda _: self._wake.set())
        self.has_queue = len(order) > free
        return bool(jobs or self._running)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _run(self, job: DueJob) -> float:
        began = time.monotonic()
        with self._troubles.attempt(job.name):
            job.run()
        connection.close()
        return time.monotonic() - began
