"""Bots that are Python functions. They run in this process, so they are trusted and burn no fuel."""

from collections.abc import Callable

import msgspec

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import Limits
from foray.game.action import THREE_MOVES, Action, action_from
from foray.game.basics import Team
from foray.game.world import World
from foray.game.world_parts import Board
from foray.sandbox.side import Side, Turn
from foray.typed.host import estimated_fuel, host


class FunctionBot:
    """A function from a world to an action. An exception in it is not a forfeit, but is raised to the caller."""

    def __init__(self, function: Callable[[World], Action]) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", type(function).__name__)

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        return _FunctionSide(self.function, limits.fuel_per_tick)


class _FunctionSide(Side):
    def __init__(self, function: Callable[[World], Action], fuel: int) -> None:
        self._function = function
        self._fuel = fuel
        self._worlds = msgspec.json.Decoder(World)
        self._board: Board | None = None

    def turn(self, world: bytes) -> Turn:
        shown = self._worlds.decode(world)
        # The SDK knows a match by its board, and keeps its searches for as long as that is the same object.
        shown.board = self._board = self._board or shown.board
        outer, host.fuel_left = host.fuel_left, estimated_fuel(self._fuel)
        try:
            answer = self._function(shown)
        finally:
            host.fuel_left = outer
        if (action := action_from(answer)) is None:
            detail = f"it returned {answer!r:.200}, which is not {THREE_MOVES}"
            return Turn(failure=Failure(Reason.INVALID_ACTION, detail))
        return Turn(msgspec.json.encode(action.message()))
