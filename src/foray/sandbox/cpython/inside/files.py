"""Shows a bot its own files as a folder that it can read but not change. They lie in the interpreter's memory."""

import errno
import io
import os
import stat
from collections.abc import Callable, Iterator
from typing import Any

ROOT = "/bot"
NO_ACCESS = "a bot can only read the files in its own folder"
FOLDER_MODE = stat.S_IFDIR | 0o555
FILE_MODE = stat.S_IFREG | 0o444


class Files:
    """`contents` has each file under its path from the bot's folder. If some were left out, `shortfall` says why."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.shortfall = ""
        self._folders: dict[str, dict[str, None]] = {}
        self._working_folder = ROOT

    def replacements(self) -> dict[str, Callable[..., Any]]:
        """The functions that take the place of those in `os`."""
        return {
            "stat": self.stat,
            "lstat": self.stat,
            "listdir": self.listdir,
            "scandir": lambda path=".": _Listing(_Item(self, path, name) for name in self.listdir(path)),
            "getcwd": lambda: self._working_folder,
            "chdir": self.chdir,
            "access": lambda path, mode, **options: os.path.exists(path) and not mode & os.W_OK,  # noqa: PTH110
        }

    def data(self, name: str) -> bytes:
        key = "/".join(part for part in name.split("/") if part not in ("", "."))
        if key not in self.contents or name.startswith("/") or key.endswith(".py"):
            raise FileNotFoundError(f"the bot has no file {name!r}" + (f": {self.shortfall}" if self.shortfall else ""))
        return self.contents[key]

    def open(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: object = None,
    ) -> Any:
        if isinstance(file, int) or not {*mode} <= {*"rbt"}:
            raise PermissionError(errno.EACCES, NO_ACCESS, file)
        if (name := self._name(file)) not in self.contents:
            raise IsADirectoryError(errno.EISDIR, "it is a folder", os.fspath(file))
        stream = _OpenFile(self.contents[name])
        stream.name = os.fspath(file)
        if "b" in mode:
            return stream
        return io.TextIOWrapper(stream, "utf-8" if encoding in (None, "locale") else encoding, errors, newline)

    def stat(self, path: Any, **options: object) -> os.stat_result:
        name = self._name(path)
        mode, size = (FILE_MODE, len(self.contents[name])) if name in self.contents else (FOLDER_MODE, 0)
        return os.stat_result((mode, hash(name), 0, 1, 0, 0, size, 0, 0, 0))

    def listdir(self, path: Any = ".") -> list[str]:
        if (name := self._name(path)) in self.contents:
            raise NotADirectoryError(errno.ENOTDIR, "it is not a folder", os.fspath(path))
        return sorted(self._listings()[name])

    def chdir(self, path: Any) -> None:
        self.listdir(path)
        self._working_folder = os.path.abspath(path)  # noqa: PTH100

    def _name(self, path: Any) -> str:
        """The path from the bot's folder of a file or folder that exists."""
        whole = os.path.abspath(os.fsdecode(path)) + "/"  # noqa: PTH100
        if not whole.startswith(f"{ROOT}/"):
            raise PermissionError(errno.EACCES, NO_ACCESS, os.fspath(path))
        name = whole[len(ROOT) + 1 : -1]
        if name not in self.contents and name not in self._listings():
            cause = self.shortfall or "the bot has no such file"
            raise FileNotFoundError(errno.ENOENT, cause, os.fspath(path))
        return name

    def _listings(self) -> dict[str, dict[str, None]]:
        if not self._folders:
            for name in self.contents:
                while name:
                    name, _, last = name.rpartition("/")
                    self._folders.setdefault(name, {})[last] = None
        return self._folders


class _OpenFile(io.BytesIO):
    name = ""
    mode = "rb"


class _Item:
    """What `os.scandir` yields."""

    def __init__(self, files: Files, folder: Any, name: str) -> None:
        self._files = files
        self.name = name
        self.path = os.path.join(folder, name)  # noqa: PTH118

    def __fspath__(self) -> str:
        return self.path

    def stat(self, **options: object) -> os.stat_result:
        return self._files.stat(self.path)

    def is_dir(self, **options: object) -> bool:
        return self.stat().st_mode == FOLDER_MODE

    def is_file(self, **options: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Listing:
    def __init__(self, items: Iterator[_Item]) -> None:
        self._items = items

    def __iter__(self) -> "_Listing":
        return self

    __enter__ = __iter__

    def __next__(self) -> _Item:
        return next(self._items)

    def close(self, *exception: object) -> None:
        """There is nothing to release."""

    __exit__ = close
