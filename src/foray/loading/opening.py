"""Turning anything that stands for a bot into one that can play."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foray.errors import ForayError
from foray.files import blaming
from foray.game.action import Action
from foray.loading.bot_code import read_code
from foray.loading.bot_spec import BotSpec
from foray.sandbox.bot import Bot
from foray.sandbox.side import LoadError
from foray.sandbox.wasm import WasmBot

if TYPE_CHECKING:
    from foray.game.world import World
    from foray.loading.bot_files import BotCode

BotLike: TypeAlias = str | Path | Callable[["World"], Action] | Bot
"""A bot's name or path, a function from a world to an action, or a bot that is open already."""


def open_bot(given: BotLike, *, compile: bool = False, owns_folder: bool = True) -> Bot:
    if callable(given):
        from foray.sandbox.function import FunctionBot

        return FunctionBot(given)
    if not isinstance(given, str | Path):
        if not hasattr(given, "start"):
            raise ForayError(f"{given!r:.200} is not a bot: give a path, a name or a function such as bot.tick")
        return given
    spec = BotSpec.parse(given)
    with blaming(spec.place or '""'):
        code = read_code(spec, compile=compile, owns_folder=owns_folder)
    return bot_of(code, spec.name, str(given))


def depends_on_folder(given: str) -> bool:
    """Whether it is a Python file that is given other files as the user's own bot than as a loose entry."""
    from foray.loading.bot_files import read_files

    spec = BotSpec.parse(given)
    try:
        return isinstance(spec.place, Path) and read_files(spec) != read_files(spec, owns_folder=False)
    except LoadError:
        return False


def bot_of(code: "BotCode", name: str, origin: str) -> Bot:
    """Make a bot's code ready to play. `origin` is what messages call it."""
    if isinstance(code, bytes):
        return WasmBot(code, name, origin)
    from foray.sandbox.cpython.side import PythonBot

    return PythonBot(code, name, origin)
