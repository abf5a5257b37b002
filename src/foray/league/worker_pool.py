"""Worker processes. Games are played in them so that one can be stopped, or can crash, at no cost to the rest."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress

from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.league.entries import Content
from foray.league.matches import Job, PlayedMatch, Unfinished
from foray.match.compiled.loop import MatchLoop

ATTEMPTS = 3
# -P keeps the working folder, which may hold anybody's Python files, off the import path.
WORKER_COMMAND = [sys.executable, "-P", "-m", "foray.league.worker"]


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(WORKER_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.timed_out = False
        self._known: set[str] = set()

    def play(self, job: Job, contents: Mapping[str, Content], seconds: float) -> PlayedMatch | ForayError | None:
        """None if the process has died."""
        assert self.process.stdin is not None and self.process.stdout is not None
        new = {job.red, job.blue} - self._known
        self._known |= new
        alarm = threading.Timer(seconds, self._time_out)
        alarm.daemon = True
        try:
            self.process.stdin.write(pickle.dumps(([contents[key] for key in new], job)))
            self.process.stdin.flush()
            alarm.start()
            answer: PlayedMatch | ForayError = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        finally:
            alarm.cancel()
        return answer

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def dismiss(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass  # Leaving the block closes the pipes and waits.


def _build_once(contents: Iterable[Content]) -> None:
    """On a first run, every worker would otherwise build these for itself."""
    compiled(MatchLoop)
    if any(not isinstance(content.program, bytes | Exception) for content in contents):
        from foray.sandbox.cpython.interpreter import interpreter

        interpreter()


class WorkerPool:
    """Plays each game in an idle process, or a new one. Any number of threads may call `play`."""

    def __init__(self, contents: Mapping[str, Content], game_seconds: float) -> None:
        _build_once(contents.values())
        self._contents = contents
        self._game_seconds = game_seconds
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    def play(self, job: Job) -> PlayedMatch | Unfinished:
        for _ in range(ATTEMPTS):
            if (worker := self._take()) is None:
                break
            answer = worker.play(job, self._contents, self._game_seconds)
            self._give_back(worker, is_fit=answer is not None and not worker.timed_out)
            if isinstance(answer, ForayError):
                raise answer
            if answer is not None:
                return answer
            if worker.timed_out:
                return Unfinished(f"it ran past the limit of {self._game_seconds:g} seconds")
        return Unfinished(f"its worker died, {ATTEMPTS} times")

    def close(self) -> None:
        """Stop every process. The games in flight come back unfinished."""
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().dismiss()

    def _take(self) -> _Worker | None:
        with self._lock:
            if self._is_closed:
                return None
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().dismiss()
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: _Worker, is_fit: bool) -> None:
        with self._lock:
            self._busy.remove(worker)
            if is_fit and not self._is_closed:
                self._idle.append(worker)
            else:
                worker.dismiss()
