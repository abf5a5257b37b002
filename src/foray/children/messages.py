"""What a parent and its child say to each other. Both run Foray's own code, so they trust each other's pickles."""

import pickle
import signal
import sys
from typing import IO, NamedTuple

LENGTH_BYTES = 8
if sys.platform == "win32":
    OUT_OF_TIME_STATUS = 124
else:
    OUT_OF_TIME_STATUS = -signal.SIGPROF


class Allowance(NamedTuple):
    """How much one call may use. `task` says what the call does, as in "compiling it", and starts each message."""

    task: str
    seconds: float
    """Processor time, which a busy machine does not use up. The programs that the call runs count too."""
    memory_bytes: int


class OutOfTimeError(Exception):
    """A call used more processor time than its allowance."""


class CrashError(Exception):
    """A call ended in an error that nobody planned for. The text is what the error said."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    pipe.write(len(data).to_bytes(LENGTH_BYTES) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The pickle of the next message. Raises EOFError if the other end has gone."""
    length = int.from_bytes(pipe.read(LENGTH_BYTES))
    data = pipe.read(length)
    if not length or len(data) < length:
        raise EOFError
    return data
