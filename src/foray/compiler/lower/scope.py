"""Scopes, which last from pass to pass, and what is known at one point of one pass."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from foray.compiler import ir
from foray.compiler.front.entities import Function, Global, Home, Namespace
from foray.compiler.front.names import Comprehension, local_names, shared_names
from foray.compiler.lower.slots import Fact, Slot
from foray.compiler.types import Type


class Scope:
    """The variables of a function, a comprehension or an inlined call. A module's top level has none."""

    def __init__(self, scopes: list[Scope], module: Home, names: Namespace, parent: Scope | None = None) -> None:
        self.number = len(scopes)
        """Its place among all the program's scopes, by which a type refers to it."""
        scopes.append(self)
        self._scopes = scopes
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
        self.kept: set[Hashable] = set()
        """The expressions whose iterators must be objects, because they are stored or passed on."""
        self.escapes = Fact()
        """Whether the frame may outlive the call, and so belongs on the heap."""
        self._slots: dict[Hashable, Slot] = {}
        self._children: dict[Hashable, Scope] = {}

    @classmethod
    def of_function(
        cls, scopes: list[Scope], function: Function, bindings: dict[str, Type], parent: Scope | None
    ) -> Scope:
        scope = cls(scopes, function.module, function, parent)
        scope.function = function
        scope.bindings |= bindings
        scope.locals = function.locals
        scope.shared = {name: Slot() for name in sorted(function.shared)}
        return scope

    @property
    def inner_names(self) -> Namespace:
        """What a function or a comprehension in here sees, which leaves out the names of a class body."""
        return self.names.owner.outer if isinstance(self.names, Global) and self.names.owner else self.names

    def of_comprehension(self, node: Comprehension) -> Scope:
        if node not in self._children:
            child = self._children[node] = Scope(self._scopes, self.module, self.inner_names, self)
            child.locals = local_names(node)
            child.shared = {name: Slot() for name in sorted(shared_names(node))}
        return self._children[node]

    def of_inlined(self, key: Hashable, function: Function, bindings: dict[str, Type]) -> Scope:
        if key not in self._children:
            self._children[key] = Scope.of_function(self._scopes, function, bindings, None)
        return self._children[key]

    def of_initial_value(self, variable: Global) -> Scope:
        """Where a default or a class attribute is evaluated."""
        if variable not in self._children:
            is_local = variable.owner is not None and variable.owner.outer is self.function
            self._children[variable] = Scope(self._scopes, variable.module, variable, self if is_local else None)
        return self._children[variable]

    def slot(self, key: Hashable) -> Slot:
        if key not in self._slots:
            self._slots[key] = Slot()
        return self._slots[key]

    def owner_of(self, name: str) -> Scope | None:
        """The scope that has `name` as a local, or None for a global."""
        if name in self.locals:
            return self
        if self.function is self.names and (name in self.function.globals or name in self.function.definitions):
            return None
        if isinstance(self.names, Global) and self.names.owner and self.names.lookup(name) is not None:
            return None
        return self.parent.owner_of(name) if self.parent else None

    def lookup(self, name: str) -> object:
        return None if self.owner_of(name) else self.names.lookup(name)

    def with_frames(self) -> list[Scope]:
        """This scope and those around it that have a frame."""
        outer = self.parent.with_frames() if self.parent else []
        return [*outer, self] if self.shared else outer

    def let_escape(self) -> None:
        self.escapes.establish()
        if self.parent:
            self.parent.let_escape()


@dataclass(eq=False)
class Binding:
    """One place that binds a local. Bindings that reach the same read share a slot; others need not agree."""

    slot: Slot | None
    """None stands for the start of the scope, where the local is unbound."""
    loops_back: list[Binding] = field(default_factory=list)
    """For the top of a loop: the bindings that come round to it."""
    is_read: bool = False


UNBOUND = Binding(None)

Local = tuple[Scope, str]


@dataclass(slots=True)
class Flow:
    """What holds on every way to a point in the code."""

    reaching: dict[Local, tuple[Binding, ...]] = field(default_factory=dict)
    narrowed: dict[Local, frozenset[str]] = field(default_factory=dict)
    """The families of type that a local can have here. Only this code can change a local, so no call spoils it."""

    def merge(self, other: Flow | None) -> Flow:
        if other is None or other is self:
            return self
        reaching = self.reaching
        if other.reaching is not reaching:
            reaching = dict(reaching)
            for key in self.reaching | other.reaching:
                mine, theirs = reaching.get(key, (UNBOUND,)), other.reaching.get(key, (UNBOUND,))
                if mine is not theirs:
                    reaching[key] = tuple(dict.fromkeys(mine + theirs))
        both = {key: known | other.narrowed[key] for key, known in self.narrowed.items() if key in other.narrowed}
        return Flow(reaching, both)

    def knowing(self, local: Local | None, families: frozenset[str]) -> Flow:
        return Flow(self.reaching, self.narrowed | {local: families}) if local else self

    def bound(self, local: Local, bindings: tuple[Binding, ...]) -> Flow:
        narrowed = self.narrowed and {key: known for key, known in self.narrowed.items() if key != local}
        return Flow(self.reaching | {local: bindings}, narrowed)


class Label(ir.Label):
    flow: Flow | None = None
    """What holds on the jumps to it that have been made so far."""
