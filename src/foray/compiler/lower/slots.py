"""Where inferred types are kept.

A variable, a field, a literal's items and an inferred result each have a slot, whose type starts as NEVER and
widens. When it changes, every routine that has used it is lowered again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from foray.compiler.errors import Refusal
from foray.compiler.joins import join
from foray.compiler.types import NEVER, Maybe, Type, optional

if TYPE_CHECKING:
    from foray.compiler.lower.program import Routine

MAX_TYPE_DEPTH = 16


class Watched:
    """Something that the lowering of routines depends on."""

    def __init__(self) -> None:
        self._readers: dict[Routine, int] = {}

    def watch(self, reader: Routine) -> None:
        self._readers[reader] = reader.pass_number

    def changed(self) -> None:
        readers, self._readers = self._readers, {}
        for reader, pass_number in readers.items():
            if reader.pass_number == pass_number:
                reader.invalidate()


class Slot(Watched):
    def __init__(self, declared: Type | None = None) -> None:
        super().__init__()
        self._type = declared or NEVER
        self._merged_into: Slot | None = None
        self.fixed = declared is not None
        self.rigid = False
        """Whether it has held a container whose item type is not open to change."""

    @property
    def root(self) -> Slot:
        return self._merged_into.root if self._merged_into else self

    @property
    def type(self) -> Type:
        return self.root._type

    def read(self, reader: Routine) -> Type:
        self.root.watch(reader)
        return self.type

    def accept(self, kind: Type) -> None:
        """Widen to hold `kind` as well, if some type holds both."""
        root = self.root
        if not root.fixed:
            root._become(join(root._type, kind) or root._type)

    def demand(self, wanted: Type) -> None:
        """Become `wanted`, because a container that lives here is used as one of that type. None may stay."""
        self.demand_exactly(optional(wanted) if isinstance(self.type, Maybe) else wanted)

    def demand_exactly(self, wanted: Type) -> None:
        root = self.root
        joined = None if root.fixed else join(root._type, wanted)
        if joined is not None:
            root.fixed = joined != wanted and NEVER not in wanted.walk()
            root._become(wanted if root.fixed else joined)

    def merge(self, other: Slot) -> bool:
        """Make the two slots one. False if no type holds both."""
        mine, theirs = self.root, other.root
        if mine is theirs:
            return True
        joined = join(mine._type, theirs._type)
        if joined is None:
            return False
        mine._become(joined)
        theirs._become(joined)
        for reader, pass_number in theirs._readers.items():
            mine._readers[reader] = max(pass_number, mine._readers.get(reader, 0))
        mine.rigid |= theirs.rigid
        theirs._merged_into = mine
        return True

    def _become(self, kind: Type) -> None:
        if kind != self._type:
            if kind.depth > MAX_TYPE_DEPTH:
                raise Refusal("this nests a value inside its own type without end; use a dataclass")
            self._type = kind
            self.changed()
