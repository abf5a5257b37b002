"""Gathers a bot's file and the neighbours that it imports, without running or parsing any of them."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from foray.errors import ForayError

MAX_SOURCE_BYTES = 4 * 1024 * 1024
MAX_FILES = 1_000

# The sandbox's Python may be newer than this one, so its syntax cannot be parsed here. Matching too much is harmless.
IMPORT = re.compile(r"\bfrom[ \t]+(\w++)[\w.]*+[ \t]++import\b|\bimport[ \t]+((?:[\w., \t]++|\\\n)++)")


@dataclass(frozen=True)
class Sources:
    """All of a bot's text, by path from its folder."""

    main: str
    files: dict[str, str]


def gather(path: Path, is_hidden: Callable[[Path], bool] = lambda file: False) -> Sources:
    """Read a bot. A folder that it imports is taken whole. Links that lead out of the bot's folder are left."""
    folder = path.resolve().parent
    files: dict[str, str] = {}
    room = MAX_SOURCE_BYTES
    waiting = {path.name: path}
    unread = _names_in(folder) - {"foray"}
    while waiting:
        name, file = waiting.popitem()
        files[name], size = _read(file, room)
        room -= size
        for module in sorted(_imported(files[name]) & unread):
            unread.remove(module)
            for found in _files_of(module, folder):
                if (relative := found.relative_to(folder).as_posix()) not in files and not is_hidden(found.resolve()):
                    waiting[relative] = found
                if len(files) + len(waiting) > MAX_FILES:
                    raise ForayError(f"{path}: a bot can have at most {MAX_FILES:,} files")
    return Sources(path.name, dict(sorted(files.items())))


def _read(file: Path, room: int) -> tuple[str, int]:
    try:
        with file.open("rb") as stream:
            source = stream.read(room + 1)
        if len(source) > room:
            raise ForayError(f"{file}: a bot's source can be at most {MAX_SOURCE_BYTES:,} bytes in all")
        return decode_source(source), len(source)
    except OSError as error:
        raise ForayError(f"{file}: {error.strerror}") from None
    except (SyntaxError, UnicodeError, LookupError):
        raise ForayError(f"{file}: not Python source in UTF-8") from None


def _names_in(folder: Path) -> set[str]:
    return {entry.name.removesuffix(".py") for entry in folder.glob("*")}


def _imported(text: str) -> set[str]:
    """The first part of each imported name."""
    clauses = [clause for single, several in IMPORT.findall(text) for clause in (single or several).split(",")]
    return {name[0] for clause in clauses if (name := re.search(r"\w+", clause))}


def _files_of(module: str, folder: Path) -> Iterator[Path]:
    """As Python chooses: a package, then a file, then a plain folder that hides nothing of the standard library."""
    package, single = folder / module, folder / f"{module}.py"
    if (package / "__init__.py").is_file() or not (single.is_file() or module in sys.stdlib_module_names):
        candidates = package.rglob("*.py") if package.resolve().is_relative_to(folder) else iter(())
    else:
        candidates = iter([single])
    return (file for file in candidates if file.is_file() and file.resolve().is_relative_to(folder))
