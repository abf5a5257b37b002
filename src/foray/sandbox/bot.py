"""What a match asks of a bot."""

from typing import Protocol

from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.sandbox.side import Side


class Bot(Protocol):
    """A bot that is ready to be started, for any number of matches."""

    @property
    def name(self) -> str: ...

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        """Start it for one team. A fault of the bot raises LoadError, and a fault of the machine MachineError."""
