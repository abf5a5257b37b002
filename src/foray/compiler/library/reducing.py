"""The built-ins that boil items down to one value."""

from collections.abc import Iterable
from typing import Any, TypeVar

from foray.compiler.library.intrinsics import OMITTED, any_order, as_int, given

RAISES_AS_OPERATORS_DO = True

T = TypeVar("T")
Default = TypeVar("Default")


@any_order
def any(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@any_order
def all(iterable: Iterable[Any]) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


@any_order
def sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    """Floats are added with compensation for rounding, as CPython does from 3.12."""
    if isinstance(start, list):
        return start + [inner for item in iterable for inner in start[:0] + item]
    total = as_int(start) if isinstance(start, int) else start
    lost = 0.0
    for item in iterable:
        following = total + item
        if isinstance(item, float):
            lost += (total - following) + item if abs(total) >= abs(item) else (item - following) + total
        total = following
    if isinstance(total, float) and lost != 0 and lost - lost == 0:
        return total + lost
    return total


def min_of_two(one: T, other: T) -> T:
    return other if other < one else one


def max_of_two(one: T, other: T) -> T:
    return other if other > one else one


@any_order
def min_of(iterable: Iterable[T], *, key: Any = None, default: Default = OMITTED) -> T | Default:
    return _extreme(iterable, key, default, None)


@any_order
def max_of(iterable: Iterable[T], *, key: Any = None, default: Default = OMITTED) -> T | Default:
    return _extreme(iterable, key, default, True)


@any_order
def _extreme(iterable: Iterable[T], key: Any, default: Default, greatest: Any) -> T | Default:
    """The first item of the least rank, or of the greatest if `greatest` is not None."""
    best: Any = None
    for item in iterable:
        rank = item if key is None else key(item)
        if best is None or (rank < best[0] if greatest is None else rank > best[0]):
            best = (rank, item)
    if best is not None:
        return best[1]
    if not given(default):
        raise ValueError("min() or max() of nothing")
    return default
