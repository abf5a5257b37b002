"""Sequences that change."""

from collections.abc import Iterable
from typing import Any, NoReturn, Self, TypeVar

from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    given,
    move_items,
    new_array,
    only_grows,
    same_type,
    type_name,
    unchecked,
)
from foray.compiler.library.printing import listed
from foray.compiler.library.sequences import Items, checked_index, clamped, slice_span
from foray.compiler.library.sorting import sort_list

T = TypeVar("T")
Other = TypeVar("Other")

MIN_CAPACITY = 7
MAX_EXPECTED = 1 << 16


class Storing:
    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("list assignment index out of range")


class Popping:
    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("pop index out of range")


@unchecked
class Growing(Items[T]):
    __hash__ = None

    capacity: int

    def _allocate(self, count: int) -> None:
        self.items = new_array(self.items, count)
        self.capacity = count

    def _reserve(self, count: int) -> None:
        """Make room for that many in all."""
        if count > self.capacity:
            if self.capacity == 0:
                self._allocate(count)
            else:
                self._grow(count)

    def _expect(self, count: int) -> None:
        """Make room in a new list, though not so much that an exception could not have come first."""
        self._allocate(min(count, MAX_EXPECTED))

    @only_grows
    def _grow(self, count: int) -> None:
        if count <= MIN_CAPACITY and self.capacity == 0:
            self._allocate(MIN_CAPACITY)
            return
        old = self.items
        self._allocate(max(count, 2 * self.capacity))
        move_items(self.items, 0, old, 0, self.used)

    def _stored(self, item: T) -> T:
        return item

    def _resize_gap(self, at: int, old_count: int, new_count: int) -> None:
        """Turn `old_count` items at an index into `new_count` that are still to be set."""
        self._reserve(self.used + new_count - old_count)
        move_items(self.items, at + new_count, self.items, at + old_count, self.used - at - old_count)
        self.used += new_count - old_count

    def append(self, item: T, /) -> None:
        used = self.used
        if used == self.capacity:
            self._grow(used + 1)
        self.items[used] = self._stored(item)
        self.used = used + 1

    def extend(self, iterable: Iterable[T], /) -> None:
        if not isinstance(iterable, Items) or isinstance(iterable, str):
            for item in iterable:
                self.append(item)
            return
        count = iterable.used
        self._reserve(self.used + count)
        if same_type(self.items, iterable.items):
            move_items(self.items, self.used, iterable.items, 0, count)
        else:
            for index in range(count):
                self.items[self.used + index] = self._stored(iterable.items[index])
        self.used += count

    def __iadd__(self, iterable: Iterable[T]) -> Self:
        self.extend(iterable)
        return self

    def __imul__(self, times: Any) -> Self:
        repeated = self * times
        self.items, self.used, self.capacity = repeated.items, repeated.used, repeated.capacity
        return self

    def insert(self, index: Any, item: T, /) -> None:
        stored, at = self._stored(item), clamped(as_int(index), self.used, 0, 0)
        self._resize_gap(at, 0, 1)
        self.items[at] = stored

    def pop(self, index: Any = OMITTED, /) -> T:
        if self.used == 0:
            if isinstance(self, List):
                raise IndexError("pop from empty list")
            raise IndexError(f"pop from empty {type_name(self)}")
        if not given(index):
            self.used -= 1
            return self.items[self.used]
        at = checked_index(index, self.used, Popping)
        item = self.items[at]
        self._resize_gap(at, 1, 0)
        return item

    def remove(self, value: Any, /) -> None:
        at = self._find(value, 0, self.used)
        if at < 0:
            if isinstance(self, List):
                raise ValueError("list.remove(x): x not in list")
            raise ValueError("~the value is not there")
        self._resize_gap(at, 1, 0)

    def clear(self) -> None:
        self.used = 0

    def copy(self) -> Self:
        return self._part(0, self.used)

    def reverse(self) -> None:
        for low in range(self.used // 2):
            high = self.used - 1 - low
            self.items[low], self.items[high] = self.items[high], self.items[low]

    def __setitem__(self, index: Any, item: T, /) -> None:
        self.items[self._changed_at(index)] = self._stored(item)

    def __delitem__(self, index: Any) -> None:
        self._resize_gap(self._changed_at(index), 1, 0)

    def _changed_at(self, index: Any) -> int:
        if isinstance(self, List) and isinstance(index, int):
            return checked_index(index, self.used, Storing)
        return checked_index(index, self.used, type(self))

    def _set_slice(self, start: Any, stop: Any, step: Any, iterable: Iterable[T]) -> None:
        new = self._sized(0)
        new.extend(iterable)
        first, stride, count = slice_span(start, stop, step, self.used)
        if stride == 1:
            self._resize_gap(first, count, new.used)
            move_items(self.items, first, new.items, 0, new.used)
            return
        if count != new.used:
            raise ValueError(f"attempt to assign sequence of size {new.used} to extended slice of size {count}")
        for index in range(count):
            self.items[first + index * stride] = new.items[index]

    def _delete_slice(self, start: Any, stop: Any, step: Any) -> None:
        first, stride, count = slice_span(start, stop, step, self.used)
        if stride == 1:
            self._resize_gap(first, count, 0)
        elif count:
            if stride < 0:
                first, stride = first + (count - 1) * stride, -stride
            kept = first
            for index in range(first, self.used):
                if (index - first) % stride or (index - first) // stride >= count:
                    self.items[kept] = self.items[index]
                    kept += 1
            self.used = kept


class List(Growing[T]):
    def __init__(self, iterable: Iterable[T] = OMITTED, /) -> None:
        if given(iterable):
            self.extend(iterable)

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("list index out of range")

    def __add__(self, other: Iterable[Other]) -> "List[T | Other]":
        result = List[T | Other]()
        result._reserve(self.used + len(other))
        result.extend(self)
        result.extend(other)
        return result

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        sort_list(self, key, bool(reverse))

    def __repr__(self) -> str:
        return listed("[", self, "]")


def snapshot(iterable: Iterable[T]) -> List[T]:
    return List[T](iterable)


def converted(kind: type[T], items: Any) -> Any:
    result = List[T]()
    for item in items:
        stored: T = item
        result.append(stored)
    return result


def expect_length(sequence: Any, count: int, is_exact: bool, tells_count: bool) -> None:
    if len(sequence) < count:
        least = "" if is_exact else "at least "
        raise ValueError(f"not enough values to unpack (expected {least}{count}, got {len(sequence)})")
    if is_exact and len(sequence) > count:
        raise ValueError(f"too many values to unpack (expected {count}{f', got {len(sequence)}' * tells_count})")
