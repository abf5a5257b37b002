"""Finding what plays in a bot's main file: a function, or a method of a class."""

from collections.abc import Callable
from inspect import signature
from types import ModuleType
from typing import Any

from foray.game.action import THREE_MOVES, Action, action_from
from foray.game.world import World

CLASS_NAME = "Bot"

Tick = Callable[[World], object]


class NotAnAction(Exception):
    """A bot answered with something other than three moves."""


def starter(module: ModuleType, entry_point: str) -> Callable[[World], Tick]:
    """A function that sets the bot up with its first world, and returns its entry point."""
    is_function = callable(getattr(module, entry_point, None))
    cls = None if is_function else _playing_class(module, entry_point)

    def start(world: World) -> Tick:
        owner = module if cls is None else cls(world) if _needs_argument(cls) else cls()
        if callable(setup := getattr(owner, "setup", None)):
            setup(world)
        tick: Tick = getattr(owner, entry_point)
        return tick

    return start


def checked_action(answer: object) -> Action:
    if (action := action_from(answer)) is None:
        raise NotAnAction(f"it returned {answer!r:.200}, which is not {THREE_MOVES}")
    return action


def _playing_class(module: ModuleType, entry_point: str) -> Any:
    classes = {name: cls for name, cls in vars(module).items() if isinstance(cls, type) and hasattr(cls, entry_point)}
    classes = {name: cls for name, cls in classes.items() if callable(getattr(cls, entry_point))}
    if CLASS_NAME in classes:
        return classes[CLASS_NAME]
    own = [cls for name, cls in classes.items() if cls.__module__ == module.__name__ and cls.__name__ == name]
    if len(own) > 1:
        raise AttributeError(f"several classes have `{entry_point}`; call the one that plays `{CLASS_NAME}`")
    if not own:
        raise AttributeError(f"the file has no function {entry_point}(world), and no class that has it")
    return own[0]


def _needs_argument(cls: type) -> bool:
    try:
        signature(cls).bind()
    except TypeError:
        return True
    return False
