"""The operators, methods and built-ins of int and bool that C has no match for."""

from collections.abc import Iterable
from typing import Any

from foray.compiler.library.floats import nearest_whole, rounded_float, to_int
from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    count_ones,
    given,
    has_method,
    is_below,
    leading_zeros,
    operand,
    refuse,
    seldom_called,
    unchecked,
    unsigned_divide,
)
from foray.compiler.library.numerals import parse_int

MAX_EXACT = 2**53
INT_MIN = -(2**63)


@unchecked
def int_floordiv(left: int, right: int) -> int:
    if right > 0 and left >= 0:
        return left // right
    if right == 0:
        raise ZeroDivisionError("division by zero")
    if right == -1 and left == INT_MIN:
        raise OverflowError("the result does not fit in 64 bits")
    return left // right - (left % right != 0 and (left < 0) != (right < 0))


@unchecked
def int_mod(left: int, right: int) -> int:
    if right > 0 and left >= 0:
        return left % right
    if right == 0:
        raise ZeroDivisionError("modulo by zero")
    remainder = 0 if right == -1 else left % right
    return remainder + right if remainder != 0 and (remainder < 0) != (right < 0) else remainder


@unchecked
def int_lshift(number: int, bits: int) -> int:
    if bits < 0:
        raise ValueError("negative shift count")
    if number != 0 and (bits > 63 or (number << bits) >> bits != number):
        raise OverflowError("the result does not fit in 64 bits")
    return number << (bits & 63)


@unchecked
def int_rshift(number: int, bits: int) -> int:
    if bits < 0:
        raise ValueError("negative shift count")
    return number >> min(bits, 63)


def int_truediv(left: int, right: int) -> float:
    if -MAX_EXACT <= left <= MAX_EXACT and -MAX_EXACT <= right <= MAX_EXACT:
        return float(left) / float(right)
    return _long_quotient(left, right)


@seldom_called
@unchecked
def _long_quotient(left: int, right: int) -> float:
    """Divide bit by bit until there are more bits than a float keeps, so that the result is rounded only once."""
    if left == 0 or right == 0:
        return float(left) / float(right)
    divisor = max(right, -right)
    quotient = unsigned_divide(max(left, -left), divisor)
    remainder, scale = max(left, -left) - quotient * divisor, 1.0
    while is_below(quotient, 4 * MAX_EXACT):
        quotient, remainder, scale = 2 * quotient, 2 * remainder, 2 * scale
        if not is_below(remainder, divisor):
            quotient, remainder = quotient + 1, remainder - divisor
    size = abs(float(quotient | (remainder != 0))) / scale
    return size if (left < 0) == (right < 0) else -size


def int_pow(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("an int to a negative power would be a float; write float(...) around the base")
    result = base if exponent & 1 else 1
    while exponent := exponent >> 1:
        base *= base
        if exponent & 1:
            result *= base
    return result


def abs_of(number: Any, /) -> Any:
    number = operand(number)
    if isinstance(number, int):
        return -number if number < 0 else as_int(number)
    if not has_method(number, "__abs__"):
        refuse("abs() needs a number, not {}; take it of each item", number)
    return number.__abs__()


def divmod(left: Any, right: Any, /) -> Any:
    return left // right, left % right


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0 or mod == 0:
        raise ValueError("pow() with a modulus needs one that is not 0, and a power that is not negative")
    result = 1 % mod
    while exp:
        base %= mod
        result = result * base % mod if exp & 1 else result
        base, exp = base * base, exp >> 1
    return result


def round(number: Any, ndigits: Any = None) -> Any:
    number = operand(number)
    if ndigits is None:
        return to_int(nearest_whole(number)) if isinstance(number, float) else as_int(number)
    if isinstance(number, float):
        return rounded_float(number, as_int(ndigits))
    if ndigits >= 0:
        return as_int(number)
    unit = 10**-ndigits
    units, rest = number // unit, number % unit
    return (units + (2 * rest + (units & 1) > unit)) * unit


def _is_little(byteorder: str) -> bool:
    if byteorder not in ("little", "big"):
        raise ValueError("byteorder must be 'little' or 'big'")
    return byteorder == "little"


class Bits:
    """The methods that int and bool share."""

    @unchecked
    def bit_length(self: Any) -> int:
        return 64 - leading_zeros(max(as_int(self), -self))

    @unchecked
    def bit_count(self: Any) -> int:
        return count_ones(max(as_int(self), -self))

    def is_integer(self: Any) -> bool:
        return True

    def to_bytes(self: Any, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
        data, number = bytearray(length), as_int(self)
        for index in range(length):
            data[index if _is_little(byteorder) else length - 1 - index] = number & 0xFF
            number >>= 8
        is_negative = signed and length > 0 and self >> (8 * length - 1) & 1 == 1
        if number != -is_negative:
            raise OverflowError("the int does not fit in that many bytes")
        return bytes(data)

    @staticmethod
    def from_bytes(bytes: Iterable[int], byteorder: str = "big", *, signed: bool = False) -> int:
        data = bytearray(bytes)
        if _is_little(byteorder):
            data.reverse()
        number = -(signed and len(data) > 0 and data[0] >= 0x80)
        for byte in data:
            number = number << 8 | byte
        return number


class IntMethods(Bits):
    @staticmethod
    def _convert(value: Any = 0, /, base: Any = OMITTED) -> int:
        value = operand(value)
        if isinstance(value, str) or given(base):
            return parse_int(value, base if given(base) else 10)
        return to_int(value) if isinstance(value, float) else as_int(value)


class BoolMethods(Bits):
    @staticmethod
    def _convert(value: Any = False, /) -> bool:
        return True if value else False
