"""Finds and parses modules, and lists what each defines."""

from __future__ import annotations

import ast
import builtins
import importlib
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import decode_source
from pathlib import Path

from foray.compiler.errors import Refusal, Source
from foray.compiler.front.classes import MIXIN, Class
from foray.compiler.front.derived_source import DERIVED
from foray.compiler.front.entities import LIBRARY, Absent, Function, Global, Home, Namespace, Special
from foray.compiler.front.names import bindings, own_nodes, read_before_bound, walk
from foray.compiler.front.rewriting import NAMED, rewritten
from foray.compiler.front.syntax import parse

PACKAGES_FOLDER = Path(__file__).parents[3]
FOLDER = "__init__"
"""The user's folder as a package, which is what `from . import name` means in a file at its top."""
MAX_SOURCE_BYTES = 4 << 20

# The library's modules that stand in for those that CPython imports.
STAND_INS = {
    **{name: name for name in ("array", "bisect", "collections", "contextlib", "copy", "fractions", "functools")},
    **{name: name for name in ("itertools", "operator", "pprint", "queue", "random", "statistics", "string")},
    **{name: name for name in ("struct", "sys", "time")},
    "heapq": "heaps",
    "math": "maths",
    "foray.typed": "typed",
    "foray.typed.foreign": "foreign",
    "foray.typed.host": "host",
    "foray.typed.json": "json",
    "foray.typed.vectors": "vectors",
}
# Every name of these is a Special, which is refused where it is used if the compiler does not know it.
SPECIAL_MODULES = ("__future__", "abc", "collections.abc", "dataclasses", "enum", "numbers", "typing")
BUILT_IN_SPECIALS = (
    *("bool", "float", "int", "object", "type", "super", "NotImplemented"),
    *("classmethod", "property", "staticmethod"),
)
PLAIN_MARKS = ("export", "final", "no_type_check")


@dataclass(frozen=True)
class Import:
    node: ast.stmt
    module: str
    name: str | None = None


class Module(Home):
    def __init__(self, name: str, source: Source, loader: Loader, *, is_package: bool = False) -> None:
        super().__init__(name, source)
        self.loader = loader
        self.package = name if is_package else name.rpartition(".")[0]
        self._declared: dict[ast.AST, Function | Class] = {}
        try:
            self.tree = parse(source)
            if not self.is_own:
                # Some syntax errors, such as a stray `break`, are found only after parsing.
                compile(self.tree, source.name, "exec", dont_inherit=True)
                self.tree = rewritten(self.tree, source.text)
        except (SyntaxError, ValueError) as error:
            line, offset = getattr(error, "lineno", None) or 1, getattr(error, "offset", None) or 1
            place = ast.Pass(lineno=line, col_offset=offset - 1, end_lineno=line, end_col_offset=offset)
            raise Refusal(f"this is not Python: {getattr(error, 'msg', error)}", self.at(place)) from None
        except (RecursionError, MemoryError):
            raise Refusal(f"{source.name} nests too deeply to compile; split its longest expression") from None

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(self._top_level(self.tree.body))

    def _top_level(self, statements: list[ast.stmt]) -> Iterator[ast.stmt]:
        """The statements, with the choices made that are known now."""
        for statement in statements:
            test = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
            if isinstance(statement, ast.If) and test in ("__name__ == '__main__'", "'__main__' == __name__"):
                yield from self._top_level(statement.orelse)
            elif isinstance(statement, ast.If) and test in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
                if self.is_own:
                    yield from (inner for inner in statement.body if isinstance(inner, (ast.Import, ast.ImportFrom)))
                yield from self._top_level(statement.orelse)
            elif isinstance(statement, ast.Try) and (chosen := self._optional_import(statement)):
                yield from self._top_level(chosen)
            elif not (
                isinstance(statement, ast.FunctionDef) and "overload" in map(ast.unparse, statement.decorator_list)
            ):
                yield statement

    def _optional_import(self, statement: ast.Try) -> list[ast.stmt] | None:
        """What runs of `try: import x` and `except ImportError`."""
        match statement:
            case ast.Try(
                handlers=[ast.ExceptHandler(type=ast.Name(id="ImportError" | "ModuleNotFoundError"), name=None)]
            ):
                names = [link.module for inner in statement.body for _, link in self._imports(inner)]
                if all(self.loader.find(name) or is_standard(name) for name in names):
                    return statement.body + statement.orelse + statement.finalbody
                if not any(True for _ in bindings(statement.body[:1])):
                    return statement.handlers[0].body + statement.finalbody
        return None

    def declared(self, node: ast.FunctionDef | ast.Lambda | ast.ClassDef, outer: Namespace) -> Function | Class:
        """The function or class that a piece of this module's code makes."""
        if node not in self._declared:
            made = Class(node, self, outer) if isinstance(node, ast.ClassDef) else Function(node, self, outer)
            self._declared[node] = made
        return self._declared[node]

    @cached_property
    def definitions(self) -> dict[str, object]:
        """A name that one import, class or `def` binds stands for that. Any other is a variable."""
        everything = walk(self.tree) if "global" in self.source.text else ()
        rebound = {name: node for node in everything if isinstance(node, ast.Global) for name in node.names}
        places: dict[str, list[ast.AST]] = {}
        for name, node in bindings(self.statements):
            places.setdefault(name, []).append(node)
        found: dict[str, object] = {}
        for node in own_nodes(self.statements):
            if isinstance(node, ast.ClassDef):
                places.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.AsyncFunctionDef):
                found[node.name] = Absent(f"async def {node.name}")
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                found |= self._imports(node)
        for name, node in rebound.items():
            places.setdefault(name, []).append(node)
        top_level = set(self.statements)
        for name, (first, *others) in places.items():
            is_alone = not others and name not in found
            if is_alone and (isinstance(first, ast.ClassDef) or (first in top_level and self._is_plain(first))):
                assert isinstance(first, (ast.FunctionDef, ast.ClassDef))
                found[name] = self.declared(first, self)
            else:
                found[name] = Global(name, self, first, rebound=name in rebound)
        for statement in self.statements:
            target, annotation, value = plain_assignment(statement)
            if target and isinstance(variable := found[target.id], Global):
                variable.annotation = variable.annotation or annotation
                variable.unconditional |= variable.statement is target and value is not None
                if len(places[target.id]) == 1 and target.id not in self._imported:
                    variable.value = value
        return found

    @cached_property
    def used_early(self) -> dict[str, ast.stmt]:
        """The names that may be read before the statement that first binds them, where that needs a check."""
        if self.is_own:
            return {}
        early = read_before_bound(self.statements).items()
        # A variable that is not a constant is always checked, but not for a built-in that it hides.
        return {
            name: place
            for name, place in early
            if getattr(self.definitions.get(name), "value", 1) or hasattr(builtins, name)
        }

    def _is_plain(self, node: ast.AST) -> bool:
        """Whether this is a function that no decorator replaces."""
        marks = (ast.unparse(mark).rpartition(".")[2] for mark in getattr(node, "decorator_list", ()))
        return isinstance(node, ast.FunctionDef) and (self.is_own or all(mark in PLAIN_MARKS for mark in marks))

    @cached_property
    def _imported(self) -> set[str]:
        return {name for node in own_nodes(self.statements) for name, _ in self._imports(node)}

    def definitions_in(self, function: Function) -> dict[str, object]:
        found: dict[str, object] = {}
        for node in own_nodes(function.statements):
            if isinstance(node, ast.ClassDef):
                found[node.name] = self.declared(node, function)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                found |= {name: self.followed(link) for name, link in self._imports(node)}
        return found

    @cached_property
    def assigned_attributes(self) -> set[str]:
        nodes = walk(self.tree)
        attributes = {
            node.attr for node in nodes if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        }
        calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "setattr")
        named = {str(getattr(argument, "value", "")) for call in calls for argument in call.args[1:2]}
        return attributes | named - {""}

    @cached_property
    def deleted_attributes(self) -> set[str]:
        nodes = walk(self.tree) if "del " in self.source.text else ()
        return {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Del)}

    def _imports(self, statement: ast.AST) -> Iterator[tuple[str, Import]]:
        if isinstance(statement, ast.Import):
            for alias in statement.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, Import(statement, alias.name if alias.asname else top)
        elif isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                yield alias.asname or alias.name, Import(statement, self.imported_name(statement), alias.name)

    def imports(self, statement: ast.Import | ast.ImportFrom) -> dict[str, object]:
        """What an import binds."""
        return {name: self.followed(link) for name, link in self._imports(statement) if name != "*"}

    def imported_name(self, statement: ast.ImportFrom) -> str:
        parents = self.package.split(".")
        base = parents[: len(parents) + 1 - statement.level] if statement.level else []
        return ".".join(part for part in (*base, statement.module) if part) or FOLDER

    def member(self, name: str, seen: tuple[Import, ...] = ()) -> object:
        """What `module.name` is, or None. Imports may lead in a circle, so none is followed twice."""
        if self.name in SPECIAL_MODULES or (self.public_name, name) == ("collections", "namedtuple"):
            return Special("NamedTuple" if name == "namedtuple" else name)
        entity = self.definitions.get(name)
        if isinstance(entity, Import) and entity not in seen:
            return self.followed(entity, seen)
        if entity is None or isinstance(entity, Import):
            return self.loader.find(f"{self.public_name}.{name}")
        return entity

    def followed(self, link: Import, seen: tuple[Import, ...] = ()) -> object:
        module = self.loader.find(link.module)
        found = module.member(link.name, (*seen, link)) if module and link.name else module
        if found is None and (module is None or module.is_library):
            return Absent(f"{link.module}.{link.name}" if module else link.module)
        return found

    @cached_property
    def public_name(self) -> str:
        return next((name for name, own in STAND_INS.items() if self.name == f"{LIBRARY}.{own}"), self.name)

    @property
    def offered_names(self) -> list[str]:
        """For advice: its `__all__`, or what it defines itself."""
        listed = self.definitions.get("__all__")
        if isinstance(listed, Global) and isinstance(listed.value, ast.List):
            return sorted(str(node.value) for node in listed.value.elts if isinstance(node, ast.Constant))
        return sorted(
            name
            for name, entity in self.definitions.items()
            if name[0] != "_" and not isinstance(entity, Import) and not name.isupper()
        )

    def lookup(self, name: str) -> object:
        if name in self.definitions:
            return self.member(name)
        for link in self._star_imports:
            source = self.loader.find(link)
            if source is None or name.startswith("_"):
                continue
            if link in SPECIAL_MODULES and name in getattr(importlib.import_module(link), "__all__", ()):
                return source.member(name)
            if name in (source.offered_names if source.is_library and not self.is_own else source.definitions):
                return source.member(name)
        return built_in(name)

    @cached_property
    def _star_imports(self) -> list[str]:
        imports = [node for node in self.statements if isinstance(node, ast.ImportFrom)]
        return [self.imported_name(node) for node in imports[::-1] if node.names[0].name == "*"]


def plain_assignment(statement: ast.stmt) -> tuple[ast.Name | None, ast.expr | None, ast.expr | None]:
    """The name, annotation and value of `name = value` or `name: annotation = value`."""
    match statement:
        case ast.Assign(targets=[ast.Name() as target]):
            return target, None, statement.value
        case ast.AnnAssign(target=ast.Name() as target):
            return target, statement.annotation, statement.value
    return None, None, None


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


class Loader:
    """Finds Foray's own modules, the given sources, and the modules in one folder of the user's."""

    def __init__(self, folder: Path | None = None, sources: Mapping[str, Source] = {}) -> None:
        self.folder = folder
        self.sources = sources
        self.modules: dict[str, Module | None] = {}
        self.files_read: list[Path] = []

    def find(self, name: str) -> Module | None:
        name = name.removeprefix(f"{FOLDER}.")
        if name in STAND_INS:
            name = f"{LIBRARY}.{STAND_INS[name]}"
        if name.startswith(LIBRARY) and self is not library_loader():
            return library_loader().find(name)
        if name not in self.modules:
            self.modules[name] = self._load(name)
        return self.modules[name]

    def require(self, name: str) -> Module:
        module = self.find(name)
        if module is None:
            available = ", ".join(sorted(n for n in (*STAND_INS, *SPECIAL_MODULES) if "." not in n and n[0] != "_"))
            raise Refusal(f"cannot import `{name}`; there are foray.sdk, the neighbouring files, {available}")
        return module

    def _load(self, name: str) -> Module | None:
        if name in self.sources:
            return Module(name, self.sources[name], self)
        if name in SPECIAL_MODULES or name == "foray":
            return Module(name, Source(name, ""), self)
        folder = PACKAGES_FOLDER if name.startswith("foray.") else self.folder
        stem = name.replace(".", "/")
        for file_name in (f"{stem}/__init__.py", f"{stem}.py", f"{stem}.pyi"):
            if folder and (folder / file_name).is_file():
                self.files_read.append(folder / file_name)
                source = read_source(folder / file_name, file_name)
                if name in DERIVED:
                    source = Source(file_name, "\n".join([source.text, *DERIVED[name]()]))
                return Module(name, source, self, is_package=file_name.endswith("__init__.py"))
        if folder and name and (name == FOLDER or (folder / stem).is_dir()):
            return Module(name, Source(name, ""), self, is_package=True)
        return None


def read_source(path: Path, name: str) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
        if len(data) > MAX_SOURCE_BYTES:
            raise Refusal(f"{name}: a source file may have at most {MAX_SOURCE_BYTES:,} bytes")
        return Source(name, decode_source(data))
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    except (SyntaxError, UnicodeDecodeError):
        raise Refusal(f"{name}: this is not UTF-8 text") from None


@cache
def library_loader() -> Loader:
    return Loader()


@cache
def library(path: str) -> object:
    """The library's entity at `module.name`."""
    module, _, name = path.partition(".")
    entity = library_loader().require(f"{LIBRARY}.{module}").member(name)
    assert entity is not None, path
    return entity


@cache
def built_in(name: str) -> object:
    if name.startswith(MIXIN):
        return library(f"mixins.{name.removeprefix(MIXIN)}")
    if name in BUILT_IN_SPECIALS or name == NAMED:
        return Special(name.strip("<>"))
    exception = getattr(builtins, name, None)
    is_exception = isinstance(exception, type) and issubclass(exception, BaseException)
    module = library_loader().require(f"{LIBRARY}.{'exceptions' if is_exception else 'builtins'}")
    return module.member(name) if name in module.definitions and hasattr(builtins, name) else None


def built_in_class(name: str) -> Class:
    cls = built_in(name)
    assert isinstance(cls, Class), name
    return cls
