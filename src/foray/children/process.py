"""One child process, as its parent sees it."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from typing import IO, TypeVar

from foray.children.messages import Allowance, receive, send
from foray.errors import MachineError

# -P keeps the working folder, which may hold anybody's Python files, off the import path.
CHILD_COMMAND = [sys.executable, "-P", "-m", "foray.children.child"]
SWEEPER_COMMAND = [sys.executable, "-I", "-S", str(Path(__file__).with_name("sweeper.py"))]
WATCH_SECONDS = 0.1
LAST_WORDS_BYTES = 4096

T = TypeVar("T")


class ChildDiedError(MachineError):
    """A child ended in the middle of a call. A negative `status` is the signal that ended it."""

    def __init__(self, status: int, was_late: bool) -> None:
        super().__init__(status, was_late)
        self.status = status
        self.was_late = was_late

    def __str__(self) -> str:
        if self.was_late:
            return "a process gave no answer in time"
        if self.status < 0:
            return f"a process was ended by signal {-self.status}"
        return f"a process ended with status {self.status}"


class Child:
    """A process that makes one call at a time. It imports `modules` as it starts.

    Setting `stop` kills it. A `guarded` child has its error output kept as `last_words`, and is cleaned up together
    with all that it started even if this process is killed. With `scratch`, so are its temporary files.
    """

    def __init__(
        self,
        modules: Sequence[str] = (),
        *,
        stop: threading.Event | None = None,
        environment: Mapping[str, str] = {},
        guarded: bool = False,
        scratch: bool = False,
    ) -> None:
        self.last_words = b""
        self._deadline = inf
        self._was_late = False
        self._is_killed = threading.Event()
        self._kill_lock = threading.Lock()
        try:
            with ExitStack() as clean_up:
                self._start(clean_up, modules, environment, guarded, scratch)
                threading.Thread(target=self._watch, args=(stop or threading.Event(),), daemon=True).start()
                self._clean_up = clean_up.pop_all()
        except (OSError, RuntimeError) as error:
            raise MachineError(f"a process could not be started: {error}") from None

    def _start(
        self, clean_up: ExitStack, modules: Sequence[str], environment: Mapping[str, str], guarded: bool, scratch: bool
    ) -> None:
        folders = [str(Path(tempfile.gettempdir(), f"foray-{os.urandom(8).hex()}"))] if scratch else []
        temporary = {name: folder for folder in folders for name in ("TMPDIR", "TEMP", "TMP")}
        # The sweeper is dismissed last, so that it covers an interruption of the steps before.
        last_steps = clean_up.enter_context(ExitStack())
        self._process = subprocess.Popen(
            [*CHILD_COMMAND, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if guarded else None,
            env={**os.environ, **environment, **temporary},
            # A session of its own would also give it a share of the processor that `nice` cannot reach.
            process_group=0,
        )
        clean_up.enter_context(suppress(OSError))  # Closing a pipe to a dead process can fail.
        clean_up.enter_context(self._process)
        if guarded:
            listener = threading.Thread(target=self._keep_last_words, args=(self._process.stderr,), daemon=True)
            listener.start()
            clean_up.callback(listener.join)
        clean_up.callback(self.kill)
        if guarded and sys.platform != "win32":
            command = [*SWEEPER_COMMAND, str(self._process.pid), *folders]
            sweeper = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
            last_steps.enter_context(sweeper)
            last_steps.callback(sweeper.kill)
        for folder in folders:
            last_steps.callback(shutil.rmtree, folder, ignore_errors=True)
            Path(folder).mkdir(0o700)

    def call(
        self, function: Callable[..., T], *arguments: object, allowance: Allowance | None = None, seconds: float = inf
    ) -> T:
        """Call a module's function in the child, which is killed if `seconds` pass on the clock.

        A ForayError is raised here as it was there, an OSError as a MachineError, and any other as a CrashError.
        """
        assert self._process.stdin is not None and self._process.stdout is not None
        self._deadline = time.monotonic() + seconds
        try:
            send(self._process.stdin, (function, arguments, allowance))
            answer: tuple[T, Exception | None] = pickle.loads(receive(self._process.stdout))
        except (OSError, EOFError):
            self.close()
            raise ChildDiedError(self._process.returncode, self._was_late) from None
        finally:
            self._deadline = inf
        result, error = answer
        if error is not None:
            raise error
        return result

    @property
    def is_alive(self) -> bool:
        return not self._is_killed.is_set() and self._process.poll() is None

    def kill(self) -> None:
        """Kill the child and all that it has started. Any thread may call this."""
        with self._kill_lock, suppress(OSError):
            if self._is_killed.is_set():
                return
            self._is_killed.set()
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Kill the child, wait for it to end, and remove its files."""
        self._clean_up.close()

    def _watch(self, stop: threading.Event) -> None:
        while not self._is_killed.wait(WATCH_SECONDS):
            self._was_late = time.monotonic() > self._deadline
            if self._was_late or stop.is_set():
                self.kill()

    def _keep_last_words(self, pipe: IO[bytes]) -> None:
        while words := os.read(pipe.fileno(), LAST_WORDS_BYTES):
            self.last_words = (self.last_words + words)[-LAST_WORDS_BYTES:]
