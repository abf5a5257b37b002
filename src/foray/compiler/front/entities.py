"""What a name can stand for before the program runs."""

from __future__ import annotations

import ast
from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from foray.compiler.errors import Location, Source
from foray.compiler.front.names import bound_names, contained_functions, local_names, own_nodes, shared_names

LIBRARY = "foray.compiler.library"
# The functions of these modules only mark what they decorate.
MARKING_MODULES = (f"{LIBRARY}.intrinsics", f"{LIBRARY}.typed")


class Namespace(Protocol):
    def lookup(self, name: str) -> object:
        """The entity that a name stands for here, or None for a local variable or an unknown name."""


class Home:
    """A module, as the things that it defines see it."""

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.is_library = name.startswith(LIBRARY)
        self.is_own = name.partition(".")[0] == "foray"
        """In Foray's own modules the annotations bind. In a user's they are ignored, as CPython ignores them."""

    def at(self, node: ast.AST) -> Location:
        return Location(self.source, node)

    @abstractmethod
    def lookup(self, name: str) -> object: ...

    @property
    @abstractmethod
    def assigned_attributes(self) -> set[str]:
        """Each name that it has in an `anything.name = ...`."""

    @property
    @abstractmethod
    def deleted_attributes(self) -> set[str]: ...

    @abstractmethod
    def definitions_in(self, function: Function) -> dict[str, object]:
        """What the imports and classes inside a function bind."""


@dataclass(frozen=True)
class Special:
    """A name that the compiler itself gives meaning to, such as `int`, `dataclass` or `Callable`."""

    name: str


@dataclass(frozen=True)
class Choice:
    """`int | str`, of which a program can only ask whether a value is an instance."""

    options: tuple[object, ...]
    name: str


@dataclass(frozen=True)
class Absent:
    """A module, or a part of one, that does not compile. One of the standard library may be imported, but not used."""

    name: str

    def member(self, name: str) -> Absent:
        return self


class Owner:
    """A class, as its methods and attributes see it."""

    def __init__(self, node: ast.ClassDef, module: Home, outer: Namespace, owner: Owner | None = None) -> None:
        self.owner = owner
        self.node = node
        self.module = module
        self.outer = outer
        self.name = node.name

    @cached_property
    def decorators(self) -> dict[str, ast.expr]:
        return markers(self.node, self.outer)

    @property
    def full_name(self) -> str:
        """Its `__qualname__`."""
        return _full_name(self.name, self.owner, self.outer)

    @abstractmethod
    def lookup(self, name: str) -> object: ...


def _full_name(name: str, owner: Owner | None, outer: Namespace) -> str:
    around = f"{owner.full_name}." if owner else f"{outer.full_name}.<locals>." if isinstance(outer, Function) else ""
    return around + name


@dataclass(eq=False)
class Global:
    """A module's variable, a class attribute, or a parameter's default, which is evaluated once as they are."""

    name: str
    module: Home
    statement: ast.AST
    """Where it is first bound."""
    value: ast.expr | None = None
    """What it is bound to, if one plain top-level assignment is all that ever binds it."""
    annotation: ast.expr | None = None
    owner: Owner | None = None
    unconditional: bool = False
    """Whether `statement` is at the top level, so that code below it always finds the variable set."""
    rebound: bool = False
    """Whether a function declares it `global`."""
    function: Function | None = None
    """For a class attribute: the method whose decorators give its value."""
    folded: tuple[object] | None = None
    """What `value` comes to, once that has been worked out."""

    def lookup(self, name: str) -> object:
        found = (self.owner or self.module).lookup(name)
        # In `class Box: size = size`, the second is the module's.
        return self.owner.outer.lookup(name) if found is self and self.owner else found


@dataclass(eq=False)
class Parameter:
    """A parameter of a function, or a field of a record as its constructor sees it."""

    name: str
    node: ast.AST
    annotation: ast.expr | None
    default: Global | None = None
    default_is_factory: bool = False
    positional: bool = True
    named: bool = True
    variadic: bool = False
    """`*name` if it is not `named`, else `**name`."""

    def is_marked(self, mark: str) -> bool:
        """Whether it is annotated with that one of the library's aliases."""
        return isinstance(self.annotation, ast.Name) and self.annotation.id == mark


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    module: Home
    outer: Namespace
    owner: Owner | None = None
    patterns: dict[object, Any] = field(default_factory=dict)
    """Its resolved annotations, for each class that has it as a method."""

    @property
    def name(self) -> str:
        return self.node.name if isinstance(self.node, ast.FunctionDef) else "<lambda>"

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def full_name(self) -> str:
        """Its `__qualname__`."""
        return _full_name(self.name, self.owner, self.outer)

    @property
    def location(self) -> Location:
        return self.module.at(self.node)

    @cached_property
    def definitions(self) -> dict[str, object]:
        return {} if self.module.is_library else self.module.definitions_in(self)

    def lookup(self, name: str) -> object:
        if name in self.definitions:
            return self.definitions[name]
        return None if name in self.locals else (self.module if name in self.globals else self.outer).lookup(name)

    @cached_property
    def decorators(self) -> dict[str, ast.expr]:
        """Those that only mark it, by name. In the library, a class's decorators apply to each of its methods."""
        own = markers(self.node, self.outer) if isinstance(self.node, ast.FunctionDef) else {}
        return {**self.owner.decorators, **own} if self.owner and self.module.is_library else own

    @cached_property
    def wrappers(self) -> list[ast.expr]:
        """The decorators that are called."""
        return [node for node in getattr(self.node, "decorator_list", ()) if node not in self.decorators.values()]

    @cached_property
    def parameters(self) -> list[Parameter]:
        arguments = self.node.args
        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        found = [self._parameter(node, default) for node, default in zip(positional, defaults, strict=True)]
        if arguments.vararg:
            node = arguments.vararg
            found.append(Parameter(node.arg, node, None, positional=False, named=False, variadic=True))
        for node, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            found.append(self._parameter(node, default, positional=False))
        if arguments.kwarg:
            node = arguments.kwarg
            annotation = node.annotation if self.module.is_library else None
            found.append(Parameter(node.arg, node, annotation, positional=False, variadic=True))
        return found

    def _parameter(self, node: ast.arg, code: ast.expr | None, positional: bool = True) -> Parameter:
        stored = Global(node.arg, self.module, self.node, code, node.annotation, self.owner, True) if code else None
        named = node not in self.node.args.posonlyargs
        return Parameter(node.arg, node, node.annotation, stored, positional=positional, named=named)

    @cached_property
    def locals(self) -> set[str]:
        return local_names(self.node)

    @cached_property
    def assigned(self) -> set[str]:
        imports = (node for node in own_nodes(self.statements) if isinstance(node, ast.alias))
        return {*bound_names(self.statements), *(node.asname or node.name for node in imports)}

    @cached_property
    def shared(self) -> set[str]:
        return shared_names(self.node)

    @cached_property
    def globals(self) -> set[str]:
        return {name for node in own_nodes(self.statements) if isinstance(node, ast.Global) for name in node.names}

    @cached_property
    def contained(self) -> set[ast.AST]:
        return contained_functions(self.node)

    @cached_property
    def walrus_targets(self) -> set[str]:
        return {node.target.id for node in own_nodes(self.statements) if isinstance(node, ast.NamedExpr)}

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in own_nodes(self.statements))

    @cached_property
    def statements(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.FunctionDef):
            return self.node.body
        return [ast.copy_location(ast.Return(self.node.body), self.node.body)]


def static_entity(node: ast.expr, names: Namespace) -> object:
    """What a name or a dotted name stands for, if that is known before the program runs. Else None."""
    if isinstance(node, ast.Name):
        return names.lookup(node.id)
    if isinstance(node, ast.Attribute):
        member = getattr(static_entity(node.value, names), "member", None)
        return member(node.attr) if member else None
    return None


def markers(node: ast.FunctionDef | ast.ClassDef, names: Namespace) -> dict[str, ast.expr]:
    """The decorators that the compiler itself gives meaning to, by name."""
    found = {}
    for decorator in node.decorator_list:
        entity = static_entity(decorator.func if isinstance(decorator, ast.Call) else decorator, names)
        if isinstance(entity, Special) or (isinstance(entity, Function) and entity.module.name in MARKING_MODULES):
            found[entity.name] = decorator
        elif isinstance(decorator, ast.Attribute) and decorator.attr in ("setter", "deleter") and entity is None:
            found[decorator.attr] = decorator
    return found
