"""The `functools` module."""

from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from foray.compiler.library.collections import OrderedDict
from foray.compiler.library.intrinsics import (
    OMITTED,
    Forwarded,
    by_value,
    cached_property,
    given,
    halt,
    is_empty_tuple,
    is_short_tuple,
    named,
    total_ordering,
)

__all__ = ["cache", "cached_property", "cmp_to_key", "lru_cache", "partial", "reduce", "total_ordering", "wraps"]

RAISES_AS_OPERATORS_DO = True

F = TypeVar("F")
T = TypeVar("T")


def reduce(function: Any, iterable: Any, /, initial: Any = OMITTED) -> Any:
    if is_short_tuple(iterable) and not is_empty_tuple(iterable):
        # Step by step, so that each step has types of its own, as when functions are composed.
        return reduce(function, iterable[1:], function(initial, iterable[0]) if given(initial) else iterable[0])
    last: Any = (initial,) if given(initial) else None
    for item in iterable:
        last = (item if last is None else function(last[0], item),)
    if last is None:
        raise TypeError("reduce() of empty iterable with no initial value")
    return last[0]


def partial(function: Any, /, *first: Any, **preset: Forwarded) -> Any:
    def call(*rest: Any, **named: Forwarded) -> Any:
        return function(*first, *rest, **preset, **named)

    return call


@by_value
@dataclass(eq=False)
class _Compared(Generic[F, T]):
    compare: F
    item: T

    def __lt__(self: Any, other: Any) -> Any:
        return self.compare(self.item, other.item) < 0

    def __gt__(self: Any, other: Any) -> Any:
        return self.compare(self.item, other.item) > 0

    def __eq__(self: Any, other: Any) -> Any:
        return self.compare(self.item, other.item) == 0


def cmp_to_key(mycmp: Any) -> Any:
    return lambda item: _Compared(mycmp, item)


class _Wrapper(Generic[F]):
    """It passes for the function that it wraps. Having `__get__` makes it a method when it is a class's attribute."""

    original: F

    def __get__(self) -> None: ...

    @property
    def __wrapped__(self) -> F:
        return self.original

    @property
    def __name__(self: Any) -> str:
        return self.original.__name__

    @property
    def __doc__(self: Any) -> Any:
        return self.original.__doc__


class _Renamed(_Wrapper[F], Generic[F, T]):
    function: T

    def __init__(self, original: F, function: T) -> None:
        self.original, self.function = original, function

    def __call__(self: Any, /, *arguments: Any, **named: Forwarded) -> Any:
        return self.function(*arguments, **named)


def wraps(wrapped: Any) -> Any:
    return lambda wrapper: _Renamed(wrapped, wrapper)


@named("CacheInfo")
class _CacheInfo(NamedTuple):
    hits: int
    misses: int
    maxsize: int | None
    currsize: int


class _Cached(_Wrapper[F]):
    results: Any
    limit: int | None
    hits: int
    misses: int

    def __init__(self, original: F, limit: int | None) -> None:
        self.original, self.limit, self.results = original, limit, OrderedDict()

    def __call__(self: Any, /, *arguments: Any, **named: Forwarded) -> Any:
        key = (arguments, tuple(named)) if given(named) else arguments
        # CPython keys a lone int by itself, so that `f(1)` is not `f(1.0)`.
        is_lone = len(arguments) == 1 and isinstance(arguments[0], int) and not isinstance(arguments[0], bool)
        return self._result((key, is_lone), lambda: self.original(*arguments, **named))

    def _result(self: Any, key: Any, compute: Any) -> Any:
        found = self.results.get(key)
        if found is not None:
            self.hits += 1
            if self.limit is not None:
                self.results.move_to_end(key)
            return found[0]
        self.misses += 1
        result = compute()
        self.results[key] = (result,)
        if self.limit is not None and len(self.results) > self.limit:
            self.results.popitem(last=False)
        return result

    def cache_info(self) -> _CacheInfo:
        return _CacheInfo(self.hits, self.misses, self.limit, len(self.results))

    def cache_clear(self) -> None:
        self.hits = self.misses = 0
        self.results.clear()


def cache(function: Any, /) -> Any:
    return _Cached(function, None)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _Cached(maxsize, 128)
    if typed:
        halt(NotImplementedError, "lru_cache(typed=True) does not compile; leave `typed` out")
    return lambda function: _Cached(function, None if maxsize is None else max(maxsize, 0))
