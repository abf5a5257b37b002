"""The operators and methods of float that C, without its library, has no match for."""

from math import inf, isfinite, isinf, isnan, nan
from typing import Any

from foray.compiler.library.decimals import exact, nearest_float, rounded, shortest
from foray.compiler.library.exponentials import power, rooted, squared
from foray.compiler.library.formatting import general
from foray.compiler.library.intrinsics import (
    as_int,
    halt,
    has_method,
    magnitude,
    operand,
    truncate,
    type_name,
    with_sign,
)
from foray.compiler.library.numerals import parse_float

# From here on, every float is a whole number.
ALL_WHOLE = 2.0**52
MAX_PLACES = 400


def to_float(number: Any) -> float:
    if has_method(number, "__float__"):
        return number.__float__()
    if not isinstance(number, int | float) and not has_method(number, "__index__"):
        raise TypeError(f"must be real number, not {type_name(number)}")
    return number if isinstance(number, float) else as_int(number)


def to_int(real: float) -> int:
    if -(2.0**63) <= real < 2.0**63:
        return truncate(real)
    if isnan(real):
        raise ValueError("cannot convert float NaN to integer")
    if isinf(real):
        raise OverflowError("cannot convert float infinity to integer")
    halt(OverflowError, "the float does not fit an int's 64 bits")


def nearest_whole(real: float) -> float:
    """Halves go to the even neighbour, as they do in the addition."""
    size = magnitude(real)
    return with_sign(size + ALL_WHOLE - ALL_WHOLE, real) if size < ALL_WHOLE else real


def rounded_float(real: float, places: int) -> float:
    if not isfinite(real) or places > MAX_PLACES:
        return real
    decimal = exact(real)
    result = nearest_float(rounded(decimal, decimal.point + max(places, -MAX_PLACES)))
    if isinf(result):
        raise OverflowError("rounded value too large to represent")
    return with_sign(result, real)


def remainder(left: float, right: float) -> float:
    """Exact, and with the sign of `left`."""
    if not isfinite(left) or isnan(right):
        return nan
    rest, divisor = magnitude(left), magnitude(right)
    part = divisor
    while 2 * part <= rest:
        part *= 2
    while rest >= divisor:
        if rest >= part:
            rest -= part
        part /= 2
    return with_sign(rest, left)


def float_mod(left: float, right: float) -> float:
    if right == 0:
        raise ZeroDivisionError("division by zero")
    rest = remainder(left, right)
    if rest == 0:
        return with_sign(0.0, right)
    return rest + right if (rest < 0) != (right < 0) else rest


def float_floordiv(left: float, right: float) -> float:
    if right == 0:
        raise ZeroDivisionError("division by zero")
    rest = remainder(left, right)
    quotient = (left - rest) / right - (rest != 0 and (rest < 0) != (right < 0))
    if quotient == 0:
        return with_sign(0.0, left / right)
    whole = nearest_whole(quotient)
    return whole - 1 if whole - quotient == 0.5 else whole


def float_pow(base: float, exponent: float) -> float:
    if exponent == 2 and 0 < magnitude(base) < 1e150:
        return squared(magnitude(base))
    if exponent == 0.5 and 0 < base < inf:
        return rooted(base)
    result = unchecked_power(base, exponent)
    if isinf(result) and isfinite(base) and isfinite(exponent):
        raise OverflowError("~the result is too large for a float")
    return result


def unchecked_power(base: float, exponent: float) -> float:
    size = magnitude(base)
    if exponent == 0 or base == 1 or (size == 1 and isinf(exponent)):
        return 1.0
    if isnan(base) or isnan(exponent):
        return nan
    if base == 0 and -inf < exponent < 0:
        raise ZeroDivisionError("zero to a negative power")
    if base == 0 or isinf(base) or isinf(exponent):
        result = inf if (size > 1) == (exponent > 0) else 0.0
    elif base < 0 and not exponent.is_integer():
        halt(ValueError, "a negative number to a fractional power is complex, which does not compile")
    else:
        result = 1.0 if size == 1 else power(size, exponent)
    return with_sign(result, base) if exponent.is_integer() and not (exponent / 2).is_integer() else result


class FloatMethods:
    @staticmethod
    def _convert(value: Any = 0.0, /) -> float:
        value = operand(value)
        if not isinstance(value, str | int | float) and not has_method(value, "__float__"):
            raise TypeError(f"float() argument must be a string or a real number, not '{type_name(value)}'")
        return parse_float(value) if isinstance(value, str) else to_float(value)

    def __abs__(self: Any) -> float:
        return magnitude(self)

    def is_integer(self: Any) -> bool:
        return isfinite(self) and nearest_whole(self) == self

    def as_integer_ratio(self: Any) -> tuple[int, int]:
        if isnan(self):
            raise ValueError("cannot convert NaN to integer ratio")
        if isinf(self):
            raise OverflowError("cannot convert Infinity to integer ratio")
        denominator = 1
        while not (self * denominator).is_integer():
            denominator *= 2
        return to_int(self * denominator), denominator

    def __repr__(self: Any) -> str:
        if isnan(self):
            return "nan"
        sign = "-" if with_sign(1.0, self) < 0 else ""
        return sign + ("inf" if isinf(self) else general(shortest(self), 16, 1))
