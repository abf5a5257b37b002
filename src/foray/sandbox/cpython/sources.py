"""Gathering a bot's file and the files beside it that it imports, without running or parsing any of them."""

import codecs
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from foray.files import MIB, blaming
from foray.sandbox.folders import DiskFolder, Folder, check_length
from foray.sandbox.side import LoadError

MAX_SOURCE_BYTES = 4 * MIB
MAX_FILES = 1_000

# The sandbox's Python may be newer than this one, so its syntax cannot be parsed here. Matching too much is harmless.
IMPORT = re.compile(r"\bfrom[ \t]+(\w++)[\w.]*+[ \t]++import\b|\bimport[ \t]+((?:[\w., \t]++|\\\n)++)")
# What editors save text in. Python has other codecs too, which can take hours or depend on the machine.
TEXT_ENCODINGS = re.compile(
    r"utf-8(-sig)?|ascii|iso8859-\d+|cp\d+|mac-\w+|koi8-\w|gb\w+|big5\w*|euc_\w+|shift_jis\w*|tis-620"
)


@dataclass(frozen=True)
class Sources:
    """The text of each of a bot's files, under its path from the bot's folder. `main` is the path of the first."""

    main: str
    files: dict[str, str]


def gather(path: Path) -> Sources:
    """Read a `.py` file and what it imports. Messages start with its path."""
    with blaming(path):
        return gather_from(DiskFolder(path.parent), path.name)


def gather_from(folder: Folder, main: str) -> Sources:
    """Read the file `main` and what it imports. A package is taken whole. Messages name no path outside the folder."""
    text, size = _read(folder, main, MAX_SOURCE_BYTES)
    files, room = {main: text}, MAX_SOURCE_BYTES - size
    unsearched, seen = [main], {"foray"}
    while unsearched:
        modules = _imported(files[unsearched.pop()]) - seen
        seen |= modules
        for name in (name for module in sorted(modules) for name in _files_of(module, folder) if name not in files):
            if len(files) == MAX_FILES:
                raise LoadError(f"a bot can have at most {MAX_FILES:,} files")
            check_length(name)
            with blaming(name):
                files[name], size = _read(folder, name, room)
            room -= size
            unsearched.append(name)
    return Sources(main, dict(sorted(files.items())))


def encoding_of(source: bytes) -> str:
    """The encoding that a Python file declares, or else UTF-8."""
    try:
        encoding = codecs.lookup(detect_encoding(BytesIO(source).readline)[0]).name
    except (SyntaxError, ValueError, LookupError):
        raise LoadError("not Python source in UTF-8") from None
    if not TEXT_ENCODINGS.fullmatch(encoding):
        raise LoadError(f"its `coding` line names {encoding}, which is not for source files; save it as UTF-8")
    return encoding


def _read(folder: Folder, name: str, room: int) -> tuple[str, int]:
    """A file's text, and its size in bytes."""
    source = folder.read(name, room)
    if len(source) > room:
        raise LoadError(f"a bot's source can be at most {MAX_SOURCE_BYTES:,} bytes in all")
    encoding_of(source)
    try:
        return decode_source(source), len(source)
    except UnicodeError:
        raise LoadError("not Python source in UTF-8") from None


def _imported(text: str) -> set[str]:
    """The first part of each imported name."""
    clauses = [clause for single, several in IMPORT.findall(text) for clause in (single or several).split(",")]
    return {name[0] for clause in clauses if (name := re.search(r"\w+", clause))}


def _files_of(module: str, folder: Folder) -> Iterator[str]:
    """Python prefers a package, then a file, and then a plain folder that hides nothing of the standard library."""
    is_package = folder.has_file(f"{module}/__init__.py")
    if not is_package and folder.has_file(f"{module}.py"):
        yield f"{module}.py"
    elif is_package or module not in sys.stdlib_module_names:
        for name in folder.files_under(module):
            # A further dot means that no import can name the file, as with the `._name.py` files that a Mac leaves.
            if name.endswith(".py") and name.count(".") == 1 and folder.has_file(name):
                yield name
