"""Gathering a Python bot's files, without running or parsing any of them.

A bot gets the files that it imports. If its code shows that it may read others, it gets the rest of its folder too.
"""

import codecs
import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from foray.files import MIB, blaming
from foray.sandbox.folders import DiskFolder, Folder, check_length
from foray.sandbox.own_files import own_files
from foray.sandbox.side import LoadError

MAX_SOURCE_BYTES = 4 * MIB
MAX_DATA_BYTES = 16 * MIB
MAX_FILES = 1_000
NOT_ITS_FOLDER = "among entries, only a folder, an archive, or a bot.py with a folder to itself is given data files"

# The sandbox's Python may be newer than this one, so its syntax cannot be parsed here. Matching too much is harmless.
IMPORT = re.compile(r"\bfrom[ \t]+(\w++)[\w.]*+[ \t]++import\b|\bimport[ \t]+((?:[\w., \t]++|\\\n)++)")
RELATIVE_IMPORT = re.compile(
    r"\bfrom[ \t]*+(\.++)[ \t]*+(\w*+)[\w.]*+[ \t]*+(?:import\b)?(\([^()]*+\)|(?:[\w, \t]++|\\\n)*+)"
)
READS_FILES = re.compile(
    r"\b(?:(?:open|data)(?:[ \t]*+\(|[ \t]++as\b)|map\((?:open|data)\b|sys\.path\b|sys[ \t]++import[ \t]++path\b"
    r"|(?:__file__|__import__|importlib|pathlib|listdir|scandir|os\.walk|os\.path|glob)\b)"
)
# What editors save text in. Python has other codecs too, which can take hours or depend on the machine.
TEXT_ENCODINGS = re.compile(
    r"utf-8(-sig)?|ascii|iso8859-\d+|cp\d+|mac-\w+|koi8-\w|gb\w+|big5\w*|euc_\w+|shift_jis\w*|tis-620"
)


@dataclass(frozen=True)
class Sources:
    """A Python bot's files, each under its path from the bot's folder. `main` is the path of the first to run."""

    main: str
    files: dict[str, str]
    """The text of its Python files."""
    data: dict[str, bytes] = field(default_factory=dict, repr=False)
    """The bytes of its other files."""
    shortfall: str = field(default="", repr=False)
    """Why it has not been given the rest of its folder, if it may want that. An attempt to read a file says this."""
    hides_module: bool = field(default=False, repr=False, compare=False)
    """Whether it was chosen over a bot.wasm beside it."""
    is_barred_from_shipped_bots: bool = field(default=False, repr=False)
    """Whether importing `foray.bots` makes it fail."""

    def digest(self) -> str:
        """A SHA-256 that differs for any two bots that could play differently."""
        digest = hashlib.sha256(ascii(self).encode())
        digest.update(self.shortfall.encode(errors="replace"))
        digest.update(b"barred" * self.is_barred_from_shipped_bots)
        for name, content in self.data.items():
            digest.update(f"{name!a}{len(content)}:".encode() + content)
        return digest.hexdigest()


def gather(path: Path, *, imports_only: bool = False) -> Sources:
    """Read a `.py` file with the files that belong to it. Messages start with its path."""
    with blaming(path):
        folder = DiskFolder(path.parent)
        return imported_files(folder, path.name) if imports_only else gather_from(folder, path.name)


def gather_from(folder: Folder, main: str, *, owns_folder: bool = True) -> Sources:
    """Read the file `main` with the files that belong to it. Messages name no path outside the folder."""
    sources = imported_files(folder, main)
    if not any(READS_FILES.search(text) for text in sources.files.values()):
        return sources
    if not owns_folder:
        return replace(sources, shortfall=NOT_ITS_FOLDER)
    try:
        return _with_whole_folder(sources, folder)
    except LoadError as error:
        # It may only seem to read files, so it is not refused.
        return replace(sources, shortfall=f"the bot was given no data files, because {error}")


def imported_files(folder: Folder, main: str) -> Sources:
    """Read the file `main` and what its `import` statements name. A package is taken whole."""
    text, size = _read(folder, main, MAX_SOURCE_BYTES)
    files, room = {main: text}, MAX_SOURCE_BYTES - size
    unsearched, seen = [main], {"foray"}
    while unsearched:
        modules = _imported(files[file := unsearched.pop()], depth=file.count("/")) - seen
        seen |= modules
        for name in (name for module in sorted(modules) for name in _files_of(module, folder) if name not in files):
            _check_room(name, len(files))
            with blaming(name):
                files[name], size = _read(folder, name, room)
            room -= size
            unsearched.append(name)
    return Sources(main, dict(sorted(files.items())))


def _with_whole_folder(sources: Sources, folder: Folder) -> Sources:
    files, room = sources.files.copy(), MAX_DATA_BYTES
    data: dict[str, bytes] = {}
    for name in own_files(folder):
        if name not in files:
            _check_room(name, len(files) + len(data))
            content = folder.read(name, room)
            if (room := room - len(content)) < 0:
                raise LoadError(f"with {name} they come to more than {MAX_DATA_BYTES // MIB} MiB")
            if not name.endswith(".py"):
                data[name] = content
                continue
            # A file that is not Python cannot be imported, and does no harm until the bot tries.
            with suppress(LoadError):
                files[name] = _decoded(content)
    return Sources(sources.main, dict(sorted(files.items())), dict(sorted(data.items())))


def _check_room(name: str, files_so_far: int) -> None:
    if files_so_far == MAX_FILES:
        raise LoadError(f"a bot can have at most {MAX_FILES:,} files")
    check_length(name)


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
    return _decoded(source), len(source)


def _decoded(source: bytes) -> str:
    encoding_of(source)
    try:
        return decode_source(source)
    except UnicodeError:
        raise LoadError("not Python source in UTF-8") from None


def _imported(text: str, depth: int) -> set[str]:
    """The names at the top of the bot's folder that a file imports. It lies `depth` folders down."""
    clauses = [clause for single, several in IMPORT.findall(text) for clause in (single or several).split(",")]
    for dots, module, names in RELATIVE_IMPORT.findall(text):
        if len(dots) > depth:
            clauses += ["__init__", *(re.findall(r"\w+", names) if module in ("", "import") else [module])]
    return {name[0] for clause in clauses if (name := re.search(r"\w+", clause))}


def _files_of(module: str, folder: Folder) -> Iterator[str]:
    """Python prefers a package, then a file, and then a plain folder that hides nothing of the standard library."""
    is_package = folder.has_file(f"{module}/__init__.py")
    if not is_package and folder.has_file(f"{module}.py"):
        yield f"{module}.py"
    elif is_package or module not in sys.stdlib_module_names:
        waiting = [module]
        while waiting:
            parent = waiting.pop()
            for name, is_folder in folder.list(parent).items():
                # A further dot means that no import can name it, as with the `._name.py` files that a Mac leaves.
                if is_folder and "." not in name:
                    waiting.append(f"{parent}/{name}")
                elif name.endswith(".py") and name.count(".") == 1 and folder.has_file(f"{parent}/{name}"):
                    yield f"{parent}/{name}"
