"""The built-ins that boil items down to one value."""

from collections.abc import Iterable
from typing import Any, TypeVar

from foray.compiler.library.intrinsics import OMITTED, given, halt
from foray.compiler.library.set_tables import for_ranking, in_any_order

RAISES_AS_OPERATORS_DO = True

T = TypeVar("T")
Default = TypeVar("Default")


def any(iterable: Iterable[Any], /) -> bool:
    for item in in_any_order(iterable):
        if item:
            return True
    return False


def all(iterable: Iterable[Any], /) -> bool:
    for item in in_any_order(iterable):
        if not item:
            return False
    return True


def sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    """As in CPython, floats are added with compensation for rounding, unless an int beyond 32 bits came before them."""
    if isinstance(start, str):
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    if isinstance(start, list):
        return start + [inner for item in iterable for inner in start[:0] + item]
    total = start
    real: Any = start if isinstance(start, float) else None
    lost, is_careful = 0.0, isinstance(start, float) or (type(start) is int and _is_small(start))
    for item in iterable:
        if real is not None and isinstance(item, int | float):
            following = real + item
            # Knuth's exact error of a sum, which needs no comparison.
            kept = following - item
            lost += (real - kept) + (item - (following - kept))
            real = following
            continue
        added = (total if real is None else _corrected(real, lost)) + item
        is_careful = is_careful and real is None and isinstance(item, int | float)
        total, real = added, added if isinstance(added, float) and is_careful else None
        if isinstance(added, int) and isinstance(item, int):
            is_careful = is_careful and _is_small(added) and _is_small(item)
    return total if real is None else _corrected(real, lost)


def _is_small(number: Any) -> bool:
    return -(2**31) <= number < 2**31


def _corrected(total: float, lost: float) -> float:
    if lost - lost == 0:
        return total + lost if lost != 0 else total
    if total - total == 0:
        halt(OverflowError, "sum() passed through the largest float")
    return total


def min_of_two(one: T, other: T) -> T:
    return other if other < one else one


def max_of_two(one: T, other: T) -> T:
    return other if other > one else one


def min_of(iterable: Iterable[T], *, key: Any = None, default: Default = OMITTED) -> T | Default:
    return _extreme(iterable, key, default, None)


def max_of(iterable: Iterable[T], *, key: Any = None, default: Default = OMITTED) -> T | Default:
    return _extreme(iterable, key, default, True)


def _extreme(iterable: Iterable[T], key: Any, default: Default, greatest: Any) -> T | Default:
    """The first item of the least rank, or of the greatest if `greatest` is not None."""
    best: Any = None
    for item in for_ranking(iterable, key):
        rank = item if key is None else key(item)
        if best is None or (rank < best[0] if greatest is None else rank > best[0]):
            best = (rank, item)
    if best is not None:
        return best[1]
    if not given(default):
        if greatest is None:
            raise ValueError("min() iterable argument is empty")
        raise ValueError("max() iterable argument is empty")
    return default
