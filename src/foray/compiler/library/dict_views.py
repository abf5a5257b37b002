"""What a dict's `keys`, `values` and `items` give."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import by_value, has_method, named, type_name, unchecked
from foray.compiler.library.printing import listed
from foray.compiler.library.set_tables import in_any_order
from foray.compiler.library.sets import Set
from foray.compiler.library.tables import MISSING, REMOVED

K = TypeVar("K")
V = TypeVar("V")
Source = TypeVar("Source")

Cursor = tuple[int, int]


@by_value
class View(Generic[K, V, Source]):
    source: Source

    def __len__(self) -> int:
        return self.source.size

    def _start(self) -> Cursor:
        return self.source._start()

    def __repr__(self) -> str:
        lead = "odict" if has_method(self.source, "move_to_end") else "dict"
        return listed(f"{lead}_{type_name(self).removeprefix('dict_')}([", self, "])")


class SetLike:
    """The views of keys and of items work as sets."""

    def isdisjoint(self: Any, other: Iterable[Any], /) -> bool:
        return not any(item in self for item in in_any_order(other))

    def __eq__(self: Any, other: Any) -> bool:
        return has_method(other, "isdisjoint") and len(self) == len(other) and self >= other

    def __ge__(self: Any, other: Any) -> bool:
        return all(item in self for item in in_any_order(other))

    def __gt__(self: Any, other: Any) -> bool:
        return len(self) > len(other) and self >= other

    def __and__(self: Any, other: Iterable[Any]) -> Any:
        if isinstance(other, Set) and len(self) <= len(other):
            return other.intersection(self)
        if isinstance(other, SetLike) and len(other) > len(self):
            return Set(item for item in self if item in other)
        return Set(item for item in in_any_order(other, True) if item in self)

    def __rand__(self: Any, other: Iterable[Any]) -> Any:
        return self & other

    def __or__(self: Any, other: Iterable[Any]) -> Any:
        return _changed(self, Set.update, other)

    def __ror__(self: Any, other: Iterable[Any]) -> Any:
        return _changed(other, Set.update, self)

    def __sub__(self: Any, other: Iterable[Any]) -> Any:
        return _changed(self, Set.difference_update, other)

    def __rsub__(self: Any, other: Iterable[Any]) -> Any:
        return _changed(other, Set.difference_update, self)

    def __xor__(self: Any, other: Iterable[Any]) -> Any:
        if isinstance(self, Pairs) and isinstance(other, Pairs):
            return Set([pair for pair in other if pair not in self] + [pair for pair in self if pair not in other])
        return _changed(self, Set.symmetric_difference_update, other)

    def __rxor__(self: Any, other: Iterable[Any]) -> Any:
        return _changed(other, Set.symmetric_difference_update, self)


def _changed(start: Any, change: Any, other: Any) -> Any:
    result = Set(start.source if isinstance(start, Keys) else start)
    change(result, other)
    return result


@by_value
@named("dict_keys")
class Keys(SetLike, View[K, V, Source]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, K] | None:
        return self.source._step(cursor)

    def __contains__(self, key: Any) -> bool:
        return key in self.source


@unchecked
@by_value
@named("dict_values")
class Values(View[K, V, Source]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, V] | None:
        index = self.source._next_entry(cursor)
        return None if index == MISSING else ((index + 1, cursor[1]), self.source.entries[index][2])


@unchecked
@by_value
@named("dict_items")
class Pairs(SetLike, View[K, V, Source]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, tuple[K, V]] | None:
        index = self.source._next_entry(cursor)
        if index == MISSING:
            return None
        _, key, value = self.source.entries[index]
        return (index + 1, cursor[1]), (key, value)

    def __contains__(self, pair: Any) -> bool:
        return self.source._holds(pair[0], pair[1])


@unchecked
@by_value
@dataclass(eq=False)
class BackwardsView(Generic[V]):
    view: V

    def _start(self: Any) -> Cursor:
        return self.view.source.used, self.view.source.version

    def _step(self: Any, cursor: Cursor) -> Any:
        (after, version), table = cursor, self.view.source
        while after > 0 and version == table.version and table.entries[after - 1][0] == REMOVED:
            after -= 1
        step = self.view._step((after - 1 if after else table.used, version))
        return None if step is None else ((after - 1, version), step[1])
