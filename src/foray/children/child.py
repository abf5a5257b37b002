"""The program that a child runs: it makes the calls that arrive on its standard input, and sends back each answer.

Its arguments name modules to import at once, while the parent is still busy with other things.
"""

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO

from foray.children.messages import OUT_OF_TIME_STATUS, Allowance, CrashError, OutOfTimeError, receive, send
from foray.errors import ForayError, MachineError


def main() -> None:
    # Only Windows sends Ctrl-C to a child. Ending at once wakes a parent that is waiting for an answer.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A terminal may stop a background process that writes to it.
    requests, answers = _take_pipes()
    waiting: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    while True:
        answer = _answer(*pickle.loads(waiting.get()))
        try:
            send(answers, answer)
        except OSError:
            os._exit(0)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes aside, so that nothing that a call prints or reads can disturb them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return pipes


def _listen(requests: IO[bytes], waiting: SimpleQueue[bytes]) -> None:
    """This has a thread of its own, so that the child ends with its parent even in the middle of a call."""
    try:
        while True:
            waiting.put(receive(requests))
    finally:
        os._exit(0)


def _answer(
    function: Callable[..., object], arguments: tuple[object, ...], allowance: Allowance | None
) -> tuple[object, Exception | None]:
    """The result of a call, or else the error for the parent to raise."""
    try:
        if allowance is None:
            return function(*arguments), None
        with _within(allowance):
            return function(*arguments), None
    except (ForayError, OutOfTimeError, CrashError) as error:
        return None, error
    except (OSError, ImportError) as error:
        return None, MachineError(str(error))
    except MemoryError:
        return None, CrashError("out of memory")
    except Exception as error:
        return None, CrashError(_described(error))


def _described(error: Exception) -> str:
    """Most messages can quote a bot, which might then pose as a fault of the machine. So only the place is given."""
    from traceback import extract_tb

    if type(error) is RuntimeError:
        return str(error)  # That is how Python and wasmtime say that the system refused them a thread or memory.
    place = extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {os.path.basename(place.filename)}, line {place.lineno}"  # noqa: PTH119


@contextmanager
def _within(allowance: Allowance) -> Iterator[None]:
    if sys.platform == "win32":
        with _watching_time(allowance.seconds):
            yield
        return
    import resource

    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    last_second = used() + allowance.seconds
    # The programs that the call runs inherit these limits. They do not inherit the timer, which is more exact.
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_DATA: allowance.memory_bytes,
        resource.RLIMIT_CPU: int(last_second) + 2,
    }
    for kind, limit in limits.items():
        with suppress(ValueError):  # The machine's own limit is lower.
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, allowance.seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        if used() > last_second:
            raise OutOfTimeError


@contextmanager
def _watching_time(seconds: float) -> Iterator[None]:
    """Windows has no limits to set, so a thread looks at the processor time of this process."""
    last_second, is_done = time.process_time() + seconds, Event()

    def watch() -> None:
        while not is_done.wait(0.1):
            if time.process_time() > last_second:
                os._exit(OUT_OF_TIME_STATUS)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


if __name__ == "__main__":
    main()
