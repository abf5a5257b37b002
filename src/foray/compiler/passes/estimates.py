"""An estimate covers every value that a register or a field can have. It is one of these:

None           No value, so far.
ANYTHING       Any value of its type.
a Span         An int, a bool or the index of an enum's member.
a frozenset    A reference, to one of the Things that have these numbers.
a dict         The parts of a tuple or of an object in place, or the options that a union may hold.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from foray.compiler import types
from foray.compiler.ir import Unit
from foray.compiler.passes import spans
from foray.compiler.passes.spans import Span
from foray.compiler.types import BOOL, INT, Instance, Tuple, Type

Estimate = Any

ANYTHING = "anything"
MAX_PARTS = 8
"""The items of a longer tuple share one estimate, if they share a type."""
PATIENCE = 3


@dataclass(eq=False, slots=True)
class Cell:
    """An estimate that only grows, and whoever has to hear of that."""

    value: Estimate = None
    patience: int = PATIENCE
    """How many more times it may grow before its spans are widened."""
    readers: dict[Any, None] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Thing:
    """All the objects, or arrays, that are made at one place."""

    cells: dict[str | None, Cell] = field(default_factory=dict)
    has_escaped: bool = False
    """Whether code that is not followed can reach it, and so put anything in it."""


class Estimates:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._zeros: dict[Type, Estimate] = {}
        self.things: list[Thing] = []
        self.stale: dict[Any, None] = {}
        """The readers of the cells that have grown."""

    def joined(self, old: Estimate, new: Estimate, widens: bool = False) -> Estimate:
        """It gives `old` itself if that covers `new`."""
        if new is None or new is old:
            return old
        if old is None:
            return new
        form = type(old)
        if form is not type(new):
            self.escape(old)
            self.escape(new)
            return ANYTHING
        if form is tuple:
            both = min(old[0], new[0]), max(old[1], new[1])
            return old if both == old else spans.widened(old, both) if widens else both
        if form is frozenset:
            return old if new <= old else old | new
        parts = {key: self.joined(old.get(key), part, widens) for key, part in new.items()}
        return old if all(key in old and part is old[key] for key, part in parts.items()) else old | parts

    def add(self, cell: Cell, value: Estimate) -> bool:
        """Whether the cell has grown."""
        old = cell.value
        if value is old or value == old or (value := self.joined(old, value, cell.patience <= 0)) is old:
            return False
        # Joining may have made the cell's own thing escape.
        cell.value = value if cell.value is old else self.joined(cell.value, value)
        cell.patience -= 1
        self.stale |= cell.readers
        return True

    def escape(self, value: Estimate) -> None:
        if type(value) is dict:
            for part in value.values():
                self.escape(part)
        elif type(value) is frozenset:
            for thing in (self.things[number] for number in sorted(value)):
                if not thing.has_escaped:
                    thing.has_escaped = True
                    for cell in list(thing.cells.values()):
                        self.add(cell, ANYTHING)

    def cell(self, thing: Thing, name: str | None) -> Cell:
        if name not in thing.cells:
            thing.cells[name] = Cell(ANYTHING if thing.has_escaped else None)
        return thing.cells[name]

    def zero(self, kind: Type) -> Estimate:
        if kind not in self._zeros:
            self._zeros[kind] = ANYTHING
            self._zeros[kind] = self._zero(types.stored_as(kind))
        return self._zeros[kind]

    def _zero(self, kind: Type) -> Estimate:
        if kind is INT or kind is BOOL or types.is_enum(kind):
            return 0, 0
        if types.is_reference(kind):
            return frozenset()
        if types.is_union(kind):
            return {option: self.zero(option) for option in self._unit.options_of(kind)[:1]}
        if isinstance(kind, Tuple):
            return {key_of(kind, index): self.zero(item) for index, item in enumerate(kind.items)}
        if isinstance(kind, Instance):
            return {name: self.zero(part) for name, part in self._unit.fields_of(kind).items()}
        return ANYTHING

    def packed(self, kind: Type, parts: list[Estimate]) -> Estimate:
        kind = types.stored_as(kind)
        if not isinstance(kind, Tuple):
            return self.zero(kind) | dict(zip(self._unit.fields_of(kind), parts, strict=False)) if parts else ANYTHING
        found: dict[Hashable, Estimate] = {}
        for index, part in enumerate(parts):
            found[key_of(kind, index)] = self.joined(found.get(key_of(kind, index)), part)
        return found

    def constant(self, kind: Type, value: Any) -> Estimate:
        if isinstance(value, tuple):
            return self.packed(kind, list(map(self.constant, types.stored_as(kind).parts(), value)))
        if kind is INT or kind is BOOL:
            return spans.span(int(value), int(value))
        return (value.index, value.index) if types.is_enum(kind) else ANYTHING


def key_of(kind: Type, part: Hashable) -> Hashable:
    kind = types.stored_as(kind)
    return 0 if isinstance(kind, Tuple) and len(kind.items) > MAX_PARTS and kind.is_uniform else part


def span_of(value: Estimate, kind: Type) -> Span:
    return value if type(value) is tuple else spans.MAYBE if kind is BOOL else spans.FULL
