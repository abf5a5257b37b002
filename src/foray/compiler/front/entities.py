"""What a name at the top of a module can stand for."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from foray.compiler.errors import Location
from foray.compiler.front.names import contained_functions, local_names, own_nodes, shared_names
from foray.compiler.types import Type

if TYPE_CHECKING:
    from foray.compiler.front.classes import Class
    from foray.compiler.front.modules import Module


class Namespace(Protocol):
    def lookup(self, name: str) -> object:
        """The entity that a name stands for here, or None for a local variable or an unknown name."""


@dataclass(frozen=True)
class Special:
    """A name that the compiler itself gives meaning to, such as `dataclass` or `Callable`."""

    name: str


@dataclass(frozen=True)
class ExceptionClass:
    name: str


@dataclass(eq=False)
class Global:
    """A module's variable, a class attribute, or a parameter's default, which is evaluated once as they are."""

    name: str
    module: Module
    statement: ast.AST
    """Where it is first bound."""
    value: ast.expr | None = None
    """What it is bound to, if one plain top-level assignment is all that ever binds it."""
    annotation: ast.expr | None = None
    owner: Class | None = None
    unconditional: bool = False
    """Whether `statement` is at the top level, so that code below it always finds the variable set."""
    rebound: bool = False
    """Whether a function declares it `global`."""
    folded: tuple[object] | None = None
    """What `value` comes to, once that has been worked out."""

    def lookup(self, name: str) -> object:
        return self.owner.lookup(name) if self.owner else self.module.lookup(name)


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
    """`*name` if it is not `named`, else `**name`. Only the library has them."""


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    module: Module
    owner: Class | None = None
    patterns: dict[Class | None, tuple[list[Type], Type]] = field(default_factory=dict)
    """Its resolved annotations, for each class that has it as a method."""

    @property
    def name(self) -> str:
        return self.node.name if isinstance(self.node, ast.FunctionDef) else "<lambda>"

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    @property
    def location(self) -> Location:
        return Location(self.module.source, self.node)

    @cached_property
    def decorators(self) -> dict[str, ast.expr]:
        """Its decorators by name. In the library, a class's decorators apply to each of its methods."""
        own = self.module.decorators(self.node) if isinstance(self.node, ast.FunctionDef) else {}
        return {**self.owner.decorators, **own} if self.owner and self.module.is_library else own

    @cached_property
    def parameters(self) -> list[Parameter]:
        arguments = self.node.args
        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        found = [self._parameter(node, default) for node, default in zip(positional, defaults, strict=True)]
        if arguments.vararg:
            found.append(
                Parameter(arguments.vararg.arg, arguments.vararg, None, positional=False, named=False, variadic=True)
            )
        for node, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            found.append(self._parameter(node, default, positional=False))
        if arguments.kwarg:
            node = arguments.kwarg
            found.append(Parameter(node.arg, node, node.annotation, positional=False, variadic=True))
        return found

    def _parameter(self, node: ast.arg, default: ast.expr | None, positional: bool = True) -> Parameter:
        stored = (
            Global(node.arg, self.module, self.node, default, node.annotation, self.owner, True) if default else None
        )
        return Parameter(
            node.arg, node, node.annotation, stored, positional=positional, named=node not in self.node.args.posonlyargs
        )

    @cached_property
    def locals(self) -> set[str]:
        return local_names(self.node)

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
