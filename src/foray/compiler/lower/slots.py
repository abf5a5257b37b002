"""Where inferred types are kept.

A variable, a field, a parameter, a literal's items and a result each have a slot, whose type starts as NEVER and
only widens. When it changes, every routine that has used it is lowered again.
"""

from __future__ import annotations

from typing import Protocol

from foray.compiler.types import DYNAMIC, NEVER, Type
from foray.compiler.types.joins import join

MAX_TYPE_DEPTH = 7
"""A type that nests deeper is taken to nest without end, as a tree of lists does, and becomes DYNAMIC."""


class Reader(Protocol):
    pass_number: int

    def invalidate(self) -> None: ...


class Watched:
    """Something that the lowering of routines depends on."""

    def __init__(self) -> None:
        self._readers: dict[Reader, int] = {}

    def watch(self, reader: Reader) -> None:
        self._readers[reader] = reader.pass_number

    def changed(self) -> None:
        readers, self._readers = self._readers, {}
        for reader, pass_number in readers.items():
            if reader.pass_number == pass_number:
                reader.invalidate()


class Fact(Watched):
    """Something that is taken to be false until some code shows otherwise."""

    _is_true = False

    def read(self, reader: Reader) -> bool:
        if not self._is_true:
            self.watch(reader)
        return self._is_true

    def establish(self) -> None:
        self._is_true = True
        self.changed()


class Slot(Watched):
    def __init__(self, start: Type = NEVER, *, fixed: bool = False, is_bounded: bool = True) -> None:
        super().__init__()
        self._type = start
        self._merged_into: Slot | None = None
        self._is_bounded = is_bounded
        self.fixed = fixed

    @classmethod
    def declared(cls, pattern: Type) -> Slot:
        """Fixed if the pattern is a type, and else to be inferred."""
        return cls(pattern, fixed=True) if pattern.is_concrete else cls()

    @property
    def root(self) -> Slot:
        return self._merged_into.root if self._merged_into else self

    @property
    def type(self) -> Type:
        return self.root._type

    def read(self, reader: Reader) -> Type:
        root = self.root
        if not root.fixed:
            root.watch(reader)
        return root._type

    def accept(self, kind: Type) -> None:
        """Widen to hold `kind` as well."""
        root = self.root
        if not root.fixed and kind is not root._type:
            root._become(join(root._type, kind))

    def merge(self, other: Slot) -> None:
        """Make the two slots one."""
        mine, theirs = self.root, other.root
        if theirs.fixed:
            mine, theirs = theirs, mine
        if mine is not theirs and not theirs.fixed:
            mine.accept(theirs._type)
            theirs._become(mine._type)
            for reader, pass_number in theirs._readers.items():
                mine._readers[reader] = max(pass_number, mine._readers.get(reader, 0))
            theirs._merged_into = mine

    def _become(self, kind: Type) -> None:
        if kind is not self._type:
            is_endless = self._is_bounded and kind.depth > MAX_TYPE_DEPTH and self._type is not NEVER
            self._type = DYNAMIC if is_endless else kind
            self.changed()
