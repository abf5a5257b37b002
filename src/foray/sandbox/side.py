"""What the match asks of a side that Python answers for."""

from dataclasses import dataclass
from typing import Protocol

from foray.errors import ForayError
from foray.formats.compiled.failure import Failure


class LoadError(ForayError):
    """A bot could not be made ready to play."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A guest's answer to one world. With a `failure` it forfeits, and `action` is not looked at."""

    action: bytes = b""
    fuel: int = 0
    log: bytes = b""
    failure: Failure | None = None


class Side(Protocol):
    """A bot that has been started for one side of one match."""

    @property
    def loading_fuel(self) -> int | None:
        """Fuel that counts toward the total but toward no tick, or None if unmetered. Read after the match."""

    def turn(self, world: bytes) -> Turn:
        """Answer the JSON of a world with the JSON of an action, which the match then checks."""
