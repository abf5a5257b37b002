"""The ways to name a controller."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeAlias

from foray.artifacts.controllers import REFERENCES, reference_path
from foray.formats.limits import Limits
from foray.game.action import Action
from foray.game.terms import Team
from foray.game.world import World
from foray.sandbox.function import FunctionController
from foray.sandbox.guest import Guest, LoadError
from foray.sandbox.wasm import WasmController, WasmGuest


class Controller(Protocol):
    """A player that is ready to be started, for any number of matches."""

    @property
    def name(self) -> str: ...

    def start(self, team: Team, seed: int, limits: Limits) -> Guest | WasmGuest:
        """Start it for one side of one match, or raise LoadError."""


Player: TypeAlias = str | Path | Callable[[World], Action] | Controller
"""A reference controller's name, a file, a function from world to action, or a controller that is open already."""


def open_controller(player: Player) -> Controller:
    """A name means the reference controller even if a file has that name too: write `./random` for the file."""
    if not isinstance(player, str | Path):
        return FunctionController(player) if callable(player) else player
    if isinstance(player, str) and player in REFERENCES:
        return WasmController(reference_path(player), player)
    path = Path(player)
    if not path.suffix and str(player) == path.name and not path.exists():
        raise LoadError(f"{player}: no such file, and the reference controllers are {', '.join(REFERENCES)}")
    if path.suffix.lower() == ".py":
        from foray.sandbox.cpython.guest import PythonController

        return PythonController(path)
    return WasmController(path)
