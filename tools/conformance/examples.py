"""Turns a module of an installed package into a program that runs its doctests and its `__main__` block."""

import ast
import doctest
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

from tools.conformance.running import MAIN

DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
CAUGHT = "try:\n{}except Exception as error:\n    print(type(error).__name__, error)\n"


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def program_of(path: Path, folder: Path) -> dict[str, str] | None:
    """The module as it is, with a `main` after it, or None if it has no example."""
    text = path.read_text("utf-8-sig")
    tree = parse(text)
    bodies = [*_doctests(tree), *_main_blocks(tree)]
    if not bodies:
        return None
    name = path.relative_to(folder).with_suffix("").as_posix().replace("/", ".")
    for number, body in enumerate(bodies):
        imports = [line for line in body.splitlines(keepends=True) if line.startswith(("import ", "from "))]
        rest = "".join(line for line in body.splitlines(keepends=True) if line not in imports)
        text += f"\n\n{''.join(line for line in imports if f'from {name} ' not in line)}"
        text += f"def example_{number}() -> None:\n{_indented(rest)}    pass\n"
    calls = "".join(f"    example_{number}()\n" for number in range(len(bodies)))
    text += f"\n\ndef run_examples() -> None:\n{calls}"
    files = {MAIN: f"from {name} import run_examples as main\n", f"{name.replace('.', '/')}.py": text}
    return with_imports(files, folder)


def _indented(code: str) -> str:
    return textwrap.indent(code, "    ")


def _doctests(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        docstring = ast.get_docstring(node) if isinstance(node, DOCUMENTED) else None
        examples = doctest.DocTestParser().get_examples(docstring or "")
        if examples:
            yield "".join(map(_statement, examples))


def _statement(example: doctest.Example) -> str:
    """Code that prints what the prompt would show."""
    statements = parse(example.source).body
    code = "".join(f"{ast.unparse(statement)}\n" for statement in statements)
    if example.exc_msg:
        return CAUGHT.format(_indented(code))
    is_shown = example.want and len(statements) == 1 and isinstance(statements[0], ast.Expr)
    return f"print(repr({code.strip()}))\n" if is_shown and not code.startswith("print(") else code


def _main_blocks(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            code = ast.unparse(ast.Module(node.body, []))
            if "print(" in code and "doctest" not in code:
                yield f"{code}\n"


def with_imports(files: dict[str, str], folder: Path) -> dict[str, str]:
    """Add the modules that the files import. A package's `__init__.py` is left empty unless something names it."""
    files, unread = dict(files), list(files)
    while unread:
        name = unread.pop()
        for stem in _imported(files[name], Path(name).parent.parts, folder):
            for found in (f"{stem}.py", f"{stem}/__init__.py"):
                if found not in files and (folder / found).is_file():
                    files[found] = (folder / found).read_text("utf-8-sig")
                    unread.append(found)
    packages = {parent for name in files for parent in Path(name).parents if parent.name}
    return {f"{package.as_posix()}/__init__.py": "" for package in sorted(packages)} | files


def _imported(text: str, package: tuple[str, ...], folder: Path) -> Iterator[str]:
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name.replace(".", "/") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            stem = "/".join([*base, *filter(None, (node.module or "").split("."))])
            for alias in node.names:
                yield f"{stem}/{alias.name}" if (folder / stem / f"{alias.name}.py").is_file() else stem
