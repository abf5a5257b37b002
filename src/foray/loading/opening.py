"""The ways to name a bot."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from foray.errors import ForayError
from foray.game.action import Action
from foray.game.world import World
from foray.loading.bot_code import BotCode, BotSpec, read_code
from foray.sandbox.bot import Bot
from foray.sandbox.function import FunctionBot
from foray.sandbox.wasm import WasmBot

BotLike: TypeAlias = str | Path | Callable[[World], Action] | Bot
"""Anything that `read_code` takes, a function from world to action, or a bot that is open already."""


def open_bot(player: BotLike, *, compile: bool = False) -> Bot:
    if callable(player):
        return FunctionBot(player)
    if not isinstance(player, str | Path):
        if not hasattr(player, "start"):
            raise ForayError(f"{player!r:.200} is not a bot: give a path, a name or a function such as bot.tick")
        return player
    bot = BotSpec.parse(player)
    return bot_of(read_code(bot, compile=compile), bot.name, str(player))


def bot_of(program: BotCode, name: str, origin: str) -> Bot:
    """Make a program ready to play. `origin` is what messages call it."""
    if isinstance(program, bytes):
        return WasmBot(program, name, origin)
    from foray.sandbox.cpython.side import PythonBot

    return PythonBot(program, name, origin)
