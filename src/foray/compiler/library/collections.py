"""The `collections` module. The compiler itself makes the classes of `namedtuple`."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self, TypeVar

from foray.compiler.library.deques import Deque as deque
from foray.compiler.library.dicts import Dict
from foray.compiler.library.intrinsics import (
    OMITTED,
    blank,
    class_title,
    given,
    halt,
    inline,
    named,
    type_name,
    unchecked,
    zeroed,
)
from foray.compiler.library.tables import MISSING, REMOVED, code_of

__all__ = ["Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"]  # noqa: F822

K = TypeVar("K")
V = TypeVar("V")

ZERO: Any = 0


@named("defaultdict")
class defaultdict(Dict[K, V]):
    factory: Callable[[], V] | None
    title: str | None
    """How the factory is shown, unless that is by its address."""

    @staticmethod
    @inline
    def _convert(factory: Any = None, source: Any = OMITTED, /, **named: Any) -> Any:
        return _with_factory(factory, "None" if factory is None else class_title(factory), source, named)

    def __missing__(self, key: K) -> V:
        factory = self.factory
        if factory is None:
            raise KeyError(key)
        value = factory()
        self[key] = value
        return value

    def copy(self) -> Self:
        result = self._copied()
        result.factory, result.title = self.factory, self.title
        return result

    def __repr__(self) -> str:
        if self.title is None:
            halt(NotImplementedError, "CPython would show the address of this defaultdict's factory; print dict(...)")
        return f"defaultdict({self.title}, {dict(self)})"


def _with_factory(
    factory: Callable[[], V] | None,
    title: str | None,
    source: Dict[K, V] | Iterable[tuple[K, V]],
    named: Iterable[tuple[K, V]],
) -> defaultdict[K, V]:
    result = blank(zeroed(defaultdict[K, V]))
    result.factory, result.title = factory, title
    result._set_all(source)
    result._set_all(named)
    return result


@named("OrderedDict")
@unchecked
class OrderedDict(Dict[K, V]):
    head: int
    """No entry before this one is live."""

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Any:
        return OrderedDict(dict.fromkeys(iterable, value))

    def _rebuild(self) -> None:
        self.head = 0
        super()._rebuild()

    def _start(self) -> tuple[int, int]:
        while self.head < self.used and self.entries[self.head][0] == REMOVED:
            self.head += 1
        return self.head, self.version

    def _fail_as_changed(self, version: int) -> NoReturn:
        halt(RuntimeError, "OrderedDict mutated during iteration")

    def popitem(self, last: Any = True) -> tuple[K, V]:
        if self.size == 0:
            raise KeyError("dictionary is empty")
        if last:
            return super().popitem()
        index = self._start()[0]
        self._remove_at(index)
        _, key, value = self.entries[index]
        return key, value

    def move_to_end(self, key: Any, last: Any = OMITTED) -> None:
        index = self._locate(key, code_of(key))
        if index == MISSING:
            raise KeyError(key)
        code, held, value = self.entries[index]
        if given(last) and not last:
            self._remove_at(index)
            pairs = [(held, value), *self.items()]
            self._empty()
            self._set_all(pairs)
        elif index < self.used - 1:
            self._remove_at(index)
            self._add_new(code, held, value)

    def __eq__(self, other: Any) -> bool:
        return super().__eq__(other) and (not isinstance(other, OrderedDict) or list(self) == list(other))

    def __repr__(self) -> str:
        return f"{type_name(self)}({dict(self) if self else ''})"


@named("Counter")
class Counter(Dict[K, V]):
    def __init__(
        self, iterable: Dict[K, V] | Iterable[K] = OMITTED, /, *, _zero: V = ZERO, **named: Iterable[tuple[K, V]]
    ) -> None:
        """Nobody passes `_zero`. It is there so that the counts can at least be ints."""
        self._count(iterable, 1)
        self._count(dict(named), 1)

    def _count(self: Any, source: Any, sign: int) -> None:
        if isinstance(source, Dict):
            for key, count in source.items():
                self[key] = self.get(key, 0) + count if sign > 0 else self.get(key, 0) - count
        elif given(source) and source is not None:
            for key in source:
                self[key] = self.get(key, 0) + sign

    def __getitem__(self, key: Any) -> V:
        return self.get(key, ZERO)

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)

    def update(self, iterable: Dict[K, V] | Iterable[K] = OMITTED, /, **named: Iterable[tuple[K, V]]) -> None:
        self._count(iterable, 1)
        self._count(dict(named), 1)

    def subtract(self, iterable: Dict[K, V] | Iterable[K] = OMITTED, /, **named: Iterable[tuple[K, V]]) -> None:
        self._count(iterable, -1)
        self._count(dict(named), -1)

    def total(self: Any) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[K, V]]:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self: Any) -> Any:
        for key, count in self.items():
            for _ in range(count):
                yield key

    def _combined(self: Any, other: Any, combine: Any) -> Any:
        """The keys whose combined count is positive."""
        if not isinstance(other, Counter):
            raise TypeError("~a Counter's operator needs another Counter")
        counts = ((key, combine(self[key], other[key])) for key in [*self, *(key for key in other if key not in self)])
        return Counter({key: count for key, count in counts if count > 0})

    def _become(self, other: Dict[K, V] | Iterable[tuple[K, V]]) -> Self:
        self.clear()
        self._set_all(other)
        return self

    def __add__(self: Any, other: Any) -> Any:
        return self._combined(other, lambda one, two: one + two)

    def __sub__(self: Any, other: Any) -> Any:
        return self._combined(other, lambda one, two: one - two)

    def __or__(self: Any, other: Any) -> Any:
        return self._combined(other, max)

    def __and__(self: Any, other: Any) -> Any:
        return self._combined(other, lambda one, two: min(two, one))

    def __iadd__(self, other: Dict[K, V] | Iterable[K]) -> Self:
        return self._become(self + Counter(other))

    def __isub__(self, other: Dict[K, V] | Iterable[K]) -> Self:
        return self._become(self - Counter(other))

    def __ior__(self, other: Dict[K, V] | Iterable[K]) -> Self:
        return self._become(self | Counter(other))

    def __iand__(self, other: Any) -> Self:
        return self._become(self & other)

    def __pos__(self: Any) -> Any:
        return self + Counter()

    def __neg__(self: Any) -> Any:
        return Counter() - self

    def __eq__(self: Any, other: Any) -> bool:
        return self <= other <= self if isinstance(other, Counter) else super().__eq__(other)

    def __le__(self: Any, other: Any) -> bool:
        return all(self[key] <= other[key] for key in self) and all(self[key] <= other[key] for key in other)

    def __lt__(self: Any, other: Any) -> bool:
        return self <= other and self != other

    def __repr__(self) -> str:
        return f"{type_name(self)}({dict(self.most_common()) if self else ''})"
