"""A pool for bots that cannot leave this process, such as functions and trained policies."""

from concurrent.futures import Future

from foray.errors import MachineError
from foray.pool.jobs import Job
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.recent import OPEN_BOTS, RecentBots
from foray.pool.worker import Worker


class InProcessPool:
    """Plays each match as it is submitted. No clock limits a match, and a function's exception reaches the caller."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._recent = RecentBots(OPEN_BOTS)

    def capacity(self) -> int:
        return 1

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        future: Future[PlayedMatch | Unfinished] = Future()
        future.set_result(job.obstacle or self._play(job))
        return future

    def close(self) -> None:
        """There is no process to end."""

    def _play(self, job: Job) -> PlayedMatch | Unfinished:
        self._worker.update(job.codes, self._recent.use(job.codes))
        try:
            return self._worker.play(job.red.key, job.blue.key, job.setup, job.limits, job.keeps_record)
        except MachineError as error:
            return Unfinished(str(error))
