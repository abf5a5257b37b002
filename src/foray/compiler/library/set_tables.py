"""The hash table under sets. It probes, grows and is copied as CPython's does, so its items lie in the same order.

That holds for the types of set whose order the program can see. The others get quicker hashes and simpler steps.
"""

from collections.abc import Iterable
from typing import Any, Generic, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.exact_hashing import exact_hash, expect_no_address_used, note_address_used
from foray.compiler.library.hashing import SPREAD, expect_key, hash_of
from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    by_value,
    can_tie,
    from_fields,
    given,
    halt,
    hashes_by_address,
    inline,
    is_noted,
    leading_zeros,
    move_items,
    new_array,
    note,
    refuse,
    same_object,
    same_type,
    seldom_called,
    unchecked,
    unsigned_shift_right,
    zero_items,
)

T = TypeVar("T")

# A slot's code is one of these, or LIVE plus the 32 bits of a hash.
EMPTY = 0
DUMMY = 1
LIVE = 2**32
MIN_SLOTS = 8
RUN = 9
"""How many neighbouring slots are tried before a jump."""
SEEN = "the order of such a set is seen"


@unchecked
def _most(slots: int) -> int:
    """How many of them may be live or dummies."""
    return (3 * slots - 4) // 5


@unchecked
class SetTable(Generic[T]):
    entries: Array[tuple[int, T]]
    used: int
    """The number of slots. It is 0 for a table of MIN_SLOTS that has not been needed yet."""
    size: int
    room: int
    """How many more empty slots may be taken, before the one that makes the table grow."""
    is_in_doubt: bool
    """Whether CPython's order may be another."""

    def __len__(self) -> int:
        return self.size

    def __contains__(self, item: Any) -> bool:
        if isinstance(item, set):
            return frozenset(item) in self
        code = self._code(item)
        return self.size != 0 and self.entries[self._probe(item, code)][0] != EMPTY

    def _code(self, item: Any) -> int:
        if isinstance(item, list | dict | set):
            expect_key(item, "set element")
        if is_noted(self, SEEN):
            return exact_hash(item) & LIVE - 1 | LIVE
        return unsigned_shift_right(hash_of(item) * SPREAD, 32) | LIVE

    def _probe(self, item: Any, code: int, dummies: Any = None) -> int:
        """The slot of the item, or the empty one that ends its search. With `dummies`, the last dummy on the way."""
        entries, mask, dummy = self.entries, self.used - 1, -1
        slot = first = code & mask
        perturbation = code - LIVE
        while (found := entries[slot][0]) != EMPTY:
            if given(item) and found == code and is_same_item(entries[slot][1], item):
                return slot
            if dummies is not None and found == DUMMY:
                dummy = slot
            slot += 1
            if not is_noted(self, SEEN):
                slot &= mask
            elif slot > first + RUN or first + RUN > mask:
                perturbation >>= 5
                slot = first = (5 * first + 1 + perturbation) & mask
        return slot if dummy < 0 else dummy

    def _add(self, item: T) -> None:
        code = self._code(item)
        if self.used == 0:
            self._resize(0 if is_noted(self, SEEN) else MIN_SLOTS)
        slot = self._probe(item, code, True if is_noted(self, SEEN) else None)
        found = self.entries[slot][0]
        if found < LIVE:
            self.entries[slot] = (code, item)
            self.size += 1
            if not is_noted(self, SEEN) or found == EMPTY:
                self.room -= 1
                if self.room < 0:
                    self._regrow()

    def _discard(self, item: Any) -> bool:
        if isinstance(item, set):
            return self._discard(frozenset(item))
        code = self._code(item)
        if self.size == 0 or self.entries[slot := self._probe(item, code)][0] == EMPTY:
            return False
        self._remove_at(slot)
        return True

    def _remove_at(self, slot: int) -> None:
        self.entries[slot] = (DUMMY, self.entries[slot][1])
        self.size -= 1

    def _regrow(self) -> None:
        self._resize(self.size * (2 if self.size > 50_000 else 4))

    @seldom_called
    def _resize(self, above: int) -> None:
        old, count = self.entries, self.used
        slots = max(MIN_SLOTS, 1 << 64 - leading_zeros(above))
        self.entries, self.used, self.room = new_array(old, slots), slots, _most(slots) - self.size
        zero_items(self.entries, slots)
        for index in range(count):
            if old[index][0] >= LIVE:
                self.entries[self._probe(OMITTED, old[index][0])] = old[index]

    def _dummies(self) -> int:
        return _most(self.used) - self.room - self.size if self.used else 0

    def _add_all(self, items: Iterable[T]) -> None:
        if isinstance(items, SetTable):
            self._merge(items)
            return
        if is_noted(self, SEEN) and isinstance(items, dict) and type(items) is dict:
            self._make_room(len(items))
        for item in items:
            self._add(item)

    def _make_room(self, count: int) -> None:
        if count > (self.room if self.used else _most(MIN_SLOTS)):
            self._resize(2 * (self.size + count))

    def _merge(self, other: Any, keeps_slots: bool = False) -> None:
        if other.size == 0 or same_object(self, other):
            return
        items, is_like = self._taken_from(other), self.size == 0 and same_type(self.entries, other.entries)
        if is_noted(self, SEEN):
            self._make_room(other.size)
            is_clean = self.size == self._dummies() == other._dummies() == 0
            is_like = keeps_slots or (is_clean and max(self.used, MIN_SLOTS) == other.used)
        if not is_like:
            for item in items:
                self._add(item)
            return
        self.entries, self.used = new_array(self.entries, other.used), other.used
        self.size, self.room = other.size, other.room
        if same_type(self.entries, other.entries):
            move_items(self.entries, 0, other.entries, 0, other.used)
        elif is_noted(self, SEEN):
            zero_items(self.entries, self.used)
            for slot in range(other.used):
                if other.entries[slot][0] != EMPTY:
                    self.entries[slot] = other.entries[slot]

    def _empty(self) -> None:
        self.used = self.size = 0

    def _taken_from(self, other: Any) -> Any:
        """The items of something whose order may show through this set's."""
        if not isinstance(other, SetTable):
            return other
        if is_noted(self, SEEN):
            note(other, SEEN)
            self.is_in_doubt |= other.is_in_doubt
        return other._unseen()

    def _unseen(self) -> "Unseen[T, Self]":
        return from_fields(Unseen[T, Self], self)

    def _start(self) -> tuple[int, int]:
        self._see_order()
        return 0, self.size

    def _see_order(self) -> None:
        if hashes_by_address(self):
            refuse("the order of {} depends on addresses; use a list or a dict, or give the class a `__hash__`", self)
        note(self, SEEN)
        expect_no_address_used()
        if self.is_in_doubt:
            halt(NotImplementedError, "the order of this set of words depends on CPython's own names; write set([...])")

    def _step(self, cursor: tuple[int, int]) -> tuple[tuple[int, int], T] | None:
        slot, size = cursor
        if size != self.size:
            raise RuntimeError("Set changed size during iteration")
        while slot < self.used:
            if self.entries[slot][0] >= LIVE:
                return (slot + 1, size), self.entries[slot][1]
            slot += 1
        return None


Source = TypeVar("Source")


@by_value
class Unseen(Generic[T, Source]):
    """A set's items, for code whose outcome does not depend on their order."""

    source: Source

    def _start(self: Any) -> tuple[int, int]:
        return 0, self.source.size

    def _step(self, cursor: tuple[int, int]) -> tuple[tuple[int, int], T] | None:
        return self.source._step(cursor)


@inline
def in_any_order(items: Any, for_set: Any = None) -> Any:
    """What to loop over for `any`, `sorted` and the like, which may be given a set whose order depends on addresses."""
    if not isinstance(items, SetTable):
        return items
    note(items, SEEN)
    if for_set is not None and (hashes_by_address(items) or items.is_in_doubt) and items.size > 1:
        note_address_used()
    return items._unseen()


@inline
def for_ranking(items: Any, key: Any) -> Any:
    """Where two items may tie, `sorted`, `min` and `max` show which came first."""
    if isinstance(items, SetTable) and key is None and not can_tie(items.entries):
        return in_any_order(items)
    return items
