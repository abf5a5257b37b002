"""set and frozenset. The compiler refuses whatever would show the order of their items."""

from collections.abc import Iterable
from typing import Any, NoReturn, Self, TypeVar

from foray.compiler.library.intrinsics import (
    OMITTED,
    any_order,
    blank,
    given,
    has_method,
    is_empty_tuple,
    refuse,
    unchecked,
)
from foray.compiler.library.tables import MISSING, Table, code_of

T = TypeVar("T")


def expect_set_like(other: Any) -> None:
    """A set, or a dict's keys or items."""
    if not has_method(other, "isdisjoint"):
        refuse("a set's operator needs another set, not {}; wrap it in set(...)", other)


def _expect_set(other: Any) -> None:
    """With a dict's view, CPython would make a new set instead of changing this one."""
    if not isinstance(other, FrozenSet):
        refuse("a set's operator needs another set, not {}; wrap it in set(...)", other)


@any_order
@unchecked
class FrozenSet(Table[T, None]):
    def __init__(self, iterable: Iterable[T] = OMITTED) -> None:
        if given(iterable):
            self._add_all(iterable)

    def _add(self, item: T) -> None:
        code = code_of(item)
        if self._locate(item, code) == MISSING:
            self._add_new(code, item, None)

    def _discard(self, item: Any) -> bool:
        index = self._locate(item, code_of(item))
        if index != MISSING:
            self._remove_at(index)
        return index != MISSING

    def _add_all(self, items: Iterable[T]) -> None:
        for item in items:
            self._add(item)

    def _kept_if_in(self, other: Any, is_in: bool) -> Self:
        members = other if isinstance(other, FrozenSet) else FrozenSet(other)
        result: Self = blank(self)
        result._add_all(item for item in self if (item in members) == is_in)
        return result

    def copy(self) -> Self:
        return self._copied()

    def union(self, other: Iterable[T] = (), *more: Any) -> Self:
        result = self._copied()
        result._add_all(other)
        return result if is_empty_tuple(more) else result.union(*more)

    def intersection(self, other: Iterable[Any] = OMITTED, *more: Any) -> Self:
        result = self._kept_if_in(other, True) if given(other) else self._copied()
        return result if is_empty_tuple(more) else result.intersection(*more)

    def difference(self, other: Iterable[Any] = (), *more: Any) -> Self:
        result = self._kept_if_in(other, False)
        return result if is_empty_tuple(more) else result.difference(*more)

    def symmetric_difference(self, other: Iterable[T]) -> Self:
        result = self._copied()
        for item in FrozenSet[T](other):
            if not result._discard(item):
                result._add(item)
        return result

    def issubset(self, other: Iterable[Any]) -> bool:
        return self._kept_if_in(other, False).size == 0

    def issuperset(self, other: Iterable[Any]) -> bool:
        return all(item in self for item in other)

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not any(item in self for item in other)

    def __or__(self, other: Iterable[T]) -> Self:
        expect_set_like(other)
        return self.union(other)

    def __and__(self, other: Any) -> Self:
        expect_set_like(other)
        return self.intersection(other)

    def __sub__(self, other: Any) -> Self:
        expect_set_like(other)
        return self.difference(other)

    def __xor__(self, other: Iterable[T]) -> Self:
        expect_set_like(other)
        return self.symmetric_difference(other)

    def __eq__(self, other: Any) -> bool:
        return has_method(other, "isdisjoint") and self.size == len(other) and self.issuperset(other)

    def __ge__(self, other: Any) -> bool:
        expect_set_like(other)
        return self.size >= len(other) and self.issuperset(other)

    def __gt__(self, other: Any) -> bool:
        expect_set_like(other)
        return self.size > len(other) and self.issuperset(other)

    def __hash__(self: Any) -> int:
        total = 0
        for item in self:
            code = code_of(item)
            total += code ^ (code >> 32)
        return total

    def __repr__(self) -> NoReturn:
        refuse("printing a set shows its order, which cannot match CPython's; write sorted(...) around it")


@any_order
class Set(FrozenSet[T]):
    def _become(self, other: Self) -> None:
        self.entries, self.used, self.size, self.capacity = other.entries, other.used, other.size, other.capacity
        self.slots, self.room, self.shift = other.slots, other.room, other.shift
        self.version += 1

    def add(self, item: T) -> None:
        self._add(item)

    def discard(self, item: Any) -> None:
        self._discard(item)

    def remove(self, item: Any) -> None:
        if not self._discard(item):
            raise KeyError("the item is not in the set")

    def pop(self) -> NoReturn:
        refuse(
            "which item pop() takes from a set cannot match CPython; write `item = sorted(s)[0]`, then `s.remove(item)`"
        )

    def clear(self) -> None:
        self._empty()

    def update(self, other: Iterable[T] = (), *more: Any) -> None:
        self._add_all(other)
        if not is_empty_tuple(more):
            self.update(*more)

    def intersection_update(self, other: Iterable[Any] = OMITTED, *more: Any) -> None:
        self._become(self.intersection(other, *more))

    def difference_update(self, other: Iterable[Any] = (), *more: Any) -> None:
        for item in list(other):
            self._discard(item)
        if not is_empty_tuple(more):
            self.difference_update(*more)

    def symmetric_difference_update(self, other: Iterable[T]) -> None:
        self._become(self.symmetric_difference(other))

    def __ior__(self, other: Iterable[T]) -> Self:
        _expect_set(other)
        self.update(other)
        return self

    def __iand__(self, other: Any) -> Self:
        _expect_set(other)
        self._become(self & other)
        return self

    def __isub__(self, other: Any) -> Self:
        _expect_set(other)
        self.difference_update(other)
        return self

    def __ixor__(self, other: Iterable[T]) -> Self:
        _expect_set(other)
        self._become(self ^ other)
        return self

    def __hash__(self) -> NoReturn:
        refuse("a set can change, so it cannot be a key; wrap it in frozenset(...)")
