"""Rewrites a game's source so that each statement records that it ran, and each class can print its fields."""

import ast
from dataclasses import dataclass, field

from foray.sandbox.cpython.sources import Sources

Function = ast.FunctionDef
SIMPLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Raise, ast.Assert, ast.Delete, ast.Break, ast.Continue)


@dataclass(frozen=True, slots=True, order=True)
class Line:
    file: str
    number: int
    text: str


@dataclass
class Marked:
    """`lines` holds the line of each mark. Marks move no line, but each new `__repr__` takes one."""

    sources: Sources
    lines: list[Line] = field(default_factory=list)
    added: dict[str, list[int]] = field(default_factory=dict)
    """For each file, the numbers that the new lines have."""

    def original_line(self, file: str, number: int) -> int:
        return number - sum(added <= number for added in self.added.get(file, []))


def marked(sources: Sources) -> Marked:
    result = Marked(Sources(sources.main, dict(sources.files)))
    for name, text in sources.files.items():
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError):
            # A package is gathered whole, and the game need not import each of its files.
            continue
        # The columns of a tree count bytes.
        original = [*text.encode().splitlines(), b""]
        lines = original.copy()
        for number, column in sorted(_statements(tree), reverse=True):
            line = lines[number - 1]
            lines[number - 1] = line[:column] + b"foray_reach(%d); " % len(result.lines) + line[column:]
            result.lines.append(Line(name, number, original[number - 1].decode().strip()))
        for before, (after, method) in enumerate(sorted(_missing_reprs(tree, original))):
            lines.insert(after + before, method)
            result.added.setdefault(name, []).append(after + before + 1)
        result.sources.files[name] = b"\n".join([*lines, b"from foray_marks import foray_reach\n"]).decode()
    return result


def _statements(tree: ast.Module) -> set[tuple[int, int]]:
    """Where the statements of functions start. One with a block needs no mark, since those in its block have one."""
    functions = (node for node in ast.walk(tree) if isinstance(node, Function))
    return {
        (node.lineno, node.col_offset)
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, SIMPLE)
        or (isinstance(node, ast.AnnAssign) and node.value is not None)
        or (isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant))
    }


def _missing_reprs(tree: ast.Module, lines: list[bytes]) -> list[tuple[int, bytes]]:
    """A `__repr__` for each plain class that has none, with the number of the line that it is to follow."""
    found = []
    for cls in tree.body:
        if not isinstance(cls, ast.ClassDef) or cls.bases or cls.decorator_list:
            continue
        methods = {node.name: node for node in cls.body if isinstance(node, Function)}
        if "__repr__" in methods or (init := methods.get("__init__")) is None:
            continue
        stored = (
            node for node in ast.walk(init) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        )
        names = dict.fromkeys(node.attr for node in stored if ast.unparse(node.value) == "self")
        shown = ", ".join(f"{name}={{self.{name}!r}}" for name in names)
        method = f'def __repr__(self) -> str: return f"{cls.name}({shown})"'
        found.append((cls.end_lineno or 0, lines[init.lineno - 1][: init.col_offset] + method.encode()))
    return found
