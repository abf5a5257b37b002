"""Claiming the files that a command will write, before it does the work whose result goes into them."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from foray.errors import ForayError
from foray.files import GZIP_MAGIC, draft_beside, is_stream, unwritable

START_BYTES = 1 << 16


class FileKind(NamedTuple):
    """A kind of file that Foray writes. An output may replace an earlier file of its own kind, and no other."""

    name: str
    """What a message calls it, such as "a replay"."""
    recognises: Callable[[Path], bool]


def starts_like(pattern: bytes) -> Callable[[Path], bool]:
    """A test of whether the start of a file matches a regular expression. A gzipped file is unpacked first."""

    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, unpacked_start(file.read(START_BYTES)), re.DOTALL) is not None

    return recognises


def unpacked_start(start: bytes) -> bytes:
    """The start of a file, unpacked if it is gzipped, and without a byte order mark."""
    if start.startswith(GZIP_MAGIC):
        import zlib

        with suppress(zlib.error):
            start = zlib.decompressobj(wbits=31).decompress(start, START_BYTES)
    return start.removeprefix(BOM_UTF8)


def is_wasm_with(*texts: bytes) -> Callable[[Path], bool]:
    """A test of whether a file is a wasm module that holds each of these texts, such as the name of an export."""

    def recognises(path: Path) -> bool:
        import mmap

        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as module:
            return module[:4] == b"\0asm" and all(module.find(text) >= 0 for text in texts)

    return recognises


def claim_outputs(*outputs: tuple[Path | None, FileKind], inputs: Iterable[str | Path | None] = ()) -> None:
    """Raise a ForayError unless each output can be written without destroying anything. Nothing is created.

    An output may be a new file, an empty file, an earlier file of its kind, a device or a pipe. It may never be one
    of `inputs`, another of `outputs` or Python source, however it is spelt or linked. A path of None is skipped.
    """
    taken = {_identity(Path(path)): f"the input {path}" for path in inputs if path is not None}
    for path, kind in outputs:
        if path is None:
            continue
        with unwritable(path):
            if is_stream(path):
                continue
            if clash := taken.get(identity := _identity(path)):
                raise ForayError(f"{path}: cannot be written: it is the same file as {clash}")
            taken[identity] = f"the output {path}"
            _check(path, kind)


def _identity(path: Path) -> object:
    """A value that is equal for all the names of one file, whether or not the file exists yet."""
    real = os.path.realpath(path)
    with suppress(OSError):
        status = Path(real).stat()
        return status.st_dev, status.st_ino
    return os.path.normcase(real)


def _check(path: Path, kind: FileKind) -> None:
    real = Path(os.path.realpath(path))
    # A bot's __init__.py is often empty, and a new file beside a bot could hide a module that it imports.
    if ".py" in (path.suffix.lower(), real.suffix.lower()):
        raise ForayError(f"{path}: cannot be written: a .py file is for source code, and this would be {kind.name}")
    with suppress(FileNotFoundError, NotADirectoryError):
        # Opening fails on a folder, a read-only file and a loop of links.
        with real.open("r+b") as file:
            is_empty = not file.read(1)
        if not is_empty and not kind.recognises(real):
            raise ForayError(
                f"{path}: it exists already, and is not {kind.name} that Foray wrote. Choose another name, or remove it"
            )
    highest_missing = real
    while not highest_missing.parent.exists() and highest_missing.parent != highest_missing:
        highest_missing = highest_missing.parent
    if not highest_missing.parent.is_dir():
        raise ForayError(f"{path}: cannot be written: {highest_missing.parent} is not a folder")
    trial = draft_beside(highest_missing)
    trial.touch(exist_ok=False)
    trial.unlink()
