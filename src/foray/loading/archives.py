"""Unpacking a bot that came as a zip file."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from foray.errors import ForayError
from foray.files import MIB

MAX_UNPACKED_BYTES = 64 * MIB
MAX_UNPACKED_FILES = 10_000


@contextmanager
def unpacked(path: Path, main_files: Sequence[str]) -> Iterator[Path]:
    """A temporary folder with the first of `main_files`, and the Python files beside and below it."""
    with TemporaryDirectory() as folder:
        try:
            with ZipFile(path) as archive:
                _unpack(archive, main_files, folder)
        except (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error) as error:
            raise ForayError(f"cannot be unpacked: {error}") from None
        try:
            yield Path(folder)
        except ForayError as error:
            raise ForayError(str(error).replace(str(Path(folder, "_"))[:-1], "")) from None


def _unpack(archive: ZipFile, main_files: Sequence[str], folder: str) -> None:
    members = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
    # People zip a folder as often as its contents.
    mains = [name for name in members if name.name in main_files]
    mains.sort(key=lambda name: (len(name.parts), main_files.index(name.name)))
    if not mains:
        raise ForayError(f"it holds no {' or '.join(main_files)}")
    main = mains[0]
    if rivals := [name for name in mains if len(name.parts) == len(main.parts) and name.parent != main.parent]:
        raise ForayError(f"it holds more than one bot: {main} and {rivals[0]}")
    wanted = [name for name in members if name == main or (name.suffix == ".py" and main.parent in name.parents)]
    if len(wanted) > MAX_UNPACKED_FILES or sum(members[name].file_size for name in wanted) > MAX_UNPACKED_BYTES:
        raise ForayError(f"it unpacks to more than {MAX_UNPACKED_FILES:,} files or {MAX_UNPACKED_BYTES // MIB} MiB")
    for name in wanted:
        member = members[name]
        # With the other methods, zipfile unpacks all that there is before it looks at the stated size.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ForayError(f"{name} is not compressed in the usual way, with deflate")
        member.filename = str(name.relative_to(main.parent))
        archive.extract(member, folder)  # It drops any `..`, and makes no links.
