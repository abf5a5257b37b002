"""set and frozenset. Each operation adds and drops items in the order that CPython's does."""

from collections.abc import Iterable
from typing import Any, Self, TypeVar

from foray.compiler.library.exact_hashing import Hashable
from foray.compiler.library.intrinsics import (
    OMITTED,
    blank,
    given,
    halt,
    has_method,
    is_empty_tuple,
    is_fixed_tuple,
    is_noted,
    same_object,
    same_type,
    type_name,
    unchecked,
)
from foray.compiler.library.printing import listed
from foray.compiler.library.set_tables import LIVE, SEEN, SetTable
from foray.compiler.library.tables import code_of

T = TypeVar("T")


@unchecked
class FrozenSet(SetTable[T], Hashable):
    def __init__(self, iterable: Iterable[T] = OMITTED, /) -> None:
        if isinstance(iterable, FrozenSet) and type(iterable) is type(self) is FrozenSet:
            # CPython gives back the very same set, and so the same order.
            self._merge(iterable, True)
        elif given(iterable):
            self._add_all(iterable)

    def _copied(self) -> Self:
        result = blank(self)
        result._merge(self)
        return result

    def _kept(self, items: Any, members: Any, is_in: bool) -> Self:
        result = blank(self)
        for item in self._taken_from(items):
            if (item in members) == is_in:
                result._add(item if same_type(items, self) else self._as_held(item))
        return result

    def _as_held(self, item: Any) -> T:
        held = self.entries[self._probe(item, self._code(item))][1]
        if type(held) is not type(item):
            halt(NotImplementedError, "these sets hold equal values of different types; convert them to one type")
        return held

    def _discard_all(self, items: Any) -> None:
        if same_object(self, items):
            self._empty()
        for item in items._unseen() if isinstance(items, FrozenSet) else items:
            self._discard(item)
        if is_noted(self, SEEN) and 4 * self._dummies() > self.used - 1 > 0:
            self._regrow()

    def _toggle_all(self, items: Iterable[T]) -> None:
        for item in self._taken_from(items):
            if not self._discard(item):
                self._add(item)

    def copy(self) -> Self:
        return self._copied() if isinstance(self, Set) else self

    def union(self, other: Iterable[T] = (), /, *more: Any) -> Self:
        result = self._copied()
        for_each((other, *more), lambda items: None if same_object(self, items) else result._add_all(items))
        return result

    def intersection(self, other: Iterable[Any] = OMITTED, /, *more: Any) -> Self:
        if not given(other) or same_object(self, other):
            result = self._copied()
        elif isinstance(other, FrozenSet) and other.size > self.size:
            result = self._kept(self, other, True)
        else:
            result = self._kept(other, self, True)
        return result if is_empty_tuple(more) else result.intersection(*more)

    def difference(self, other: Iterable[Any] = OMITTED, /, *more: Any) -> Self:
        is_table = isinstance(other, FrozenSet) or (isinstance(other, dict) and type(other) is dict)
        if isinstance(other, FrozenSet | dict) and is_table and self.size >> 2 <= len(other):
            result = self._kept(self, other, False)
        else:
            result = self._copied()
            if given(other):
                result._discard_all(other)
        for_each(more, result._discard_all)
        return result

    def symmetric_difference(self, other: Iterable[T], /) -> Self:
        result = blank(self)
        result._add_all(other)
        result._toggle_all(self)
        return result

    def issubset(self, other: Iterable[Any], /) -> bool:
        return (other if isinstance(other, FrozenSet) else FrozenSet(other)).issuperset(self)

    def issuperset(self, other: Iterable[Any], /) -> bool:
        return all(item in self for item in (other._unseen() if isinstance(other, FrozenSet) else other))

    def isdisjoint(self, other: Iterable[Any], /) -> bool:
        return not any(item in self for item in (other._unseen() if isinstance(other, FrozenSet) else other))

    def __or__(self, other: Iterable[T]) -> Any:
        return self.union(other) if isinstance(other, FrozenSet) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self.intersection(other) if isinstance(other, FrozenSet) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self.difference(other) if isinstance(other, FrozenSet) else NotImplemented

    def __xor__(self, other: Iterable[T]) -> Any:
        return self.symmetric_difference(other) if isinstance(other, FrozenSet) else NotImplemented

    def __eq__(self, other: Any) -> bool:
        return has_method(other, "isdisjoint") and self.size == len(other) and self.issuperset(other)

    def __ge__(self, other: Any) -> bool:
        return self.size >= len(other) and self.issuperset(other)

    def __gt__(self, other: Any) -> bool:
        return self.size > len(other) and self.issuperset(other)

    def _quick_hash(self: Any) -> int:
        total = 0
        for item in self._unseen():
            code = code_of(item)
            total += code ^ (code >> 32)
        return total

    def __repr__(self: Any) -> str:
        if self.size == 0:
            return f"{type_name(self)}()"
        return listed("{", self, "}") if type(self) is set else listed(f"{type_name(self)}({{", self, "})")


@unchecked
class Set(FrozenSet[T]):
    __hash__ = None

    finger: int
    """Where `pop` looks first."""

    def add(self, item: T, /) -> None:
        self._add(item)

    def discard(self, item: Any, /) -> None:
        self._discard(item)

    def remove(self, item: Any, /) -> None:
        if not self._discard(item):
            raise KeyError(item)

    def pop(self) -> T:
        self._see_order()
        if self.size == 0:
            raise KeyError("pop from an empty set")
        slot = self.finger & self.used - 1
        while self.entries[slot][0] < LIVE:
            slot = slot + 1 & self.used - 1
        self._remove_at(slot)
        self.finger = slot + 1
        return self.entries[slot][1]

    def clear(self) -> None:
        self._empty()

    def update(self, other: Iterable[T] = (), /, *more: Any) -> None:
        self._add_all(other)
        if not is_empty_tuple(more):
            for_each(more, self.update)

    def intersection_update(self, other: Iterable[Any] = OMITTED, /, *more: Any) -> None:
        kept = self.intersection(other, *more)
        self.entries, self.used, self.size, self.room = kept.entries, kept.used, kept.size, kept.room
        self.is_in_doubt = kept.is_in_doubt

    def difference_update(self, other: Iterable[Any] = OMITTED, /, *more: Any) -> None:
        if given(other):
            self._discard_all(other)
        for_each(more, self._discard_all)

    def symmetric_difference_update(self, other: Iterable[T], /) -> None:
        if same_object(self, other):
            self._empty()
        if isinstance(other, FrozenSet) or (isinstance(other, dict) and type(other) is dict):
            self._toggle_all(other)
        else:
            self._toggle_all(FrozenSet[T](other))

    def _changed(self, change: Any, other: Any) -> Any:
        """With a dict's view, CPython makes a new set instead."""
        if not isinstance(other, FrozenSet):
            return NotImplemented
        change(other)
        return self

    def __ior__(self, other: Iterable[T]) -> Any:
        return self._changed(self.update, other)

    def __iand__(self, other: Any) -> Any:
        return self._changed(self.intersection_update, other)

    def __isub__(self, other: Any) -> Any:
        return self._changed(self.difference_update, other)

    def __ixor__(self, other: Iterable[T]) -> Any:
        return self._changed(self.symmetric_difference_update, other)


def for_each(values: Any, act: Any) -> None:
    """Go through a tuple of arguments, each with its own type."""
    if not is_fixed_tuple(values):
        for value in values:
            act(value)
    elif not is_empty_tuple(values):
        act(values[0])
        for_each(values[1:], act)


def of_constants(items: Iterable[T], has_names: bool) -> FrozenSet[T]:
    """The frozenset that CPython makes of constants in braces.

    It makes it again from its own items if it has already met a word among them as a name, which only it can tell.
    """
    result = FrozenSet[T](items)
    if is_noted(result, SEEN) and has_names:
        again = FrozenSet[T](result._unseen())
        result.is_in_doubt = list(again._unseen()) != list(result._unseen())
    return result
