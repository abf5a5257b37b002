"""Giving a bot's module constants other values, as in `bot.py:DEPTH=3,GREED=0.5`."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace

from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError


@dataclass(frozen=True)
class Constant:
    """A name that a file assigns once, outside any function."""

    file: str
    name: str

    @staticmethod
    def find(sources: Sources, written: str) -> "Constant":
        """The constant that `NAME` or `module.NAME` means. A bare name is looked for in the main file first."""
        module, _, name = written.rpartition(".")
        path = module.replace(".", "/")
        files = [file for file in sources.files if not module or file in (f"{path}.py", f"{path}/__init__.py")]
        if not module and _assignments(sources.files[sources.main], name):
            return Constant(sources.main, name)
        found = [file for file in files if _assignments(sources.files[file], name)]
        if len(found) > 1:
            choices = (
                f"{file.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}.{name}" for file in found
            )
            raise LoadError(f"several files have a constant {name}; write {' or '.join(choices)}")
        if not found:
            raise LoadError(f"it has no constant {written}")
        return Constant(found[0], name)


def set_constants(sources: Sources, constants: Mapping[str, str]) -> Sources:
    """The bot with these values written into its files."""
    files = sources.files.copy()
    for written, text in constants.items():
        constant = Constant.find(sources, written)
        files[constant.file] = with_constants(files[constant.file], {constant.name: text})
    return replace(sources, files=files)


def with_constants(source: str, constants: Mapping[str, str]) -> str:
    """The source with these values written into it. Every line keeps its number."""
    for name, text in constants.items():
        source = with_expression(source, name, repr(value_of(source, name, text)))
    return source


def with_expression(source: str, name: str, expression: str, before: str = "") -> str:
    """The source with other code as a constant's value. `before` goes in front of the assignment, on its line."""
    statement, old = _assignment(source, name)
    lines = source.encode().splitlines(keepends=True)
    first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
    new = expression if first == last else "(" + expression + "\n" * (last - first) + ")"
    lines[first : last + 1] = [lines[first][: old.col_offset] + new.encode() + lines[last][old.end_col_offset :]]
    line = lines[statement.lineno - 1]
    lines[statement.lineno - 1] = line[: statement.col_offset] + before.encode() + line[statement.col_offset :]
    return b"".join(lines).decode()


def expression_of(source: str, name: str) -> str:
    """The code of a constant's present value."""
    return ast.unparse(_assignment(source, name)[1])


def _assignment(source: str, name: str) -> tuple[ast.stmt, ast.expr]:
    found = _assignments(source, name)
    if len(found) != 1:
        raise LoadError(f"{name} is assigned more than once" if found else f"it has no constant {name}")
    return found[0]


def _assignments(source: str, name: str) -> list[tuple[ast.stmt, ast.expr]]:
    try:
        statements = ast.parse(source).body if name in source else []
    except (SyntaxError, ValueError, RecursionError) as error:
        raise LoadError(f"{name} cannot be set, as the file does not parse: {error}") from None
    found: list[tuple[ast.stmt, ast.expr]] = []
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, ast.expr() as value):
                found += [(statement, value)] if target == name else []
    return found


def value_of(source: str, name: str, text: str) -> object:
    """The value that a text stands for, which depends on the type of the constant's present value."""
    old = _assignment(source, name)[1]
    unsigned = old.operand if isinstance(old, ast.UnaryOp) else old
    kind = type(unsigned.value) if isinstance(unsigned, ast.Constant) else None
    try:
        value = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError):
        if kind is not str:
            raise LoadError(f"{name}={text} is not a Python literal, such as 3, 0.5, True or (1, 2)") from None
        value = text
    if kind is str and not isinstance(value, str):
        value = text
    try:
        # Typed Python takes a constant's type from its value.
        value = float(value) if kind is float and type(value) is int else value
        repr(value)
    except (OverflowError, ValueError):
        raise LoadError(f"the value of {name} is too large") from None
    return value
