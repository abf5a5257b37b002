"""The hash table under dicts. Entries lie in the order they were added, and slots point at them."""

from typing import Any, Generic, NoReturn, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.hashing import SPREAD, expect_key, hash_of
from foray.compiler.library.intrinsics import (
    Array,
    CodePoint,
    blank,
    halt,
    is_caught,
    leading_zeros,
    move_items,
    new_array,
    seldom_called,
    unchecked,
    unsigned_shift_right,
    zero_items,
)

K = TypeVar("K")
V = TypeVar("V")

REMOVED = 0
MISSING = -1
MIN_CAPACITY = 8
CHANGE = 1 << 16


@unchecked
def code_of(key: Any) -> int:
    """A hash whose high bits pick a slot. It is never REMOVED."""
    if isinstance(key, list | dict | set):
        expect_key(key, "dict key")
    return hash_of(key) * SPREAD | 1


@unchecked
class Table(Generic[K, V]):
    entries: Array[tuple[int, K, V]]
    used: int
    size: int
    """The entries that are not removed."""
    capacity: int
    slots: Array[CodePoint]
    """Twice as many as the capacity. Each is 0, or one more than an entry's index."""
    room: int
    """How many more entries can be added before the table is rebuilt."""
    shift: int
    version: int
    """It changes with the keys. Its low 16 bits change as the size does."""

    def __len__(self) -> int:
        return self.size

    def __contains__(self, key: Any) -> bool:
        return self._locate(key, code_of(key)) != MISSING

    def _locate(self, key: Any, code: int) -> int:
        if self.size == 0:
            return MISSING
        slot = unsigned_shift_right(code, self.shift)
        while index := self.slots[slot]:
            entry = self.entries[index - 1]
            if entry[0] == code and is_same_item(entry[1], key):
                return index - 1
            slot = (slot + 1) & (2 * self.capacity - 1)
        return MISSING

    def _add_new(self, code: int, key: K, value: V) -> None:
        if self.room == 0:
            self._rebuild()
        self._place((code, key, value))
        self.size += 1
        self.version += CHANGE + 1

    def _place(self, entry: tuple[int, K, V]) -> None:
        slot = unsigned_shift_right(entry[0], self.shift)
        while self.slots[slot]:
            slot = (slot + 1) & (2 * self.capacity - 1)
        self.entries[self.used] = entry
        self.used += 1
        self.slots[slot] = self.used
        self.room -= 1

    @seldom_called
    def _rebuild(self) -> None:
        old, count = self.entries, self.used
        capacity = MIN_CAPACITY
        while capacity < 2 * self.size:
            capacity *= 2
        entries, self.slots = new_array(old, capacity), new_array(self.slots, 2 * capacity)
        zero_items(self.slots, 2 * capacity)
        self.entries, self.used, self.capacity, self.room = entries, 0, capacity, capacity
        self.shift = leading_zeros(capacity)
        for index in range(count):
            if old[index][0] != REMOVED:
                self._place(old[index])

    def _remove_at(self, index: int) -> None:
        _, key, value = self.entries[index]
        self.entries[index] = (REMOVED, key, value)
        self.size -= 1
        self.version += CHANGE - 1

    def _empty(self) -> None:
        self.version += (CHANGE - 1) * self.size
        self.used = self.size = self.capacity = self.room = 0

    def _copied(self) -> Self:
        result = blank(self)
        if self.size:
            result.entries, result.slots = (
                new_array(self.entries, self.capacity),
                new_array(self.slots, 2 * self.capacity),
            )
            # Slots may point past `used`, at entries that were popped.
            move_items(result.entries, 0, self.entries, 0, self.capacity - self.room)
            move_items(result.slots, 0, self.slots, 0, 2 * self.capacity)
            result.used, result.size, result.capacity = self.used, self.size, self.capacity
            result.room, result.shift = self.room, self.shift
        return result

    def _start(self) -> tuple[int, int]:
        return 0, self.version

    def _next_entry(self, cursor: tuple[int, int]) -> int:
        index, version = cursor
        if version != self.version:
            self._fail_as_changed(version)
        while index < self.used:
            if self.entries[index][0] != REMOVED:
                return index
            index += 1
        return MISSING

    def _fail_as_changed(self, version: int) -> NoReturn:
        if is_caught(RuntimeError) and (version - self.version) % CHANGE == 0:
            halt(RuntimeError, "the keys of a dict changed during iteration")
        raise RuntimeError("dictionary changed size during iteration")

    def _step(self, cursor: tuple[int, int]) -> tuple[tuple[int, int], K] | None:
        index = self._next_entry(cursor)
        return None if index == MISSING else ((index + 1, cursor[1]), self.entries[index][1])
