"""Reading a file up to a limit, and writing one so that a reader sees all of it or none."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import BinaryIO

from foray.errors import ForayError

MIB = 1 << 20


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place and the mode of `path` once the block ends well. Parent folders are made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # There is no old file, or the file system has no modes.
                draft.chmod(path.stat().st_mode)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """As `replacing`, for a path that the user named: a link, device or pipe is written through, not replaced."""
    try:
        special = path.exists() and not path.is_file()
        with path.open("wb") if special else replacing(Path(os.path.realpath(path))) as file:
            yield file
    except FileExistsError as error:
        raise ForayError(f"{path}: cannot be written: {error.filename} is not a folder") from None
    except OSError as error:
        raise ForayError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file before the message of a ForayError from the block."""
    try:
        yield
    except ForayError as error:
        raise type(error)(f"{source}: {error}") from None


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes, if there are at most `limit`. Call it under `blaming`."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise _too_large(limit)
            return file.read(size) if size else read_stream(file, limit)
    except OSError as error:
        raise ForayError(f"cannot be read: {error.strerror}") from None


def read_stream(stream: BufferedIOBase, limit: int) -> bytes:
    """All of a stream whose length is not known, giving up as soon as it passes `limit`."""
    whole = BytesIO()
    while chunk := stream.read(MIB):
        whole.write(chunk)
        if whole.tell() > limit:
            raise _too_large(limit)
    return whole.getvalue()


def _too_large(limit: int) -> ForayError:
    return ForayError(f"it holds more than the limit of {limit // MIB} MiB")
