"""Finds and parses modules, and lists what each defines."""

from __future__ import annotations

import ast
import builtins
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import decode_source
from pathlib import Path

from foray.compiler.errors import Location, Refusal, Source
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import ExceptionClass, Function, Global, Special, static_entity
from foray.compiler.front.names import bound_names, own_nodes
from foray.compiler.types import BOOL, FLOAT, INT, Instance, Type

PACKAGES_FOLDER = Path(__file__).parents[3]
LIBRARY = "foray.compiler.library"
MAX_SOURCE_BYTES = 1 << 20

# The library's modules that stand in for those that CPython imports.
STAND_INS = {
    "collections": "collections",
    "heapq": "heaps",
    "math": "maths",
    "foray.typed": "typed",
    "foray.typed.foreign": "foreign",
    "foray.typed.json": "json",
}
# Every name of these is a Special, which is refused where it is used if the compiler does not know it.
SPECIAL_MODULES = ("__future__", "collections.abc", "dataclasses", "enum", "typing")
BUILT_IN_SPECIALS = ("classmethod", "object", "property", "staticmethod", "type")
BUILT_IN_NUMBERS = {"bool": BOOL, "float": FLOAT, "int": INT}


@dataclass(frozen=True)
class Import:
    node: ast.stmt
    module: str
    name: str | None = None


class Module:
    def __init__(self, name: str, source: Source, loader: Loader, *, is_package: bool = False) -> None:
        self.name = name
        self.source = source
        self.loader = loader
        self.package = name if is_package else name.rpartition(".")[0]
        self.is_library = name.startswith(LIBRARY)
        self.is_own = name.partition(".")[0] == "foray"
        """Foray's modules may use the whole language, and only what a program reaches of them is compiled."""
        self.refusals: list[Refusal] = []
        try:
            self.tree = ast.parse(source.text)
            if not self.is_own:
                # Some syntax errors, such as a stray `break`, are found only after parsing.
                compile(self.tree, source.name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            line, offset = getattr(error, "lineno", None) or 1, getattr(error, "offset", None) or 1
            place = ast.Pass(lineno=line, col_offset=offset - 1, end_lineno=line, end_col_offset=offset)
            raise Refusal(f"this is not Python: {getattr(error, 'msg', error)}", self.at(place)) from None
        except (RecursionError, MemoryError):
            raise Refusal(f"{source.name} nests too deeply to compile; split its longest expression") from None

    def at(self, node: ast.AST) -> Location:
        return Location(self.source, node)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(_top_level(self.tree.body))

    @cached_property
    def definitions(self) -> dict[str, object]:
        found: dict[str, object] = dict(self._variables())
        for statement in self.statements:
            for name, entity in self._declared_by(statement):
                if name in found and not (isinstance(entity, Import) and isinstance(found[name], Import)):
                    self.refusals.append(Refusal(f"`{name}` is defined twice; rename one", self.at(statement)))
                found[name] = entity
        return found

    def _variables(self) -> Iterator[tuple[str, Global]]:
        code = [node for node in self.statements if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
        stores = Counter(n.id for n in own_nodes(code) if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load))
        everything = ast.walk(self.tree) if "global" in self.source.text else ()
        declarations = [node for node in everything if isinstance(node, ast.Global)]
        rebound = {name: node for node in declarations for name in node.names}
        bound = rebound | bound_names(code)
        variables = {name: Global(name, self, node, rebound=name in rebound) for name, node in bound.items()}
        for statement in code:
            target, annotation, value = plain_assignment(statement)
            if target is None:
                continue
            variable = variables[target.id]
            variable.annotation = variable.annotation or annotation
            variable.unconditional |= variable.statement is target and value is not None
            if stores[target.id] == 1 and target.id not in rebound:
                variable.value = value
        yield from variables.items()

    @cached_property
    def assigned_attributes(self) -> set[str]:
        """Every `name` of an `anything.name = ...` in the module."""
        attributes = (node for node in ast.walk(self.tree) if isinstance(node, ast.Attribute))
        return {node.attr for node in attributes if not isinstance(node.ctx, ast.Load)}

    def _declared_by(self, statement: ast.stmt) -> Iterator[tuple[str, object]]:
        if isinstance(statement, ast.FunctionDef):
            yield statement.name, Function(statement, self)
        elif isinstance(statement, ast.ClassDef):
            yield statement.name, Class(statement, self)
        elif isinstance(statement, ast.Import):
            for alias in statement.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, Import(statement, alias.name if alias.asname else top)
        elif isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                yield alias.asname or alias.name, Import(statement, self.imported_name(statement), alias.name)

    def imported_name(self, statement: ast.ImportFrom) -> str:
        parents = self.package.split(".")
        base = parents[: len(parents) + 1 - statement.level] if statement.level else []
        return ".".join(part for part in (*base, statement.module) if part)

    def member(self, name: str, followed: tuple[Import, ...] = ()) -> object:
        """What `module.name` is, or None. Imports may lead in a circle, so none is followed twice."""
        if self.name in SPECIAL_MODULES:
            return Special(name)
        entity = self.definitions.get(name)
        if isinstance(entity, Import) and entity not in followed:
            module = self.loader.find(entity.module)
            return module.member(entity.name, (*followed, entity)) if module and entity.name else module
        if entity is None or isinstance(entity, Import):
            return self.loader.find(f"{self.public_name}.{name}")
        return entity

    @property
    def public_name(self) -> str:
        return next((name for name, own in STAND_INS.items() if self.name == f"{LIBRARY}.{own}"), self.name)

    @property
    def offered_names(self) -> list[str]:
        """For advice: its `__all__`, or what it defines itself."""
        listed = self.definitions.get("__all__")
        if isinstance(listed, Global) and isinstance(listed.value, ast.List):
            return sorted(str(node.value) for node in listed.value.elts if isinstance(node, ast.Constant))
        return sorted(
            name for name, entity in self.definitions.items() if name[0] != "_" and not isinstance(entity, Import)
        )

    def lookup(self, name: str) -> object:
        if name in self.definitions:
            return self.member(name)
        for link in self._star_imports:
            source = self.loader.find(link)
            if source and name in source.definitions and not name.startswith("_"):
                return source.member(name)
        return built_in(name)

    @cached_property
    def _star_imports(self) -> list[str]:
        imports = [node for node in self.statements if isinstance(node, ast.ImportFrom)]
        return [self.imported_name(node) for node in imports[::-1] if node.names[0].name == "*"]

    def decorators(self, node: ast.FunctionDef | ast.ClassDef) -> dict[str, ast.expr]:
        found = {}
        for decorator in node.decorator_list:
            entity = static_entity(decorator.func if isinstance(decorator, ast.Call) else decorator, self)
            known = isinstance(entity, Special) or (isinstance(entity, Function) and entity.module.is_library)
            found[getattr(entity, "name", "") if known else f"@{ast.unparse(decorator)}"] = decorator
        return found


def plain_assignment(statement: ast.stmt) -> tuple[ast.Name | None, ast.expr | None, ast.expr | None]:
    """The name, annotation and value of `name = value` or `name: annotation = value`."""
    match statement:
        case ast.Assign(targets=[ast.Name() as target]):
            return target, None, statement.value
        case ast.AnnAssign(target=ast.Name() as target):
            return target, statement.annotation, statement.value
    return None, None, None


def _top_level(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        test = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        if isinstance(statement, ast.If) and test == "__name__ == '__main__'":
            yield from _top_level(statement.orelse)
        elif isinstance(statement, ast.If) and test in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
            yield from (inner for inner in statement.body if isinstance(inner, ast.Import | ast.ImportFrom))
            yield from _top_level(statement.orelse)
        elif sys.version_info >= (3, 12) and isinstance(statement, ast.TypeAlias):
            yield ast.copy_location(ast.Assign([statement.name], statement.value), statement)
        else:
            yield statement


class Loader:
    """Finds Foray's own modules, the given sources, and the modules in one folder of the user's."""

    def __init__(self, folder: Path | None = None, sources: Mapping[str, Source] = {}) -> None:
        self.folder = folder
        self.sources = sources
        self.modules: dict[str, Module | None] = {}
        self.files_read: list[Path] = []

    def find(self, name: str) -> Module | None:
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
                return Module(name, source, self, is_package=file_name.endswith("__init__.py"))
        if folder and name and (folder / stem).is_dir():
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


def built_in(name: str) -> object:
    if name in BUILT_IN_NUMBERS:
        return BUILT_IN_NUMBERS[name]
    if name in BUILT_IN_SPECIALS:
        return Special(name)
    exception = getattr(builtins, name, None)
    if isinstance(exception, type) and issubclass(exception, BaseException):
        return ExceptionClass(name)
    module = library_loader().require(f"{LIBRARY}.builtins")
    return module.member(name) if name in module.definitions and hasattr(builtins, name) else None


def built_in_type(name: str, *arguments: Type) -> Instance:
    cls = built_in(name)
    assert isinstance(cls, Class)
    return Instance(cls, arguments)
