"""A pool of worker processes. A worker can be stopped, or can crash, at no cost to the other matches."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from math import inf

from foray.artifacts.native import compiled
from foray.children.messages import CrashError
from foray.children.process import Child, ChildDiedError
from foray.errors import ForayError, MachineError
from foray.match.compiled.loop import MatchLoop
from foray.pool import worker
from foray.pool.jobs import Job
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.recent import OPEN_BOTS, RecentBots
from foray.sandbox.cpython.sources import Sources

ATTEMPTS = 3
REBUILD_SECONDS = 60
LOADING_SECONDS = 3600


class _WorkerProcess:
    def __init__(self) -> None:
        self.child = Child([worker.__name__])
        self.has_played = False
        self._recent = RecentBots(OPEN_BOTS)

    def play(self, job: Job, seconds: float) -> PlayedMatch:
        new = {key: code for key, code in job.codes.items() if key not in self._recent.codes}
        forgotten = self._recent.use(job.codes)
        if new:
            # The match's clock must not stop a module that is slow to compile, or it would escape its forfeit.
            self.child.call(worker.load_in_child, new, forgotten, seconds=seconds + LOADING_SECONDS)
        match = job.red.key, job.blue.key, job.setup, job.limits, job.keeps_record
        played = self.child.call(worker.play_in_child, *match, seconds=seconds)
        self.has_played = True
        return played


class _SharedBuild:
    """Something that every worker needs, and that each would otherwise build for itself on a first run."""

    def __init__(self, build: Callable[[], object]) -> None:
        self._build = build
        self._lock = threading.Lock()
        self._is_built = False
        self._failure: tuple[float, Unfinished] | None = None

    def obstacle(self) -> Unfinished | None:
        """Build it if that is still to do. A build takes seconds, so one that fails is not repeated for each match."""
        with self._lock:
            if not self._is_built and (self._failure is None or time.monotonic() > self._failure[0]):
                try:
                    self._build()
                    self._is_built, self._failure = True, None
                except (ForayError, OSError) as error:
                    self._failure = time.monotonic() + REBUILD_SECONDS, Unfinished(str(error))
            return None if self._failure is None else self._failure[1]


def _build_interpreter() -> None:
    from foray.sandbox.cpython.interpreter import interpreter

    interpreter()


class _Turns:
    """Lets so many threads go at once. One that has been going for `seconds` no longer counts."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count = count
        self._seconds = seconds
        self._changed = threading.Condition()
        self._ends: list[float] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            while len(self._ends) >= self._count and (wait := self._ends[-self._count] - time.monotonic()) > 0:
                self._changed.wait(min(wait, threading.TIMEOUT_MAX))
            self._ends.append(end := time.monotonic() + self._seconds)
        try:
            yield
        finally:
            with self._changed:
                self._ends.remove(end)
                self._changed.notify_all()


class ProcessPool:
    """Plays up to `jobs` matches at once, and gives one up after `match_seconds`. Any thread may submit to it.

    With `spare` processes, up to so many matches that have lasted for `slow_seconds` are overtaken by those that wait.
    """

    def __init__(self, jobs: int, match_seconds: float, spare: int = 0, slow_seconds: float = inf) -> None:
        self._jobs = jobs
        self._match_seconds = match_seconds
        self._threads = ThreadPoolExecutor(jobs + spare)
        self._turns = _Turns(jobs, slow_seconds)
        self._match_loop = _SharedBuild(lambda: compiled(MatchLoop))
        self._interpreter = _SharedBuild(_build_interpreter)
        self._lock = threading.Lock()
        self._idle: list[_WorkerProcess] = []
        self._busy: set[_WorkerProcess] = set()
        self._is_closed = False

    def capacity(self) -> int:
        return 2 * self._jobs

    def submit(self, job: Job) -> Future[PlayedMatch | Unfinished]:
        # In the caller's thread, Ctrl-C can interrupt a build.
        # The interpreter comes first, since a child may be building the match loop meanwhile.
        has_plain = any(isinstance(code, Sources) for code in job.codes.values())
        obstacle = job.obstacle or (has_plain and self._interpreter.obstacle()) or self._match_loop.obstacle()
        return self._threads.submit(lambda: obstacle or self._play_in_turn(job))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in (*self._busy, *self._idle):
                process.child.kill()
            while self._idle:
                self._idle.pop().child.close()
        self._threads.shutdown(cancel_futures=True)

    def _play_in_turn(self, job: Job) -> PlayedMatch | Unfinished:
        with self._turns.taken():
            return self._play(job)

    def _play(self, job: Job) -> PlayedMatch | Unfinished:
        cause = ""
        for _ in range(ATTEMPTS):
            process, is_fit = None, True
            try:
                process = self._take()
                return process.play(job, self._match_seconds)
            except (MachineError, CrashError) as error:
                if isinstance(error, ChildDiedError) and error.was_late:
                    return Unfinished(f"it ran past the limit of {self._match_seconds:g} seconds")
                cause = f"its worker died ({error})" if isinstance(error, ChildDiedError) else str(error)
                # A new process may have more memory to give. One that is new already would only be slower to fail.
                is_fit = process is not None and not process.has_played
            finally:
                if process is not None:
                    self._give_back(process, is_fit)
        return Unfinished(f"it failed {ATTEMPTS} times: {cause}")

    def _take(self) -> _WorkerProcess:
        with self._lock:
            if self._is_closed:
                raise MachineError("the pool was closed")
            while self._idle and not self._idle[-1].child.is_alive:
                self._idle.pop().child.close()
            process = self._idle.pop() if self._idle else _WorkerProcess()
            self._busy.add(process)
            return process

    def _give_back(self, process: _WorkerProcess, is_fit: bool) -> None:
        with self._lock:
            self._busy.remove(process)
            if is_fit and process.child.is_alive:
                self._idle.append(process)
                return
        process.child.close()
