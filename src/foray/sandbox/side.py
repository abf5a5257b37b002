"""A side: a bot that has been started for one team in one match."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from foray.errors import ForayError
from foray.formats.compiled.failure import Failure

# A child that only reads or compiles a bot needs LoadError, and starts much sooner without wasmtime.
if TYPE_CHECKING:
    from foray.sandbox.compiled.calls import Handles
    from foray.sandbox.gauge import Gauge
    from foray.sandbox.watchdog import Stopwatch


class LoadError(ForayError):
    """A bot could not be made ready to play, through a fault of its own."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A side's answer to one world. If there is a `failure`, the side forfeits and `action` is ignored."""

    action: bytes = b""
    fuel: int = 0
    log: bytes = b""
    failure: Failure | None = None
    log_bytes_dropped: int = 0
    """How many bytes the side printed and left out of `log`."""


class Side(ABC):
    """What matches, leagues and environments ask of every kind of bot, once it has been started."""

    gauge: Gauge | None = None
    """What answers its calls of `fuel_left`, if it is metered and can make any."""

    handles: Handles | None = None
    """A shortcut that a sandboxed side offers. With it, compiled code takes the side's turns without calling Python."""

    stopwatch: Stopwatch | None = None
    """Whoever takes the shortcut passes this to `run_sides`."""

    @property
    def loading_fuel(self) -> int | None:
        """The fuel so far that counts toward the total but toward no tick. It is None if the side is not metered."""
        return None

    def explain(self, failure: Failure) -> Turn:
        """Whoever takes the shortcut passes a failure through this, which may add to it and to the log."""
        return Turn(failure=failure)

    @abstractmethod
    def turn(self, world: bytes) -> Turn:
        """Answer the JSON of a world with the JSON of an action, which the match then checks."""
