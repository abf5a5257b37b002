"""Reading a bot that came as a zip file. Nothing is unpacked to the disk, so no name in it can do harm."""

import stat
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from foray.files import MIB
from foray.sandbox.side import LoadError

MAX_UNPACKED_BYTES = 64 * MIB
MAX_UNPACKED_FILES = 10_000


class ZipFolder:
    """The folder of a zip that holds one of `main_files`. That file's name is `main`."""

    def __init__(self, data: bytes, main_files: Sequence[str]) -> None:
        with _unpacking():
            self._archive = ZipFile(BytesIO(data))
        members = {path: member for member in self._archive.infolist() if (path := _path_of(member))}
        *home, self.main = _main_path(list(members), main_files)
        self._members = {
            "/".join(path[len(home) :]): member
            for path, member in sorted(members.items(), key=lambda item: item[0])
            if list(path[: len(home)]) == home
        }
        sizes = [member.file_size for name, member in self._members.items() if name.endswith((".py", self.main))]
        if len(sizes) > MAX_UNPACKED_FILES or sum(sizes) > MAX_UNPACKED_BYTES:
            raise LoadError(f"it unpacks to more than {MAX_UNPACKED_FILES:,} files or {MAX_UNPACKED_BYTES // MIB} MiB")
        self._under: dict[str, list[str]] = {}
        for name in self._members:
            folders = name.rpartition("/")[0]
            if "." not in folders:
                self._under.setdefault(folders.partition("/")[0], []).append(name)

    def has_file(self, name: str) -> bool:
        return name in self._members

    def files_under(self, name: str) -> Iterator[str]:
        return iter(self._under.get(name, []))

    def read(self, name: str, limit: int) -> bytes:
        member = self._members[name]
        # With the other methods, zipfile unpacks all that there is, however little is asked for.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise LoadError("it is not compressed in the usual way, with deflate")
        if member.flag_bits & 1:
            raise LoadError("it needs a password")
        with _unpacking(), self._archive.open(member) as file:
            return file.read(limit + 1)


def _path_of(member: ZipInfo) -> tuple[str, ...] | None:
    """The parts of a member's path. None for a folder, a link, a path that climbs, and what a Mac adds."""
    name = member.filename.replace("\\", "/")
    path = tuple(part for part in name.split("/") if part not in ("", "."))
    if name.endswith("/") or stat.S_ISLNK(member.external_attr >> 16) or ".." in path or "__MACOSX" in path:
        return None
    return path


def _main_path(paths: Sequence[tuple[str, ...]], main_files: Sequence[str]) -> tuple[str, ...]:
    """People zip a folder as often as what is in it, so the main file is the one that is nearest to the top."""
    mains = [path for path in paths if path[-1] in main_files]
    if not mains:
        raise LoadError(f"it holds no {' or '.join(main_files)}")
    main = min(mains, key=lambda path: (len(path), main_files.index(path[-1]), path))
    if others := [path for path in mains if len(path) == len(main) and path[:-1] != main[:-1]]:
        raise LoadError(f"it holds more than one bot: {'/'.join(main):.100} and {'/'.join(min(others)):.100}")
    return main


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, OverflowError, RuntimeError, ValueError, struct.error, zlib.error) as error:
        raise LoadError(f"cannot be unpacked: {error!s:.200}") from None
