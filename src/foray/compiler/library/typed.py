"""The `foray.typed` module."""

from typing import Any, TypeAlias, TypeVar

from foray.compiler.library.intrinsics import (
    address,
    by_value,
    in_range,
    inline,
    note,
    prefetch,
    prefetch_item,
    seldom_called,
    store_word,
    unchecked,
    unsigned_divide,
    unsigned_shift_right,
)

__all__ = ["by_value", "in_range", "inline", "note", "prefetch", "seldom_called", "unchecked", "unsigned_shift_right"]

F = TypeVar("F")

I32: TypeAlias = int
SELDOM_CHANGES = "seldom changes"
LEFT_OUT_IF_NONE = "left out if None"


def export(function: F) -> F:
    return function


def _peek(items: Any, index: int) -> Any:
    return items.items[index]


def _poke(items: Any, index: int, item: Any) -> None:
    items.items[index] = item


def prefetch_items(items: Any, index: int = 0) -> None:
    prefetch_item(items.items, index)


@unchecked
def put_word(buffer: Any, place: int, word: int) -> None:
    if not 0 <= place <= buffer.used - 8:
        raise IndexError("the word does not fit in the buffer")
    store_word(address(buffer.items) + place, word)


@unchecked
def wrapping_add(left: int, right: int) -> int:
    return left + right


@unchecked
def wrapping_multiply(left: int, right: int) -> int:
    return left * right


@unchecked
def wrapping_shift_left(number: int, bits: int) -> int:
    return number << (bits & 63)


@unchecked
def unsigned_remainder(number: int, divisor: int) -> int:
    if divisor <= 0:
        raise ValueError("the divisor must be positive")
    return number - unsigned_divide(number, divisor) * divisor
