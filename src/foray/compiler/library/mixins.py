"""What a user's class gets from a base that is a container, or one of the abstract classes of collections.abc."""

from typing import Any, Generic, TypeVar

from foray.compiler.library.intrinsics import OMITTED, given, has_method, held_class, refuse

T = TypeVar("T")


def _contents(value: Any) -> Any:
    return value._held if isinstance(value, Holder) else value


class Holder:
    """An object holds the container, whose methods never call the class's own, as CPython's do not."""

    _held: Any

    def _hold(self) -> None:
        self._held = held_class(self)()

    def __init__(self, /, *arguments: Any, **named: Any) -> None:
        self._held = held_class(self)(*arguments, **named)

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Any:
        return iter(self._held)

    def __reversed__(self) -> Any:
        return reversed(self._held)

    def __contains__(self, item: Any) -> bool:
        return item in self._held

    def __getitem__(self, key: Any) -> Any:
        if has_method(self, "__missing__") and key not in self._held:
            return self.__missing__(key)
        return self._held[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._held[key] = value

    def __delitem__(self, key: Any) -> None:
        del self._held[key]

    def __eq__(self, other: Any) -> bool:
        return self._held == _contents(other)

    def __lt__(self, other: Any) -> bool:
        return self._held < _contents(other)

    def __le__(self, other: Any) -> bool:
        return self._held <= _contents(other)

    def __gt__(self, other: Any) -> bool:
        return self._held > _contents(other)

    def __ge__(self, other: Any) -> bool:
        return self._held >= _contents(other)

    def __repr__(self) -> str:
        self._expect_plain()
        return repr(self._held)

    def _expect_plain(self) -> None:
        if type(self._held) is not list and type(self._held) is not dict:
            refuse("this does not compile for {}; give the class a method of its own for it", self)

    def __add__(self, other: Any) -> Any:
        self._expect_plain()
        return self._held + _contents(other)

    def __radd__(self, other: Any) -> Any:
        return other + self._held

    def __iadd__(self, other: Any) -> Any:
        self._held += _contents(other)
        return self

    def __mul__(self, times: Any) -> Any:
        self._expect_plain()
        return self._held * times

    __rmul__ = __mul__

    def __or__(self, other: Any) -> Any:
        refuse("this operator does not compile for {}; convert it to the class that it is built on", self)

    __ror__ = __and__ = __rand__ = __sub__ = __rsub__ = __xor__ = __rxor__ = __imul__ = __or__


class Iterator:
    def __iter__(self) -> Any:
        return self


class Sequence:
    def __contains__(self: Any, value: Any) -> bool:
        return value in iter(self)

    def index(self: Any, value: Any) -> int:
        for position, item in enumerate(self):
            if item == value:
                return position
        raise ValueError

    def count(self: Any, value: Any) -> int:
        return sum(1 for item in self if item == value)


class _View(Generic[T]):
    """It can only be gone through and measured."""

    _mapping: T

    def __init__(self, mapping: T) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __eq__(self, other: Any) -> bool:
        refuse("the keys, values and items of {} cannot be compared; wrap them in list(...)", self._mapping)


class _Keys(_View[T]):
    def __iter__(self: Any) -> Any:
        yield from self._mapping


class _Values(_View[T]):
    def __iter__(self: Any) -> Any:
        return (self._mapping[key] for key in self._mapping)


class _Items(_View[T]):
    def __iter__(self: Any) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


class Mapping:
    def get(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self: Any, key: Any) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def keys(self: Any) -> Any:
        return _Keys(self)

    def values(self: Any) -> Any:
        return _Values(self)

    def items(self: Any) -> Any:
        return _Items(self)

    def __eq__(self: Any, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if has_method(other, "items") else NotImplemented


class MutableMapping(Mapping):
    def pop(self: Any, key: Any, default: Any = OMITTED) -> Any:
        try:
            value = self[key]
        except KeyError:
            if not given(default):
                raise
            return default
        del self[key]
        return value

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            self[key] = default
        return default

    def update(self: Any, other: Any = (), /) -> None:
        for key, value in other.items() if has_method(other, "items") else other:
            self[key] = value

    def clear(self: Any) -> None:
        for key in list(self):
            del self[key]
