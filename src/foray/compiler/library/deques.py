"""collections.deque, as a window that slides along an array."""

from collections.abc import Iterable
from typing import Any, Generic, NoReturn, Self, TypeVar

from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    as_int,
    given,
    move_items,
    new_array,
    only_grows,
    same_class,
    same_object,
    unchecked,
)
from foray.compiler.library.printing import listed
from foray.compiler.library.sequences import checked_index, clamped

T = TypeVar("T")

MIN_CAPACITY = 16


@unchecked
class Deque(Generic[T]):
    __hash__ = None

    items: Array[T]
    start: int
    used: int
    capacity: int
    limit: int | None
    version: int

    def __init__(self, iterable: Iterable[T] = OMITTED, maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.limit = maxlen
        if given(iterable):
            self.extend(iterable)

    @property
    def maxlen(self) -> int | None:
        return self.limit

    def __len__(self) -> int:
        return self.used - self.start

    @only_grows
    def _make_room(self, on_left: bool) -> None:
        """Move the items so that most of the free room is on one side, and some on the other."""
        old, size = self.items, len(self)
        if 2 * size >= self.capacity:
            capacity = max(MIN_CAPACITY, 4 * size)
            self.items, self.capacity = new_array(old, capacity), capacity
        quarter = (self.capacity - size) // 4
        start = 3 * quarter if on_left else quarter
        move_items(self.items, start, old, self.start, size)
        self.start, self.used = start, start + size

    def append(self, item: T, /) -> None:
        if self.used == self.capacity:
            self._make_room(False)
        self.items[self.used] = item
        self.used += 1
        self.version += 1
        if self.limit is not None and len(self) > self.limit:
            self.start += 1

    def appendleft(self, item: T, /) -> None:
        if self.start == 0:
            self._make_room(True)
        self.start -= 1
        self.items[self.start] = item
        self.version += 1
        if self.limit is not None and len(self) > self.limit:
            self.used -= 1

    def pop(self) -> T:
        if self.used == self.start:
            raise IndexError("pop from an empty deque")
        self.used -= 1
        self.version += 1
        return self.items[self.used]

    def popleft(self) -> T:
        if self.used == self.start:
            raise IndexError("pop from an empty deque")
        self.start += 1
        self.version += 1
        return self.items[self.start - 1]

    def extend(self, iterable: Iterable[T], /) -> None:
        if same_object(self, iterable):
            self.extend(self._listed())
            return
        for item in iterable:
            self.append(item)

    def extendleft(self, iterable: Iterable[T], /) -> None:
        for item in list(iterable):
            self.appendleft(item)

    def clear(self) -> None:
        self.used = self.start
        self.version += 1

    def _listed(self: Any) -> list[T]:
        return list[T](self)

    def _refill(self, items: list[T]) -> Self:
        self.clear()
        self.extend(items)
        return self

    def copy(self) -> "Deque[T]":
        return Deque[T](self._listed(), self.limit)

    def rotate(self, n: int = 1, /) -> None:
        size = len(self)
        if size > 1:
            steps = (n % size + size) % size
            for _ in range(steps if 2 * steps <= size else 0):
                self.appendleft(self.pop())
            for _ in range(0 if 2 * steps <= size else size - steps):
                self.append(self.popleft())

    def reverse(self) -> None:
        self._refill(self._listed()[::-1])

    def insert(self, index: Any, item: T, /) -> None:
        if len(self) == self.limit:
            raise IndexError("deque already at its maximum size")
        items = self._listed()
        items.insert(index, item)
        self._refill(items)

    def remove(self, value: Any, /) -> None:
        if value not in self:
            raise ValueError("deque.remove(x): x not in deque")
        del self[self.index(value)]

    def index(self, value: Any, start: Any = None, stop: Any = None, /) -> int:
        found = self._listed()._find(value, clamped(start, len(self), 0, 0), clamped(stop, len(self), 0, len(self)))
        if found < 0:
            raise ValueError("deque.index(x): x not in deque")
        return found

    def count(self, value: Any, /) -> int:
        return self._listed().count(value)

    def __getitem__(self, index: Any) -> T:
        return self.items[self.start + checked_index(index, len(self), Deque)]

    def __setitem__(self, index: Any, item: T) -> None:
        self.items[self.start + checked_index(index, len(self), Deque)] = item

    def __delitem__(self, index: Any) -> None:
        at = self.start + checked_index(index, len(self), Deque)
        move_items(self.items, at, self.items, at + 1, self.used - at - 1)
        self.pop()

    def __add__(self, other: "Deque[T]") -> "Deque[T]":
        return Deque[T](self._listed() + other._listed(), self.limit)

    def __iadd__(self, iterable: Iterable[T]) -> Self:
        self.extend(iterable)
        return self

    def __mul__(self, times: Any) -> "Deque[T]":
        return Deque[T](self._listed() * as_int(times), self.limit)

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> Self:
        return self._refill(self._listed() * as_int(times))

    def __eq__(self, other: Any) -> bool:
        return same_class(self, other) and self._listed() == other._listed()

    def __lt__(self, other: Any) -> bool:
        return bool(self._listed() < other._listed())

    def __le__(self, other: Any) -> bool:
        return bool(self._listed() <= other._listed())

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("deque index out of range")

    def _start(self) -> tuple[int, int]:
        return self.start, self.version

    def _step(self, cursor: tuple[int, int]) -> tuple[tuple[int, int], T] | None:
        index, version = cursor
        if version != self.version:
            raise RuntimeError("deque mutated during iteration")
        return ((index + 1, version), self.items[index]) if index < self.used else None

    def __repr__(self) -> str:
        return listed("deque([", self, "])" if self.limit is None else f"], maxlen={self.limit})")
