"""Wraps a bot's `tick` in the contract's exports, and compiles the whole."""

import keyword
from collections.abc import Mapping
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
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Absent, Function

# The original's host does not call `foray_setup`, so there the first `tick` does its work.
ENTRY = """
import {bot} as bot
from foray.compiler.library.time import at_time_of
from foray.sdk import abi
from foray.typed import I32, export

{state}

@export
def foray_briefs() -> None:
    pass

@export
def alloc(size: I32) -> I32:
    return abi.reserve(size)

@export
def foray_setup(text: memoryview) -> None:
    global state
    {setup}

@export
def tick(text: memoryview) -> bytearray:
    {check}
    return abi.answer({owner}.tick(at_time_of(abi.read(text))))
"""
CLASS_NAME = "Bot"


def build_artifact(path: Path, profile: bool, files: Mapping[str, bytes] = {}) -> Artifact:
    """`files` are what the bot can read with `data`."""
    sources: dict[str, Source] = {}
    loader = Loader(path.parent, sources)
    try:
        name = add_user_file(path, sources)
        bot = loader.require(name)
        class_name = None if bot.member("tick") else _class_name(bot)
        entry = Module("foray.entry", Source("foray/entry.py", _entry_text(name, bot, class_name)), loader)
        text = translate(entry, Options(is_wasm=True, profile=profile, files=files), hide_own_modules=True)
    except Refusal as refusal:
        raise BuildError([refusal]) from None
    except BuildError as error:
        refusals = error.refusals
        if any(isinstance(bot.member(name), Absent) for name in ("tick", "setup")):
            # The wrapper's complaints would only repeat that of the import.
            refusals = [found for found in refusals if not _is_in(found, entry)] or refusals
        raise BuildError([_blamed(refusal, bot, class_name, entry) for refusal in refusals]) from None
    return Artifact(compile_c(text, WASM), [path, *loader.files_read, *compiler_sources()])


def add_user_file(path: Path, sources: dict[str, Source]) -> str:
    """Put a user's main file among a loader's sources, and return the name to import it by."""
    name = path.stem if _is_importable(path.stem) else "__bot__"
    sources[name] = read_source(path, path.name)
    return name


def _is_importable(stem: str) -> bool:
    """Whether neighbours can import the bot by its file's name."""
    return stem.isidentifier() and not keyword.iskeyword(stem) and Loader().find(stem) is None


def _class_name(bot: Module) -> str:
    """The class that plays, for a file that has no function `tick`."""
    classes = [name for name, entity in bot.definitions.items() if _has(entity, "tick")]
    if _has(bot.member(CLASS_NAME), "tick"):
        return CLASS_NAME
    if len(classes) > 1:
        raise Refusal(f"{bot.source.name}: several classes have `tick`; call the one that plays `{CLASS_NAME}`")
    if not classes:
        raise Refusal(f"{bot.source.name}: a bot needs `def tick(world: World) -> Action`, or a class that has it")
    return classes[0]


def _has(cls: object, method: str) -> bool:
    return isinstance(cls, Class) and (method in cls.methods or cls.member(method) is not None)


def _entry_text(name: str, bot: Module, class_name: str | None) -> str:
    if class_name is not None:
        cls = bot.member(class_name)
        assert isinstance(cls, Class)
        setup = f"world = abi.read(text)\n    state = made = bot.{class_name}({'world' if _takes_world(cls) else ''})"
        if _has(cls, "setup"):
            setup += "\n    made.setup(world)"
        check = "if state is None: foray_setup(text)\n    player = state\n    assert player is not None"
        return ENTRY.format(bot=name, state="state = None", setup=setup, check=check, owner="player")
    if "setup" in bot.definitions:
        setup, check = "state = True; bot.setup(abi.read(text))", "if not state: foray_setup(text)"
        return ENTRY.format(bot=name, state="state = False", setup=setup, check=check, owner="bot")
    # The file itself runs in the first call, so even with no `setup` there is work for the fuel for loading.
    return ENTRY.format(bot=name, state="state = False", setup="", check="", owner="bot")


def _takes_world(cls: Class) -> bool:
    """Whether the class cannot be made without an argument."""
    constructor = cls.constructor
    if isinstance(constructor, Class):
        return any(field.default is None and field.options["init"] for field in constructor.fields.values())
    parameters = constructor.parameters[1:] if constructor else []
    return any(parameter.default is None and not parameter.variadic for parameter in parameters)


def _is_in(refusal: Refusal, module: Module) -> bool:
    return refusal.location is not None and refusal.location.source is module.source


def _blamed(refusal: Refusal, bot: Module, class_name: str | None, entry: Module) -> Refusal:
    """A refusal in the wrapper means that the bot's `tick`, `setup` or `__init__` has the wrong signature."""
    if refusal.location is None or not _is_in(refusal, entry):
        return refusal
    line = "".join(refusal.location.split_line())
    name = "setup" if ".setup(" in line else "__init__" if "made =" in line else "tick"
    cls = bot.member(class_name) if class_name else None
    function = cls.methods.get(name) if isinstance(cls, Class) else bot.member(name)
    duty = "take the world and return an Action" if name == "tick" else "take the world"
    message = f"`{name}` must {duty}: {refusal.message}"
    return Refusal(message, function.location if isinstance(function, Function) else None)
