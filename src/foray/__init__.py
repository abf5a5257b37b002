"""Foray: an arena for programming game bots.

Each name is imported when it is first used, so that `foray.sdk` needs the standard library alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foray.api import play as play
    from foray.errors import ForayError as ForayError
    from foray.formats.compiled.limits import Limits as Limits
    from foray.formats.compiled.verification import Verification as Verification
    from foray.formats.maps import Map as Map
    from foray.formats.maps import load_map as load_map
    from foray.formats.record import MatchRecord as MatchRecord
    from foray.formats.record_reader import load_record as load_record
    from foray.formats.replay import Replay as Replay
    from foray.formats.replay_reader import load_replay as load_replay
    from foray.game.action import Action as Action
    from foray.game.basics import Dir as Dir
    from foray.game.basics import Team as Team
    from foray.game.generator import MazeParameters as MazeParameters
    from foray.game.rules import Rules as Rules
    from foray.game.rules import Simulation as Simulation
    from foray.game.world import World as World
    from foray.match.play import Match as Match
    from foray.match.replaying import events as events
    from foray.match.replaying import verify as verify
    from foray.match.stepping import Game as Game
    from foray.viewer.bundle import Viewer as Viewer

_MODULES = {
    "Action": "game.action",
    "Dir": "game.basics",
    "ForayError": "errors",
    "Game": "match.stepping",
    "Limits": "formats.compiled.limits",
    "Map": "formats.maps",
    "Match": "match.play",
    "MatchRecord": "formats.record",
    "MazeParameters": "game.generator",
    "Replay": "formats.replay",
    "Rules": "game.rules",
    "Simulation": "game.rules",
    "Team": "game.basics",
    "Verification": "formats.compiled.verification",
    "Viewer": "viewer.bundle",
    "World": "game.world",
    "events": "match.replaying",
    "load_map": "formats.maps",
    "load_record": "formats.record_reader",
    "load_replay": "formats.replay_reader",
    "play": "api",
    "verify": "match.replaying",
}

if not TYPE_CHECKING:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'foray' has no attribute {name!r}")
        return getattr(import_module(f"foray.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
