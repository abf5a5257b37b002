"""dict."""

from collections.abc import Iterable
from typing import Any, Self, TypeVar

from foray.compiler.library.comparing import is_same_item
from foray.compiler.library.dict_views import Keys, Pairs, Values
from foray.compiler.library.intrinsics import OMITTED, from_fields, given, has_method, unchecked
from foray.compiler.library.tables import MISSING, REMOVED, Table, code_of

K = TypeVar("K")
V = TypeVar("V")
Default = TypeVar("Default")
Key = TypeVar("Key")

NOTHING: Any = None


@unchecked
class Dict(Table[K, V]):
    __hash__ = None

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
        if has_method(self, "__missing__"):
            return self.__missing__(key)
        raise KeyError(key)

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
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[K, V]:
        if self.size == 0:
            raise KeyError("popitem(): dictionary is empty")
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
        elif has_method(source, "keys"):
            for key in source.keys():  # noqa: SIM118
                self[key] = source[key]
        elif given(source):
            for key, value in source:
                self[key] = value

    def clear(self) -> None:
        self._empty()

    def copy(self) -> Self:
        return self._copied()

    def keys(self) -> "Keys[K, V, Self]":
        return from_fields(Keys[K, V, Self], self)

    def values(self) -> "Values[K, V, Self]":
        return from_fields(Values[K, V, Self], self)

    def items(self) -> "Pairs[K, V, Self]":
        return from_fields(Pairs[K, V, Self], self)

    def __or__(self, other: "Dict[K, V] | Iterable[tuple[K, V]]") -> Self:
        if not isinstance(other, Dict):
            raise TypeError("~`|` needs two dicts")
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
        if not isinstance(other, Dict):
            return False
        return self.size == other.size and all(self._holds(key, value) for key, value in other.items())

    def __repr__(self: Any) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items()) + "}"
