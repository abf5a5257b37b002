"""What a match asks of a bot."""

from typing import Protocol

from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.sandbox.side import Side
from foray.sandbox.wasm import WasmSide


class Bot(Protocol):
    """A bot that is ready to be started, for any number of matches."""

    @property
    def name(self) -> str: ...

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side | WasmSide:
        """Start it for one side of one match, or raise LoadError."""
