"""Reading a bot's files: one file, a folder or an archive.

No message here holds a path outside the bot's own folder, since messages are hashed and shown to other people.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from foray.artifacts.bots import SHIPPED_BOTS, reference_source
from foray.files import MIB, blaming
from foray.loading.bot_spec import BotSpec, is_folder
from foray.loading.main_file import MAIN_FILES, main_file, refuse_unbuilt
from foray.sandbox.folders import DiskFolder, Folder, ListedFolder
from foray.sandbox.own_files import ARCHIVE_SUFFIXES
from foray.sandbox.side import LoadError

if TYPE_CHECKING:
    from foray.sandbox.cpython.sources import Sources

BotCode: TypeAlias = "bytes | Sources"

MAX_MODULE_BYTES = 32 * MIB
NOT_YET_BOTS = {
    (".ipynb",): "it is a notebook; export its code as a .py file",
    (".onnx",): "it is a network; `foray build` makes a bot of it",
    (".py.txt",): "its name ends in .txt, which Windows may hide; rename it so that it ends in .py",
    (".7z", ".rar"): "this kind of archive cannot be read; make a zip instead",
}


def read_files(
    spec: BotSpec, is_hidden: Callable[[Path], bool] = lambda path: False, owns_folder: bool = True
) -> BotCode:
    """Read a bot's files and set its constants. It gets no file that `is_hidden`.

    A Python file that is named directly gets the data files beside it only if it `owns_folder`.
    """
    if not spec.place:
        raise LoadError("no bot is given, or its row of the roster has an empty cell")
    code = _read_shipped(spec.place) if isinstance(spec.place, str) else _read(spec.place, is_hidden, owns_folder)
    if not spec.constants:
        return code
    if isinstance(code, bytes):
        raise LoadError("a wasm module has no constants to set; name its .py file")
    from foray.loading.constants import set_constants

    return set_constants(code, spec.constants)


def read_source(source: bytes) -> BotCode:
    """The bot that a file bot.py with these bytes would be."""
    return _read_main(ListedFolder({MAIN_FILES[0]: lambda size: source}), MAIN_FILES[0], owns_folder=False)


def main_path(spec: BotSpec) -> Path | None:
    """Where a bot's main file lies on the disk. None for a shipped bot or an archive."""
    if isinstance(spec.place, str):
        return None
    if is_folder(spec.place):
        return spec.place / main_file(DiskFolder(spec.place))
    return None if spec.place.name.lower().endswith(ARCHIVE_SUFFIXES) else spec.place


def _read_shipped(name: str) -> BotCode:
    """A shipped bot as a folder of its own, so that the constants of the files that it imports can be set too."""
    main = reference_source(name)

    def read(path: Path, size: int) -> bytes:
        return path.read_bytes().replace(b"from foray.bots.", b"from ").replace(b"from foray.bots ", b"from . ")

    # The bot `random` would hide the standard module of that name.
    paths = {main, *(path for path in main.parent.rglob("*.py") if path != reference_source("random"))}
    files = {path.relative_to(main.parent).as_posix(): partial(read, path) for path in paths}
    return _read_main(ListedFolder(files), main.name, owns_folder=False)


def _read(path: Path, is_hidden: Callable[[Path], bool], owns_folder: bool) -> BotCode:
    if is_folder(path):
        return _read_folder(DiskFolder(path, is_hidden))
    if not path.suffix and len(path.parts) == 1 and not os.path.lexists(path):
        raise LoadError(f"no such file, and the shipped bots are {', '.join(SHIPPED_BOTS)}")
    folder = DiskFolder(path.parent, is_hidden)
    for suffixes, advice in NOT_YET_BOTS.items():
        if path.name.lower().endswith(suffixes):
            raise LoadError(advice)
    if not path.name.lower().endswith(ARCHIVE_SUFFIXES):
        return _read_main(folder, path.name, owns_folder)
    from foray.loading.archives import MAX_ARCHIVE_BYTES, tar_folder, zip_folder

    unpack = zip_folder if path.suffix.lower() == ".zip" else tar_folder
    return _read_folder(unpack(_read_whole(folder, path.name, MAX_ARCHIVE_BYTES)))


def _read_folder(folder: Folder) -> BotCode:
    home, _, name = main_file(folder).rpartition("/")
    folder = folder.inner(home) if home else folder
    with blaming(name):
        code = _read_main(folder, name, owns_folder=True)
    return code if isinstance(code, bytes) else replace(code, hides_module=folder.has_file(MAIN_FILES[1]))


def _read_main(folder: Folder, name: str, owns_folder: bool) -> BotCode:
    if not name.lower().endswith(".py"):
        module = _read_whole(folder, name, MAX_MODULE_BYTES)
        if not module.startswith(b"\0asm"):
            refuse_unbuilt([name])
        return module
    from foray.sandbox.cpython.sources import gather_from

    return gather_from(folder, name, owns_folder=owns_folder)


def _read_whole(folder: Folder, name: str, limit: int) -> bytes:
    data = folder.read(name, limit)
    if len(data) > limit:
        raise LoadError(f"it holds more than the limit of {limit // MIB} MiB")
    return data
