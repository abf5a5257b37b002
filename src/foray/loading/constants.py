"""Giving a bot's module constants other values, as in `bot.py:DEPTH=3,GREED=0.5`."""

import ast
from collections.abc import Mapping

from foray.sandbox.side import LoadError


def with_constants(source: str, constants: Mapping[str, str]) -> str:
    """The source with these values written into it. Every line keeps its number."""
    for name, text in constants.items():
        old = _assigned(source, name)
        lines = source.encode().split(b"\n")
        first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
        new = "(" + _literal(name, text, old) + "\n" * (last - first) + ")"
        lines[first : last + 1] = [lines[first][: old.col_offset] + new.encode() + lines[last][old.end_col_offset :]]
        source = b"\n".join(lines).decode()
    return source


def _assigned(source: str, name: str) -> ast.expr:
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise LoadError(f"{name} cannot be set, as the file does not parse: {error}") from None
    values = []
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, ast.expr() as value):
                values += [value] if target == name else []
    if len(values) != 1:
        raise LoadError(f"{name} is assigned more than once" if values else f"it has no constant {name}")
    return values[0]


def _literal(name: str, text: str, old: ast.expr) -> str:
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
        return repr(float(value) if kind is float and type(value) is int else value)
    except (OverflowError, ValueError):
        raise LoadError(f"the value of {name} is too large") from None
