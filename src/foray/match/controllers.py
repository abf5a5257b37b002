"""The ways to name a controller."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeAlias

from foray.errors import ForayError
from foray.formats.limits import Limits
from foray.game.action import Action
from foray.game.terms import Team
from foray.game.world import World
from foray.match.programs import NamedBot, Program, read_program
from foray.sandbox.function import FunctionController
from foray.sandbox.guest import Guest
from foray.sandbox.wasm import WasmController, WasmGuest


class Controller(Protocol):
    """A player that is ready to be started, for any number of matches."""

    @property
    def name(self) -> str: ...

    def start(self, team: Team, seed: int, limits: Limits) -> Guest | WasmGuest:
        """Start it for one side of one match, or raise LoadError."""


Player: TypeAlias = str | Path | Callable[[World], Action] | Controller
"""Anything that `read_program` takes, a function from world to action, or a controller that is open already."""


def open_controller(player: Player, *, compile: bool = False) -> Controller:
    if callable(player):
        return FunctionController(player)
    if not isinstance(player, str | Path):
        if not hasattr(player, "start"):
            raise ForayError(f"{player!r:.200} is not a controller: give a path, a name or a function such as bot.tick")
        return player
    bot = NamedBot.parse(player)
    return controller_of(read_program(bot, compile=compile), bot.name, str(player))


def controller_of(program: Program, name: str, origin: str, runner_build: str | None = None) -> Controller:
    """Make a program ready to play. `origin` is what messages call it."""
    if isinstance(program, bytes):
        return WasmController(program, name, origin)
    from foray.sandbox.cpython.guest import PythonController

    return PythonController(program, name, origin, runner_build)
