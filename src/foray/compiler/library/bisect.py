"""The `bisect` module."""

from typing import Any

RAISES_AS_OPERATORS_DO = True

__all__ = ["bisect", "bisect_left", "bisect_right", "insort", "insort_left", "insort_right"]


def _first(items: Any, low: int, high: int | None, key: Any, is_past: Any) -> int:
    if low < 0:
        raise ValueError("lo must be non-negative")
    end = len(items) if high is None or high == -1 else high
    while low < end:
        middle = (low + end) >> 1
        if is_past(items[middle] if key is None else key(items[middle])):
            end = middle
        else:
            low = middle + 1
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _first(a, lo, hi, key, lambda item: not item < x)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _first(a, lo, hi, key, lambda item: x < item)


def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
