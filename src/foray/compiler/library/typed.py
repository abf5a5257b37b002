"""The `foray.typed` module."""

from typing import TypeAlias, TypeVar

from foray.compiler.library.intrinsics import by_value, unchecked, unsigned_divide, unsigned_shift_right

__all__ = ["by_value", "unsigned_shift_right"]

F = TypeVar("F")

I32: TypeAlias = int
SELDOM_CHANGES = "seldom changes"
LEFT_OUT_IF_NONE = "left out if None"


def export(function: F) -> F:
    return function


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
