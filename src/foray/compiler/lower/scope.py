"""Scopes, which last from pass to pass, and what is known at one point of one pass."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from foray.compiler.front.entities import Function, Global, Namespace
from foray.compiler.front.modules import Module
from foray.compiler.front.names import Comprehension, local_names, shared_names
from foray.compiler.lower.slots import Slot, Watched
from foray.compiler.types import Type


class Scope:
    """The variables of a function, a comprehension or an inlined call. A module's top level has none."""

    def __init__(self, module: Module, names: Namespace, parent: Scope | None = None) -> None:
        self.module = module
        self.names = names
        self.parent = parent
        self.function: Function | None = parent.function if parent else None
        self.bindings: dict[str, Type] = dict(parent.bindings) if parent else {}
        self.locals: set[str] = set()
        self.shared: dict[str, Slot] = {}
        """The locals that live in the scope's frame."""
        self.declared: dict[str, Slot] = {}
        self.checked: set[str] = set()
        """The locals that may be read before they are bound."""
        self.escapes = False
        """Whether the frame may outlive the call, and so belongs on the heap."""
        self.layout = Watched()
        self._slots: dict[Hashable, Slot] = {}
        self._children: dict[Hashable, Scope] = {}

    @classmethod
    def of_function(cls, function: Function, bindings: dict[str, Type], parent: Scope | None) -> Scope:
        scope = cls(function.module, function.module, parent)
        scope.function = function
        scope.bindings |= bindings
        scope.locals = function.locals
        scope.shared = {name: Slot() for name in sorted(function.shared)}
        return scope

    def of_comprehension(self, node: Comprehension) -> Scope:
        if node not in self._children:
            child = self._children[node] = Scope(self.module, self.names, self)
            child.locals = local_names(node)
            child.shared = {name: Slot() for name in sorted(shared_names(node))}
        return self._children[node]

    def of_inlined(self, key: Hashable, function: Function, bindings: dict[str, Type]) -> Scope:
        if key not in self._children:
            self._children[key] = Scope.of_function(function, bindings, None)
        return self._children[key]

    def of_initial_value(self, variable: Global) -> Scope:
        """Where a default or a class attribute is evaluated."""
        return self._children.setdefault(variable, Scope(variable.module, variable))

    def slot(self, key: Hashable) -> Slot:
        if key not in self._slots:
            self._slots[key] = Slot()
        return self._slots[key]

    def owner_of(self, name: str) -> Scope | None:
        """The scope that has `name` as a local, or None for a global."""
        if name in self.locals:
            return self
        if self.function and name in self.function.globals:
            return None
        return self.parent.owner_of(name) if self.parent else None

    def lookup(self, name: str) -> object:
        return None if self.owner_of(name) else self.names.lookup(name)

    def with_frames(self) -> list[Scope]:
        """This scope and those around it that have a frame."""
        outer = self.parent.with_frames() if self.parent else []
        return [*outer, self] if self.shared else outer

    def let_escape(self) -> None:
        for scope in self.with_frames():
            if not scope.escapes:
                scope.escapes = True
                scope.layout.changed()


@dataclass(eq=False)
class Binding:
    """One place that binds a local. Bindings that reach the same read share a slot; others need not agree."""

    slot: Slot | None
    """None stands for the start of the scope, where the local is unbound."""
    loops_back: list[Binding] = field(default_factory=list)
    """For the top of a loop: the bindings that come round to it."""
    is_read: bool = False


UNBOUND = Binding(None)

Path = tuple[Scope | None, tuple[str, ...]]
"""A variable, by its scope or None for a global, and its name followed by any attributes."""


@dataclass(frozen=True)
class Flow:
    """What holds on every way to a point in the code."""

    reaching: dict[tuple[Scope, str], tuple[Binding, ...]] = field(default_factory=dict)
    not_none: frozenset[Path] = frozenset()

    def merge(self, other: Flow | None) -> Flow:
        if other is None or other is self:
            return self
        reaching = self.reaching
        if other.reaching is not reaching:
            reaching = {
                key: tuple(dict.fromkeys(reaching.get(key, (UNBOUND,)) + other.reaching.get(key, (UNBOUND,))))
                for key in reaching | other.reaching
            }
        return Flow(reaching, self.not_none & other.not_none)

    def knowing(self, path: Path | None) -> Flow:
        return Flow(self.reaching, self.not_none | {path}) if path else self

    def forgetting(self, scope: Scope | None, name: str) -> Flow:
        """After a variable is assigned."""
        return Flow(self.reaching, frozenset(path for path in self.not_none if (path[0], path[1][0]) != (scope, name)))

    def forgetting_attribute(self, name: str) -> Flow:
        return Flow(self.reaching, frozenset(path for path in self.not_none if name not in path[1][1:]))

    def forgetting_shared(self) -> Flow:
        """After other code has run, which may have changed any field, global or variable in a frame."""
        private = (path for path in self.not_none if path[0] and len(path[1]) == 1 and path[1][0] not in path[0].shared)
        return Flow(self.reaching, frozenset(private))


@dataclass(eq=False)
class Label:
    """A place that forward jumps lead to."""

    name: str
    flow: Flow | None = None
