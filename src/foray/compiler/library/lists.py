"""Sequences that change."""

from collections.abc import Iterable
from typing import Any, Self, TypeVar

from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    given,
    move_items,
    new_array,
    refuse,
    same_class,
    same_type,
    seldom_called,
    unchecked,
)
from foray.compiler.library.printing import listed
from foray.compiler.library.sequences import Items, checked_index, clamped, slice_span
from foray.compiler.library.sorting import sort_list

T = TypeVar("T")
Other = TypeVar("Other")

MIN_CAPACITY = 4


@unchecked
class Growing(Items[T]):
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

    @seldom_called
    def _grow(self, count: int) -> None:
        old = self.items
        self._allocate(max(count, 2 * self.capacity, MIN_CAPACITY))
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

    def extend(self, iterable: Iterable[T]) -> None:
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
            raise IndexError("pop from an empty list")
        if not given(index):
            self.used -= 1
            return self.items[self.used]
        at = checked_index(index, self.used)
        item = self.items[at]
        self._resize_gap(at, 1, 0)
        return item

    def remove(self, value: Any) -> None:
        self.pop(self.index(value))

    def clear(self) -> None:
        self.used = 0

    def copy(self) -> Self:
        return self._part(0, self.used)

    def reverse(self) -> None:
        for low in range(self.used // 2):
            high = self.used - 1 - low
            self.items[low], self.items[high] = self.items[high], self.items[low]

    def __setitem__(self, index: Any, item: T, /) -> None:
        self.items[checked_index(index, self.used)] = self._stored(item)

    def __delitem__(self, index: Any) -> None:
        self.pop(index)

    def _set_slice(self, start: Any, stop: Any, step: Any, iterable: Iterable[T]) -> None:
        new = self._sized(0)
        new.extend(iterable)
        first, stride, count = slice_span(start, stop, step, self.used)
        if stride == 1:
            self._resize_gap(first, count, new.used)
            move_items(self.items, first, new.items, 0, new.used)
            return
        if count != new.used:
            raise ValueError("a slice with a step must be given as many items as it has")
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

    def __hash__(self) -> int:
        refuse("{} can change, so it cannot be a key; use a tuple", self)


class List(Growing[T]):
    def __init__(self, iterable: Iterable[T] = OMITTED, /) -> None:
        if given(iterable):
            self.extend(iterable)

    def __add__(self, other: Iterable[Other]) -> "List[T | Other]":
        if not same_class(self, other):
            refuse("`+` is not defined between {} and {}; wrap the second in list(...)", self, other)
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


def expect_length(sequence: Any, count: int, is_exact: bool) -> None:
    if len(sequence) < count:
        raise ValueError("not enough values to unpack")
    if is_exact and len(sequence) > count:
        raise ValueError("too many values to unpack")
