"""What lists, tuples, strings and bytes share: items that lie in one array."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.exact_hashing import Hashable
from foray.compiler.library.hashing import hash_of, mixed
from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    as_int,
    blank,
    by_value,
    fill_items,
    given,
    has_method,
    inline,
    is_below,
    is_fixed_tuple,
    move_items,
    new_array,
    same_class,
    same_type,
    type_name,
    unchecked,
)
from foray.compiler.library.printing import listed

T = TypeVar("T")

MAX_LENGTH = 1 << 31


@unchecked
def checked_index(index: Any, size: int, kind: Any) -> int:
    """`kind` is the class whose `_miss` raises the IndexError."""
    if not isinstance(index, int) and not has_method(index, "__index__"):
        if kind is list or kind is tuple:
            raise TypeError(f"{kind.__name__} indices must be integers or slices, not {type_name(index)}")
        if kind is str:
            raise TypeError(f"string indices must be integers, not '{type_name(index)}'")
        raise TypeError("~an index must be an int")
    position = as_int(index)
    if not is_below(position, size):
        if not is_below(~position, size):
            kind._miss()
        position += size
    return position


@inline
def slice_index(bound: Any) -> int:
    if not isinstance(bound, int) and not has_method(bound, "__index__"):
        raise TypeError("slice indices must be integers or None or have an __index__ method")
    return as_int(bound)


@unchecked
def clamped(bound: Any, size: int, lowest: int, absent: int) -> int:
    """One end of a slice, from `lowest` (0, or -1 going backwards) to `size + lowest`."""
    if bound is None:
        return absent
    position = slice_index(bound)
    return max(position + size, lowest) if position < 0 else min(position, size + lowest)


@unchecked
def slice_bounds(start: Any, stop: Any, step: Any, size: int) -> tuple[int, int, int]:
    """The arguments of the range of indices that a slice takes."""
    stride = 1 if step is None else slice_index(step)
    if stride == 0:
        raise ValueError("slice step cannot be zero")
    if stride > 0:
        return clamped(start, size, 0, 0), clamped(stop, size, 0, size), stride
    return clamped(start, size, -1, size - 1), clamped(stop, size, -1, -1), stride


@unchecked
def slice_span(start: Any, stop: Any, step: Any, size: int) -> tuple[int, int, int]:
    """The first index, the stride and the count of a slice."""
    first, end, stride = slice_bounds(start, stop, step, size)
    if stride > 0:
        return first, stride, (end - first - 1) // stride + 1 if first < end else 0
    return first, stride, (end - first + 1) // stride + 1 if end < first else 0


@unchecked
class Items(Generic[T], Hashable):
    items: Array[T]
    used: int

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("index out of range")

    def _sized(self, count: int) -> Self:
        """Another of this type, with that many items still to be set."""
        result = blank(self)
        result.used = count
        result._allocate(count)
        return result

    def _allocate(self, count: int) -> None:
        self.items = new_array(self.items, count)

    def _part(self, first: int, count: int) -> Self:
        result = self._sized(count)
        move_items(result.items, 0, self.items, first, count)
        return result

    def _joined(self, other: Any) -> Self:
        result = self._sized(self.used + other.used)
        move_items(result.items, 0, self.items, 0, self.used)
        move_items(result.items, self.used, other.items, 0, other.used)
        return result

    def __len__(self) -> int:
        return self.used

    def __getitem__(self, index: Any) -> T:
        return self.items[checked_index(index, self.used, type(self))]

    def _get_slice(self, start: Any, stop: Any, step: Any) -> Self:
        first, stride, count = slice_span(start, stop, step, self.used)
        if stride == 1:
            return self._part(first, count)
        result = self._sized(count)
        for index in range(count):
            result.items[index] = self.items[first + index * stride]
        return result

    def _step(self, index: int) -> tuple[int, T] | None:
        return (index + 1, self.items[index]) if index < self.used else None

    def _find(self, item: Any, start: int, end: int) -> int:
        while start < end and start < self.used:
            if is_same_item(self.items[start], item):
                return start
            start += 1
        return -1

    def __contains__(self, item: Any) -> bool:
        return self._find(item, 0, self.used) >= 0

    def index(self, value: Any, start: Any = None, stop: Any = None, /) -> int:
        found = self._find(value, clamped(start, self.used, 0, 0), clamped(stop, self.used, 0, self.used))
        if found < 0:
            raise ValueError(f"{type_name(self)}.index(x): x not in {type_name(self)}")
        return found

    def count(self, value: Any, /) -> int:
        return sum(is_same_item(self.items[index], value) for index in range(self.used))

    def __mul__(self, times: Any) -> Self:
        count = max(as_int(times), 0) if self.used else 0
        result = self._sized(self.used * min(count, MAX_LENGTH))
        if self.used == 1:
            fill_items(result.items, count, self.items)
        else:
            for index in range(count):
                move_items(result.items, index * self.used, self.items, 0, self.used)
        return result

    def __rmul__(self, times: Any) -> Self:
        return self * times

    def _first_difference(self, other: Any) -> int:
        """The first index where the two differ, or -1 if one is the start of the other."""
        index = 0
        while index < self.used and index < other.used:
            if not is_same_item(self.items[index], other.items[index]):
                return index
            index += 1
        return -1

    def __eq__(self, other: Any) -> bool:
        return same_class(self, other) and self.used == other.used and self._first_difference(other) < 0

    def __lt__(self, other: Any) -> bool:
        index = self._first_difference(other)
        return bool(self.used < other.used if index < 0 else self.items[index] < other.items[index])

    def __le__(self, other: Any) -> bool:
        index = self._first_difference(other)
        return bool(self.used <= other.used if index < 0 else self.items[index] <= other.items[index])

    def _quick_hash(self) -> int:
        total = 0
        for index in range(self.used):
            total = mixed(total, hash_of(self.items[index]))
        return total


@by_value
@dataclass
class Backwards(Generic[T]):
    """`reversed` of anything that has a length and can be indexed."""

    source: T

    def _start(self: Any) -> int:
        return len(self.source)

    @unchecked
    def _step(self: Any, after: int) -> Any:
        return (after - 1, self.source[after - 1]) if 0 < after <= len(self.source) else None


@unchecked
class VarTuple(Items[T]):
    """`tuple[T, ...]`."""

    def __init__(self, iterable: Iterable[T] = OMITTED, /) -> None:
        if not given(iterable):
            return
        if is_fixed_tuple(iterable):
            self._allocate(len(iterable))
            for item in iterable:
                self.items[self.used] = item
                self.used += 1
        else:
            gathered: Any = list[T](iterable)
            self.items, self.used = gathered.items, gathered.used

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("tuple index out of range")

    def __add__(self: Any, other: Any) -> Any:
        return self._joined(other) if same_type(self, other) else tuple([*self, *other])

    def __repr__(self) -> str:
        return listed("(", self, ",)" if self.used == 1 else ")")
