"""The operators, methods and built-ins of int and bool that C has no match for."""

from typing import Any

from foray.compiler.library.buffers import Bytes
from foray.compiler.library.floats import nearest_whole, rounded_float, to_int
from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    count_ones,
    given,
    halt,
    has_method,
    is_below,
    leading_zeros,
    not_negative,
    operand,
    seldom_called,
    type_name,
    unchecked,
    unsigned_divide,
)
from foray.compiler.library.numerals import parse_int
from foray.compiler.library.powers import any_power

RAISES_AS_OPERATORS_DO = True

MAX_EXACT = 2**53
INT_MIN = -(2**63)


@unchecked
def int_floordiv(left: int, right: int) -> int:
    if right > 0:
        return left // right if left >= 0 else ~(~left // right)
    if right == 0:
        raise ZeroDivisionError("division by zero")
    if right == -1 and left == INT_MIN:
        halt(OverflowError, "the result does not fit in 64 bits")
    return left // right - (left > 0 and left % right != 0)


@unchecked
def int_mod(left: int, right: int) -> int:
    if right > 0:
        remainder = left % right
        return remainder if remainder >= 0 else not_negative(remainder + right)
    if right == 0:
        raise ZeroDivisionError("division by zero")
    remainder = 0 if right == -1 else left % right
    return remainder + right if remainder > 0 else remainder


@unchecked
def int_lshift(number: int, bits: int) -> int:
    if bits < 0:
        raise ValueError("negative shift count")
    if number != 0 and (bits > 63 or (number << bits) >> bits != number):
        halt(OverflowError, "the result does not fit in 64 bits")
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
        halt(ValueError, "an int to a negative power would be a float; write float(...) around the base")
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
        raise TypeError(f"bad operand type for abs(): '{type_name(number)}'")
    return number.__abs__()


def divmod(left: Any, right: Any, /) -> Any:
    if has_method(left, "__divmod__"):
        return left.__divmod__(right)
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        halt(NotImplementedError, "divmod() compiles for numbers, and for a class that has `__divmod__`")
    return left // right, left % right


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return any_power(base, exp) if isinstance(base, int) and isinstance(exp, int) else base**exp
    if not (isinstance(base, int) and isinstance(exp, int) and isinstance(mod, int)):
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    if mod == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    result, size, left = 1, abs(mod), abs(exp)
    factor = base % size if exp >= 0 else _inverse(base % size, size)
    while left:
        result = modular_product(result, factor, size) if left & 1 else result
        factor, left = modular_product(factor, factor, size), left >> 1
    return result % mod


def _inverse(number: int, modulus: int) -> int:
    rest, factor, other = modulus, 1, 0
    while rest:
        number, rest, factor, other = rest, number % rest, other, factor - number // rest * other
    if number != 1:
        raise ValueError("base is not invertible for the given modulus")
    return factor % modulus


@unchecked
def modular_product(one: int, other: int, modulus: int) -> int:
    """By doubling and adding, where the whole product would not fit."""
    if (one | other) < 2**31:
        return one * other % modulus
    total = 0
    while other:
        if other & 1:
            total += one - modulus if total >= modulus - one else one
        one, other = one + (one - modulus if one >= modulus - one else one), other >> 1
    return total


def round(number: Any, ndigits: Any = None) -> Any:
    if has_method(number, "__round__"):
        return number.__round__() if ndigits is None else number.__round__(ndigits)
    if not isinstance(number, int | float):
        raise TypeError(f"type {type_name(number)} doesn't define __round__ method")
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
        raise ValueError("byteorder must be either 'little' or 'big'")
    return byteorder == "little"


class Bits:
    """The methods that int and bool share."""

    @unchecked
    def bit_length(self: Any) -> int:
        return 64 - leading_zeros(max(as_int(self), -self))

    @unchecked
    def bit_count(self: Any) -> int:
        return count_ones(max(as_int(self), -self))

    @property
    def numerator(self: Any) -> int:
        return as_int(self)

    @property
    def denominator(self: Any) -> int:
        return 1

    def as_integer_ratio(self: Any) -> tuple[int, int]:
        return as_int(self), 1

    def is_integer(self: Any) -> bool:
        return True

    def to_bytes(self: Any, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
        data, number = bytearray(length), as_int(self)
        for index in range(length):
            data[index if _is_little(byteorder) else length - 1 - index] = number & 0xFF
            number >>= 8
        is_negative = signed and length > 0 and self >> (8 * length - 1) & 1 == 1
        if self < 0 and not signed:
            raise OverflowError("can't convert negative int to unsigned")
        if number != -is_negative:
            raise OverflowError("int too big to convert")
        return bytes(data)

    @staticmethod
    def from_bytes(bytes: Any, byteorder: str = "big", *, signed: bool = False) -> int:
        if isinstance(bytes, int) and not has_method(bytes, "__bytes__"):
            raise TypeError("~an int cannot be made into bytes")
        data = bytearray(Bytes(bytes)) if has_method(bytes, "__bytes__") else bytearray(bytes)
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
        if isinstance(value, str):
            return parse_int(value, base if given(base) else 10)
        if isinstance(value, bytes):
            return int(value.decode(), base if given(base) else 10)
        if given(base):
            raise TypeError("int() can't convert non-string with explicit base")
        if has_method(value, "__int__"):
            return value.__int__()
        if not isinstance(value, int | float) and not has_method(value, "__index__"):
            raise TypeError(
                f"int() argument must be a string, a bytes-like object or a real number, not '{type_name(value)}'"
            )
        return to_int(value) if isinstance(value, float) else as_int(value)


class BoolMethods(Bits):
    @staticmethod
    def _convert(value: Any = False, /) -> bool:
        return True if value else False
