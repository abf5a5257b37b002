"""The operators, methods and built-ins of int and bool that C has no match for."""

from typing import Any

from foray.compiler.library.intrinsics import as_int, operand, refuse, truncate, unchecked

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


def abs(number: Any) -> Any:
    if isinstance(number, int):
        return -number if number < 0 else as_int(number)
    return operand(number).__abs__()


def divmod(left: Any, right: Any) -> Any:
    return left // right, left % right


def pow(base: Any, exponent: Any) -> Any:
    return base**exponent


def round(number: Any) -> Any:
    refuse("not yet")


class IntMethods:
    @staticmethod
    def _convert(value: Any = 0) -> int:
        if isinstance(value, float):
            return truncate(value)
        return as_int(value)


class BoolMethods:
    @staticmethod
    def _convert(value: Any = False) -> bool:
        return True if value else False  # noqa: SIM210


class FloatMethods:
    @staticmethod
    def _convert(value: Any = 0.0) -> float:
        return value * 1.0  # type: ignore[no-any-return]
