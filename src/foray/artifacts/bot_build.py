"""Wraps a bot's `tick` in the contract's exports, and compiles the whole."""

import keyword
from pathlib import Path

from foray.artifacts.cache import Artifact
from foray.artifacts.module_build import compiler_sources
from foray.compiler import (
    WASM,
    BuildError,
    Loader,
    Module,
    Options,
    Refusal,
    Source,
    compile_c,
    read_source,
    translate,
)
from foray.compiler.front.entities import Function

ENTRY = """
import {bot} as bot
from foray.compiler.library.time import at_time_of
from foray.sdk import abi
from foray.typed import I32, export

is_set_up = False

@export
def alloc(size: I32) -> I32:
    return abi.reserve(size)

@export
def tick(text: memoryview) -> bytearray:
    global is_set_up
    {setup}
    return abi.answer(bot.tick(at_time_of(abi.read(text))))
"""
SETUP = "if not is_set_up: is_set_up = True; bot.setup(abi.read(text))"


def build_artifact(path: Path, profile: bool) -> Artifact:
    sources: dict[str, Source] = {}
    loader = Loader(path.parent, sources)
    try:
        name = add_user_file(path, sources)
        bot = loader.require(name)
        entry_text = ENTRY.format(bot=name, setup=SETUP if "setup" in bot.definitions else "")
        entry = Module("foray.entry", Source("foray/entry.py", entry_text), loader)
        _check_entry_points(bot)
        text = translate(entry, Options(is_wasm=True, profile=profile), hide_own_modules=True)
    except Refusal as refusal:
        raise BuildError([refusal]) from None
    except BuildError as error:
        raise BuildError([_blamed(refusal, bot, entry) for refusal in error.refusals]) from None
    return Artifact(compile_c(text, WASM), [path, *loader.files_read, *compiler_sources()])


def add_user_file(path: Path, sources: dict[str, Source]) -> str:
    """Put a user's main file among a loader's sources, and return the name to import it by."""
    name = path.stem if _is_importable(path.stem) else "__bot__"
    sources[name] = read_source(path, path.name)
    return name


def _is_importable(stem: str) -> bool:
    """Whether neighbours can import the bot by its file's name."""
    return stem.isidentifier() and not keyword.iskeyword(stem) and Loader().find(stem) is None


def _check_entry_points(bot: Module) -> None:
    if bot.member("tick") is None:
        raise Refusal(f"{bot.source.name}: a bot needs `def tick(world: World) -> Action`")


def _blamed(refusal: Refusal, bot: Module, entry: Module) -> Refusal:
    """A refusal in the wrapper means that the bot's `tick` or `setup` has the wrong signature."""
    if refusal.location is None or refusal.location.source is not entry.source:
        return refusal
    name = "setup" if "setup" in "".join(refusal.location.split_line()) else "tick"
    function = bot.member(name)
    message = f"write `def {name}(world: World) -> {'Action' if name == 'tick' else 'None'}`: {refusal.message}"
    return Refusal(message, function.location if isinstance(function, Function) else None)
