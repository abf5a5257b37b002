"""Making calls in a child under an allowance, and telling a call's own failure from the machine's."""

import mmap
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing
from math import inf
from threading import Event
from typing import TypeVar

from foray.children.messages import OUT_OF_TIME_STATUS, Allowance, CrashError, OutOfTimeError
from foray.children.process import Child, ChildDiedError
from foray.errors import ForayError, MachineError
from foray.files import MIB

ATTEMPTS = 3
# A call that waits uses no processor time, so it is given up by the clock. That is never held against it.
PATIENCE = 20
MIN_PATIENCE_SECONDS = 60
MIN_FREE_BYTES = 32 * MIB
WINDOWS_CRASHES = (0xC0000005, 0xC000001D, 0xC00000FD, 0xC0000409)
CRASHES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGILL, -signal.SIGFPE, *WINDOWS_CRASHES)
# As Python, Rust, C++ and zig say these things.
NO_MEMORY = re.compile(r"out of ?memory|MemoryError|memory allocation of|bad_alloc|cannot allocate memory", re.I)
NO_RESOURCES = re.compile(
    r"no ?space ?left|quota ?exceeded|DiskQuota|file ?too ?(large|big)|file size limit|too many open files|"
    r"input/?output|temporarily unavailable|SystemResources|start new thread|unable to execute",
    re.I,
)

T = TypeVar("T")


class CallFailedError(ForayError):
    """A call used up its allowance, or crashed every time. It would do the same on any machine."""


class CallCrashedError(CallFailedError):
    """A call crashed, and not for want of memory."""


class LimitedChild:
    """Makes calls in a child, each within `allowance`. A child that fails is replaced, and the call is tried again.

    `prepare` is called in each new child first. The other options are those of `Child`.
    """

    def __init__(
        self,
        allowance: Allowance | None,
        *,
        prepare: Callable[[], object] | None = None,
        stop: Event | None = None,
        environment: Mapping[str, str] = {},
        scratch: bool = False,
    ) -> None:
        self._allowance = allowance
        self._prepare = prepare
        self._stop = stop or Event()
        self._environment = environment
        self._scratch = scratch
        self._child: Child | None = None

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Give the function's result, or raise its ForayError, a CallFailedError or a MachineError."""
        fault, has_crashed = MachineError("the work was stopped"), False
        for _ in range(ATTEMPTS):
            if self._stop.is_set():
                break
            try:
                return self._started().call(function, *arguments, allowance=self._allowance, seconds=self._patience())
            except (MachineError, CrashError, OutOfTimeError) as error:
                words = self._child.last_words.decode(errors="replace") if self._child else ""
                self.close()
                if self._allowance is not None and _is_out_of_time(error):
                    task, seconds = self._allowance.task, self._allowance.seconds
                    raise CallFailedError(f"{task} takes more than {seconds:g} seconds of processor time") from None
                verdict = _judged(error, words, self._allowance)
            if isinstance(verdict, MachineError):
                fault = verdict
            elif has_crashed or not isinstance(verdict, CallCrashedError):
                raise verdict
            else:
                # Anybody can send a signal that looks like a crash, so a crash counts only when it happens again.
                has_crashed = True
        raise fault

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None

    def _started(self) -> Child:
        if self._child is None:
            self._child = Child(stop=self._stop, environment=self._environment, guarded=True, scratch=self._scratch)
            if self._prepare is not None:
                self._child.call(self._prepare)
        return self._child

    def _patience(self) -> float:
        return inf if self._allowance is None else max(MIN_PATIENCE_SECONDS, PATIENCE * self._allowance.seconds)


def call_in_child(
    function: Callable[..., T],
    *arguments: object,
    allowance: Allowance | None = None,
    stop: Event | None = None,
    environment: Mapping[str, str] = {},
    scratch: bool = False,
) -> T:
    """Make one call in a new `LimitedChild`."""
    with closing(LimitedChild(allowance, stop=stop, environment=environment, scratch=scratch)) as child:
        return child.call(function, *arguments)


def _is_out_of_time(error: Exception) -> bool:
    if isinstance(error, ChildDiedError):
        return error.status == OUT_OF_TIME_STATUS
    return isinstance(error, OutOfTimeError)


def _judged(error: Exception, last_words: str, allowance: Allowance | None) -> CallFailedError | MachineError:
    """Whose fault an error is. When in doubt it is the machine's, since that verdict is never remembered."""
    task = allowance.task if allowance else "the work"
    is_crash = isinstance(error, CrashError) or (isinstance(error, ChildDiedError) and error.status in CRASHES)
    said = str(error) if isinstance(error, CrashError) else last_words
    if not is_crash:
        return MachineError(f"{task} did not finish: {error}")
    if lack := NO_RESOURCES.search(said):
        return MachineError(f"{task} did not finish, as the machine ran short: {lack[0]}")
    wanted_memory = NO_MEMORY.search(said) is not None
    # A process maps more than it fills, hence the double.
    is_short = wanted_memory if allowance is None else not can_map(2 * allowance.memory_bytes)
    if is_short:
        return MachineError(f"{task} did not finish, as the machine is short of memory")
    if allowance and wanted_memory:
        return CallFailedError(f"{task} takes more than {allowance.memory_bytes // MIB:,} MiB of memory")
    # A linker that writes through a mapping crashes on a full disk, and does not say why.
    if not _has_room_on_disk():
        return MachineError(f"{task} did not finish, as the disk for temporary files is full")
    # The text may be keyed or shown to others, so it must not hold a path.
    cause = re.sub(r"\S*[/\\]\S*", "...", str(error).partition("\n")[0][:200])
    return CallCrashedError(f"{task} ends in a crash: {cause}")


def _has_room_on_disk() -> bool:
    try:
        return shutil.disk_usage(tempfile.gettempdir()).free >= MIN_FREE_BYTES
    except OSError:
        return False


def can_map(size: int) -> bool:
    """Whether the machine would grant so much memory. None of it is touched."""
    try:
        mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()
    except OSError:
        return False
    return True
