"""From the name of a bot to its code: a wasm module, or the Python sources that the interpreter runs."""

from __future__ import annotations

from typing import TYPE_CHECKING
from warnings import warn

from foray.artifacts.bots import reference_path
from foray.loading.bot_spec import BotSpec

if TYPE_CHECKING:
    from threading import Event

    from foray.loading.bot_files import BotCode


def read_code(spec: BotSpec, *, compile: bool = False, owns_folder: bool = True) -> BotCode:
    """Read a bot in this process, and run none of it. With `compile`, Python is compiled to a module.

    A fault of the bot raises LoadError, and a fault of the machine MachineError.
    """
    if module := shipped_module(spec):
        return module
    # A match between shipped bots starts sooner without this.
    from foray.loading.bot_files import read_files

    return as_played(spec, read_files(spec, owns_folder=owns_folder), compile)


def shipped_module(spec: BotSpec) -> bytes | None:
    """The module of a shipped bot whose constants are as they were shipped. None for any other bot."""
    if isinstance(spec.place, str) and spec.place and not spec.constants:
        return reference_path(spec.place).read_bytes()
    return None


def as_played(spec: BotSpec, code: BotCode, compile: bool, stop: Event | None = None) -> BotCode:
    """Compile the code if it is Python and that was asked for. A shipped bot always plays compiled."""
    if not isinstance(code, bytes) and code.hides_module:
        warn(f"{spec.place} holds both bot.py and bot.wasm, and it is bot.py that plays", stacklevel=1)
    if isinstance(code, bytes) or not (compile or isinstance(spec.place, str)):
        return code
    from foray.loading.compiling import compile_sources

    return compile_sources(code, stop)
