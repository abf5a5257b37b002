"""Reading a file up to a limit, and writing one so that a reader sees all of it or none."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedIOBase, BufferedReader, BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from foray.errors import ForayError

if TYPE_CHECKING:
    from mmap import mmap

T = TypeVar("T", bound="bytes | mmap")

MIB = 1 << 20
HUGE_PAGE = 2 * MIB
GZIP_MAGIC = b"\x1f\x8b"
STDOUT_AND_STDERR = (1, 2)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place and the mode of `path` once the block ends well. Parent folders are made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_beside(path)
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # There is no old file, or the file system has no modes.
                draft.chmod(path.stat().st_mode)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path, mode: int = 0o777) -> Iterator[Path]:
    """A folder to fill, which gets the name `path` once the block ends well. Only an empty folder is replaced."""
    import shutil

    with unwritable(path):
        place = path.resolve()
        if place.exists() and (not place.is_dir() or any(place.iterdir()) or place == Path.cwd()):
            raise ForayError(f"{path}: it exists already. Choose a new folder, or remove it")
        draft = draft_beside(place)
        draft.mkdir(mode, parents=True)
        try:
            yield draft
            if place.exists():
                place.rmdir()
            draft.rename(place)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def draft_beside(path: Path) -> Path:
    """An unused, hidden name in the same folder as `path`."""
    return path.with_name(f".{os.urandom(8).hex()}.part")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, for a path that the user named. A link, a device or a pipe is written through.

    It replaces whatever file is there, so claim the path first with `foray.outputs.claim_outputs`.
    """
    with unwritable(path), _opened(path) as file:
        yield file


def write_maybe_gzipped(path: Path, parts: Iterable[bytes]) -> None:
    """Write the parts with `writing`, gzipped if the name ends in `.gz`. The same parts always give the same bytes."""
    with writing(path) as file:
        if path.suffix.lower() == ".gz":
            import gzip

            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as compressed:
                compressed.writelines(parts)
        else:
            file.writelines(parts)


def write_changed(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each of these files that is missing from a folder or differs. The rest keep their dates."""
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            with writing(path) as file:
                file.write(content)


def is_stream(path: Path) -> bool:
    """Whether writing to this path adds to a device, a pipe or the command's own output, and so replaces nothing."""
    return (path.exists() and not path.is_file() and not path.is_dir()) or _redirected_to(path) is not None


def _redirected_to(path: Path) -> int | None:
    """The descriptor that a name such as /dev/stdout stands for, if it leads to a file that holds something."""
    if path.absolute().parts[1:2] in (("dev",), ("proc",)) and path.is_symlink():
        for descriptor in STDOUT_AND_STDERR:
            with suppress(OSError):
                status = os.fstat(descriptor)
                if status.st_size and os.path.samestat(status, path.stat()):
                    return descriptor
    return None


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if (descriptor := _redirected_to(path)) is not None:
        return open(descriptor, "wb", closefd=False)
    return path.open("wb") if is_stream(path) else replacing(Path(os.path.realpath(path)))


@contextmanager
def unwritable(path: Path) -> Iterator[None]:
    """Report an OSError from the block as a ForayError which says that `path` cannot be written."""
    try:
        yield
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
    return _read(path, limit, BufferedReader.read)


def read_large_file(path: Path, limit: int) -> "bytes | mmap":
    """Like `read_file`. Most of the time that takes goes on getting memory, which comes far sooner in huge pages."""
    return _read(path, limit, _read_into_huge_pages)


def _read(path: Path, limit: int, read: Callable[[BufferedReader, int], T]) -> bytes | T:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise _too_large(limit)
            return read(file, size) if size else read_stream(file, limit)
    except OSError as error:
        raise ForayError(f"cannot be read: {error.strerror}") from None


def _read_into_huge_pages(file: BufferedReader, size: int) -> "bytes | mmap":
    import mmap

    if size < HUGE_PAGE or not hasattr(mmap, "MADV_HUGEPAGE"):
        return file.read(size)
    data = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(OSError):  # The kernel has none.
        data.madvise(mmap.MADV_HUGEPAGE)
    return data if (count := file.readinto(data)) == size else data[:count]


def gunzipped(data: T, limit: int) -> bytes | T:
    """A file's bytes, unpacked if they are gzipped, whatever its name. The limit holds for the unpacked bytes."""
    if data[: len(GZIP_MAGIC)] != GZIP_MAGIC:
        return data
    import gzip
    import zlib

    try:
        return read_stream(gzip.GzipFile(fileobj=BytesIO(data)), limit)
    except (OSError, EOFError, zlib.error) as error:
        raise ForayError(f"its gzip data is damaged: {error}") from None


def text_of(data: bytes) -> str:
    """The text of a file in UTF-8, or in the UTF-16 that PowerShell's `>` writes. Call it under `blaming`."""
    from json import detect_encoding

    try:
        return data.decode(detect_encoding(data))
    except UnicodeDecodeError:
        raise ForayError("it is not UTF-8 text") from None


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
