"""dict and its views. A defaultdict is a dict that has a factory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.intrinsics import OMITTED, by_value, given, refuse, same_class, unchecked
from foray.compiler.library.printing import listed
from foray.compiler.library.sets import FrozenSet, Set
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

    def __init__(self, source: "Dict[K, V] | Iterable[tuple[K, V]]" = OMITTED) -> None:
        if given(source):
            self.update(source)

    @staticmethod
    def fromkeys(keys: Iterable[Key], value: Default = NOTHING) -> "Dict[Key, Default]":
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

    def get(self, key: Any, default: Default = NOTHING) -> V | Default:
        index = self._locate(key, code_of(key))
        if index == MISSING:
            return default
        return self.entries[index][2]

    def setdefault(self, key: K, default: V = NOTHING) -> V:
        code = code_of(key)
        index = self._locate(key, code)
        if index != MISSING:
            return self.entries[index][2]
        self._add_new(code, key, default)
        return default

    def pop(self, key: Any, default: Default = OMITTED) -> V | Default:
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

    def update(self, source: "Dict[K, V] | Iterable[tuple[K, V]]") -> None:
        if isinstance(source, Dict):
            for key, value in source.items():  # type: ignore[attr-defined]
                self[key] = value
        else:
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


@by_value
@dataclass(eq=False)
class Keys(View[K, V]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, K] | None:
        return self.source._step(cursor)

    def __contains__(self, key: Any) -> bool:
        return key in self.source

    def __eq__(self: Any, other: Any) -> bool:
        return isinstance(other, (Keys, FrozenSet)) and Set[K](self) == Set(other)

    def __and__(self: Any, other: Iterable[Any]) -> Set[K]:
        return Set[K](self).intersection(other)

    def __or__(self: Any, other: Iterable[K]) -> Set[K]:
        return Set[K](self).union(other)

    def __sub__(self: Any, other: Iterable[Any]) -> Set[K]:
        return Set[K](self).difference(other)

    def __xor__(self: Any, other: Iterable[K]) -> Set[K]:
        return Set[K](self).symmetric_difference(other)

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
class Pairs(View[K, V]):
    def _step(self, cursor: Cursor) -> tuple[Cursor, tuple[K, V]] | None:
        index = self.source._next_entry(cursor)
        if index == MISSING:
            return None
        _, key, value = self.source.entries[index]
        return (index + 1, cursor[1]), (key, value)

    def __contains__(self, pair: Any) -> bool:
        return self.source._holds(pair[0], pair[1])

    def __eq__(self, other: Any) -> bool:
        return same_class(self, other) and self.source == other.source

    def __repr__(self) -> str:
        return listed("dict_items([", self, "])")
