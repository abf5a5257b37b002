"""The folder that a bot's files are read from. Nothing outside it can be read, and nothing but plain files."""

import errno
import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Protocol

from foray.errors import MachineError
from foray.sandbox.side import LoadError

MAX_NAMES = 100_000
MAX_PATH_BYTES = 255
# What a bot's author can cause. Any other error, such as a failing disk, is the machine's.
OWN_ERRORS = (
    *(errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENAMETOOLONG),
    *(errno.EACCES, errno.EPERM, errno.EINVAL, errno.EILSEQ),
)


class Folder(Protocol):
    """A bot's files, on a disk or in an archive. A name is a path from the folder, written with `/`."""

    def has_file(self, name: str) -> bool: ...

    def list(self, name: str) -> dict[str, bool]:
        """What a folder holds, in order, and whether each item is a folder. It is empty if there is no such folder."""

    def inner(self, name: str) -> "Folder":
        """One of the folders that `list` has named."""

    def read(self, name: str, limit: int) -> bytes:
        """The start of a file: `limit` bytes and one more, so that the caller can tell if it is too long."""


class ListedFolder:
    """Files that are all known beforehand. Each is given as a function that reads up to so many of its bytes."""

    def __init__(self, files: Mapping[str, Callable[[int], bytes]]) -> None:
        self._files = files
        self._listings: dict[str, dict[str, bool]] = {}
        for name in files:
            is_folder = False
            # Nothing can be read from further down, and a hostile name could be 30,000 folders deep.
            if len(name) > 2 * MAX_PATH_BYTES:
                name = name[: 2 * MAX_PATH_BYTES].rstrip("/")
            while name:
                name, _, last = name.rpartition("/")
                listing = self._listings.setdefault(name, {})
                if listing.get(last):
                    break
                listing[last], is_folder = is_folder, True

    def has_file(self, name: str) -> bool:
        return name in self._files

    def list(self, name: str) -> dict[str, bool]:
        return dict(sorted(self._listings.get(name, {}).items()))

    def inner(self, name: str) -> "ListedFolder":
        files = self._files.items()
        return ListedFolder({path[len(name) + 1 :]: read for path, read in files if path.startswith(f"{name}/")})

    def read(self, name: str, limit: int) -> bytes:
        if name not in self._files:
            raise LoadError("it is not a plain file")
        return self._files[name](limit + 1)


class DiskFolder:
    """A folder on a disk. Links that lead out of it are not followed, and a path that `is_hidden` is not there."""

    def __init__(self, path: Path, is_hidden: Callable[[Path], bool] = lambda path: False) -> None:
        with reading():
            self._path = _real_path(path)
        self._is_hidden = is_hidden
        self._names_seen = 0

    def has_file(self, name: str) -> bool:
        return self._kind(name) == stat.S_IFREG

    def list(self, name: str) -> dict[str, bool]:
        if name and self._kind(name) != stat.S_IFDIR:
            return {}
        check_length(name)
        items = (item for item in self._list(name) if not self._is_hidden(Path(item.path)))
        return {item.name: item.is_dir(follow_symlinks=False) for item in items}

    def inner(self, name: str) -> "DiskFolder":
        return DiskFolder(self._path / name, self._is_hidden)

    def read(self, name: str, limit: int) -> bytes:
        with reading():
            path = _real_path(self._path / name)
            if not path.is_relative_to(self._path):
                raise LoadError("it is a link that leads out of its folder")
            if self._is_hidden(path):
                raise LoadError("it is a link to a file of another entry")
            status = path.stat()
            # Opening a pipe could wait for ever, and a device may have no end.
            if not stat.S_ISREG(status.st_mode):
                raise LoadError("it is not a plain file")
            with path.open("rb") as file:
                return file.read(min(limit, status.st_size) + 1)

    def _kind(self, name: str) -> int | None:
        """Whether a name is a file, a folder or something else. None if the bot may not see it."""
        try:
            with reading():
                path = _real_path(self._path / name)
                kind = stat.S_IFMT(path.stat().st_mode)
        except LoadError:
            return None
        if not path.is_relative_to(self._path) or self._is_hidden(path):
            return None
        # Where the file system takes `Paths.py` for `paths.py`, Python still does not.
        first = name.partition("/")[0]
        return kind if not os.path.lexists(self._path / first.swapcase()) or first in self._top_names else None

    @cached_property
    def _top_names(self) -> set[str]:
        return {item.name for item in self._list("")}

    def _list(self, name: str) -> Sequence[os.DirEntry[str]]:
        items = []
        with reading(), os.scandir(_real_path(self._path / name)) as listing:
            for item in listing:
                self._names_seen += 1
                if self._names_seen > MAX_NAMES:
                    raise LoadError(f"its folder holds more than {MAX_NAMES:,} files")
                items.append(item)
        return sorted(items, key=lambda item: item.name)


def check_length(name: str) -> None:
    if len(name.encode(errors="replace")) > MAX_PATH_BYTES:
        raise LoadError(f"a path in it is longer than {MAX_PATH_BYTES} bytes: {name[:40]}...")


@contextmanager
def reading() -> Iterator[None]:
    """Turn an OSError into a LoadError that holds no path, or into a MachineError."""
    try:
        yield
    except OSError as error:
        kind = LoadError if error.errno in OWN_ERRORS else MachineError
        raise kind(f"cannot be read: {error.strerror}") from None


def _real_path(path: Path) -> Path:
    # The system gives up on a loop or a long chain of links sooner than Python does.
    path.stat()
    # Unless it is strict, it stops following links in silence when the path grows too long.
    return Path(os.path.realpath(path, strict=True))
