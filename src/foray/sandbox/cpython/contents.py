"""The files of Foray's own that go into the interpreter."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from foray.artifacts.cache import PACKAGE
from foray.sandbox.cpython.inside.messages import SLOT_BYTES
from foray.sandbox.cpython.stripping import strip

INSIDE = Path(__file__).parent / "inside"
ROOTS = ("foray.sandbox.cpython.inside.messages", "foray.sandbox.cpython.inside.app")


@dataclass(frozen=True)
class Contents:
    code: dict[str, str]
    """The stripped text of each module, by its path."""
    messages: bytes
    sources: list[Path]


def contents() -> Contents:
    """Gather the interpreter's main module and all of Foray that it imports."""
    # The package's own __init__.py is the host's API, which a bot cannot use.
    code = {"foray/__init__.py": ""}
    messages: list[str] = []
    sources: list[Path] = []
    waiting = [file for module in ROOTS for file in _files_of(module)]
    while waiting:
        if (file := waiting.pop()) not in sources:
            sources.append(file)
            text = file.read_text("utf-8")
            code[file.relative_to(PACKAGE.parent).as_posix()] = strip(text, messages)
            waiting += sorted({found for module in _imports(text) for found in _files_of(module)}, key=Path.as_posix)
    table = b"".join(message.encode().ljust(SLOT_BYTES, b"\0") for message in messages)
    assert len(table) == SLOT_BYTES * len(messages), "a message is too long for its slot"
    return Contents(code, table, sources)


def _imports(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _files_of(name: str) -> Iterator[Path]:
    """The files that importing a dotted name runs, if it is one of Foray's."""
    top, *parts = name.split(".")
    folder = PACKAGE
    for part in parts if top == "foray" else ():
        # Names are compared, because on some file systems `Maze` would open maze.py.
        names = {path.name for path in folder.iterdir()}
        if f"{part}.py" in names:
            yield folder / f"{part}.py"
        if part not in names:
            return
        folder /= part
        yield folder / "__init__.py"
