"""dict and its views. A defaultdict is a dict that has a factory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.intrinsics import (
    OMITTED,
    any_order,
    by_value,
    given,
    has_method,
    refuse,
    same_class,
    unchecked,
)
from foray.compiler.library.printing import listed
from foray.compiler.library.sets import Set, expect_set_like
from foray.compiler.library.tables import MISSING, REMOVED, Table, code_of

K = TypeVar("K")
V = TypeVar("V")
Default = TypeVar("Default")
Key = TypeVar("Key")

Cursor = tuple[int, int]
NOTHING: Any = None


@unchecked
class Dict(Table[K, V]):
    factory: Callable[[], V] | None

    def __init__(
        self, source: "Dict[K, V] | Iterable[tuple[K, V]]" = OMITTED, /, **named: Iterable[tuple[K, V]]
    ) -> None:
        self._set_all(source)
        self._set_all(named)

    @staticmethod
    def fromkeys(keys: Iterable[Key], value: Default = NOTHING, /) -> "Dict[Key, Default]":
        result = Dict[Key, Default]()
        for key in keys:
            result[key] = value
        return result

    def __getitem__(self, key: K) -> V:
        index = self._locate(key, code_of(key))
        if index != MISSING:
            return self.entries[index][2]
        factory = self.factory
        if factory is None:
            raise KeyError("the key is not in the dict")
        value = factory()
        self[key] = value
        return value

    def __setitem__(self, key: K, value: V) -> None:
        code = code_of(key)
        index = self._locate(key, code)
        if index == MISSING:
            self._add_new(code, key, value)
        else:
            self.entries[index] = (code, self.entries[index][1], value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def get(self, key: Any, default: Default = NOTHING, /) -> V | Default:
        index = self._locate(key, code_of(key))
        if index == MISSING:
            return default
        return self.entries[index][2]

    def setdefault(self, key: K, default: V = NOTHING, /) -> V:
        code = code_of(key)
        index = self._locate(key, code)
        if index != MISSING:
            return self.entries[index][2]
        self._add_new(code, key, default)
        return default

    def pop(self, key: Any, default: Default = OMITTED, /) -> V | Default:
        index = self._locate(key, code_of(key))
        if index != MISSING:
            self._remove_at(index)
            return self.entries[index][2]
        if not given(default):
            raise KeyError("the key is not in the dict")
        return default

    def popitem(self) -> tuple[K, V]:
        if self.size == 0:
            raise KeyError("popitem() on an empty dict")
        self.used -= 1
        while self.entries[self.used][0] == REMOVED:
            self.used -= 1
        self._remove_at(self.used)
        _, key, value = self.entries[self.used]
        return key, value

    def update(self, source: "Dict[K, V] | Iterable[tuple[K, V]]" = OMITTED, /, **named: Iterable[tuple[K, V]]) -> None:
        """The compiler gives `named` as a tuple of pairs."""
        self._set_all(source)
        self._set_all(named)

    def _set_all(self, source: Any) -> None:
        if isinstance(source, Dict):
            self._set_all(source.items())
        elif given(source):
            for key, value in source:
                self[key] = value

    def clear(self) -> None:
        self._empty()

    def copy(self) -> Self:
        result = self._copied()
        result.factory = self.factory
        return result

    def keys(self) -> "Keys[K, V]":
        return Keys[K, V](self)

    def values(self) -> "Values[K, V]":
        return Values[K, V](self)

    def items(self) -> "Pairs[K, V]":
        return Pairs[K, V](self)

    def __or__(self, other: "Dict[K, V]") -> Self:
        result = self.copy()
        result.update(other)
        return result

    def __ior__(self, other: "Dict[K, V] | Iterable[tuple[K, V]]") -> Self:
        self.update(other)
        return self

    def _holds(self, key: Any, value: Any) -> bool:
        index = self._locate(key, code_of(key))
        return index != MISSING and is_same_item(self.entries[index][2], value)

    def __eq__(self, other: Any) -> bool:
        if not same_class(self, other):
            return False
        return self.size == other.size and all(self._holds(key, value) for key, value in other.items())

    def __hash__(self) -> int:
        refuse("a dict can change, so it cannot be a key; use tuple(sorted(d.items()))")

    def __repr__(self: Any) -> str:
        if self.factory is not None:
            raise NotImplementedError("a defaultdict cannot be printed; print dict(...) of it")
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items()) + "}"


@by_value
@dataclass(eq=False)
class View(Generic[K, V]):
    source: Dict[K, V]

    def __len__(self) -> int:
        return self.source.size

    def _start(self) -> Cursor:
        return self.source._start()


@any_order
class SetLike:
    """The views of keys and of items work as sets."""

    def isdisjoint(self: Any, other: Iterable[Any], /) -> bool:
        return not any(item in self for item in other)

    def __eq__(self: Any, other: Any) -> bool:
        return has_method(other, "isdisjoint") and len(self) == len(other) and self >= other

    def __ge__(self: Any, other: Any) -> bool:
        expect_set_like(other)
        return all(item in self for item in other)

    def __gt__(self: Any, other: Any) -> bool:
        return len(self) > len(other) and self >= other

    def __and__(self: Any, other: Iterable[Any]) -> Any:
        return Set(self).intersection(other)

    def __or__(self: Any, other: Iterable[Any]) -> Any:
        return Set(self).union(other)

    def __sub__(self: Any, other: Iterable[Any]) -> Any:
        return Set(self).difference(other)

    def __xor__(self: Any, other: Iterable[Any]) -> Any:
        return Set(self).symmetric_difference(other)


@by_value
@dataclass(eq=False)
class Keys(SetLike, View[K, V]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, K] | None:
        return self.source._step(cursor)

    def __contains__(self, key: Any) -> bool:
        return key in self.source

    def __repr__(self) -> str:
        return listed("dict_keys([", self, "])")


@unchecked
@by_value
@dataclass(eq=False)
class Values(View[K, V]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, V] | None:
        index = self.source._next_entry(cursor)
        return None if index == MISSING else ((index + 1, cursor[1]), self.source.entries[index][2])

    def __repr__(self) -> str:
        return listed("dict_values([", self, "])")


@unchecked
@by_value
@dataclass(eq=False)
class Pairs(SetLike, View[K, V]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, tuple[K, V]] | None:
        index = self.source._next_entry(cursor)
        if index == MISSING:
            return None
        _, key, value = self.source.entries[index]
        return (index + 1, cursor[1]), (key, value)

    def __contains__(self, pair: Any) -> bool:
        return self.source._holds(pair[0], pair[1])

    def __repr__(self) -> str:
        return listed("dict_items([", self, "])")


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
