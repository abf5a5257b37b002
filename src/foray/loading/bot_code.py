"""From the name of a bot to its code: a wasm module, or the Python sources that the interpreter runs.

No message here holds a path outside the bot's own folder, since messages are hashed and shown to other people.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foray.artifacts.bots import SHIPPED_BOTS, reference_path, reference_source
from foray.files import MIB, blaming
from foray.loading.bot_spec import BotSpec, is_folder
from foray.sandbox.folders import DiskFolder, Folder
from foray.sandbox.side import LoadError

if TYPE_CHECKING:
    from threading import Event

    from foray.sandbox.cpython.sources import Sources

BotCode: TypeAlias = "bytes | Sources"

MAIN_FILES = ("bot.py", "bot.wasm")
MAX_MODULE_BYTES = 32 * MIB
MAX_ZIP_BYTES = 256 * MIB


def read_code(spec: BotSpec, *, compile: bool = False) -> BotCode:
    """Read a bot in this process, and run none of it. With `compile`, Python is compiled to a module.

    A fault of the bot raises LoadError, and a fault of the machine MachineError.
    """
    return shipped_module(spec) or as_played(spec, read_files(spec), compile)


def shipped_module(spec: BotSpec) -> bytes | None:
    """The module of a shipped bot whose constants are as they were shipped. None for any other bot."""
    if isinstance(spec.place, str) and spec.place and not spec.constants:
        return reference_path(spec.place).read_bytes()
    return None


def as_played(spec: BotSpec, code: BotCode, compile: bool, stop: "Event | None" = None) -> BotCode:
    """Compile the code if it is Python and that was asked for. A shipped bot always plays compiled."""
    if isinstance(code, bytes) or not (compile or isinstance(spec.place, str)):
        return code
    from foray.loading.compiling import compile_sources

    return compile_sources(code, stop)


def read_files(spec: BotSpec, is_hidden: Callable[[Path], bool] = lambda path: False) -> BotCode:
    """Read a bot's files and set its constants. It gets no file that `is_hidden`."""
    if not spec.place:
        raise LoadError("no bot is given, or its row of the roster has an empty cell")
    code = _read(reference_source(spec.place) if isinstance(spec.place, str) else spec.place, is_hidden)
    if not spec.constants:
        return code
    if isinstance(code, bytes):
        raise LoadError("a wasm module has no constants to set; name its .py file")
    from dataclasses import replace

    from foray.loading.constants import with_constants

    return replace(code, files=code.files | {code.main: with_constants(code.files[code.main], spec.constants)})


def _read(path: Path, is_hidden: Callable[[Path], bool]) -> BotCode:
    if is_folder(path):
        mains = [name for name in MAIN_FILES if os.path.lexists(path / name)]
        if not mains:
            raise LoadError(f"it holds no {' or '.join(MAIN_FILES)}")
        with blaming(mains[0]):
            return _read_main(DiskFolder(path, is_hidden), mains[0])
    if not path.suffix and len(path.parts) == 1 and not os.path.lexists(path):
        raise LoadError(f"no such file, and the shipped bots are {', '.join(SHIPPED_BOTS)}")
    folder = DiskFolder(path.parent, is_hidden)
    if path.suffix.lower() != ".zip":
        return _read_main(folder, path.name)
    from foray.loading.archives import ZipFolder

    archive = ZipFolder(_read_whole(folder, path.name, MAX_ZIP_BYTES), MAIN_FILES)
    with blaming(archive.main):
        return _read_main(archive, archive.main)


def _read_main(folder: Folder, name: str) -> BotCode:
    if not name.lower().endswith(".py"):
        return _read_whole(folder, name, MAX_MODULE_BYTES)
    from foray.sandbox.cpython.sources import gather_from

    return gather_from(folder, name)


def _read_whole(folder: Folder, name: str, limit: int) -> bytes:
    data = folder.read(name, limit)
    if len(data) > limit:
        raise LoadError(f"it holds more than the limit of {limit // MIB} MiB")
    return data
