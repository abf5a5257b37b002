"""format() and the specs of f-strings."""

from enum import Enum
from math import isfinite, isnan
from typing import Any

from foray.compiler.library.decimals import Decimal, exact, rounded, shortest
from foray.compiler.library.floats import to_float
from foray.compiler.library.intrinsics import (
    as_int,
    halt,
    has_method,
    operand,
    seldom_called,
    shows_as_value,
    type_name,
    unchecked,
    unsigned_divide,
    with_sign,
)
from foray.compiler.library.numerals import DIGITS
from foray.compiler.library.printing import to_str
from foray.compiler.library.strings import CODE_POINTS

ABSENT = -1


class Spec:
    """`[[fill]align][sign][z][#][0][width][grouping][.precision][kind]`."""

    @seldom_called
    def __init__(self, text: str, usual_align: str) -> None:
        self.rest = text
        self.fill = ""
        if len(text) > 1 and text[1] in "<>^=":
            self.fill, self.rest = text[0], text[1:]
        align = self._take("<>^=")
        self.sign = self._take("+- ")
        self.drops_minus_zero = self._take("z") != ""
        self.has_prefix = self._take("#") != ""
        has_zero = not self.fill and self._take("0") != ""
        self.fill = self.fill or ("0" if has_zero else " ")
        self.align = align or ("=" if has_zero and usual_align == ">" else usual_align)
        self.width = self._number()
        self.grouping = self._take(",_")
        has_point = self._take(".") != ""
        self.precision = self._number() if has_point else ABSENT
        if has_point and self._take(",_"):
            halt(NotImplementedError, "a format spec that groups the digits after the point does not compile")
        self.kind = self.rest
        _expect(len(self.kind) <= 1 and has_point == (self.precision != ABSENT))

    @seldom_called
    def _take(self, options: str) -> str:
        if not self.rest or self.rest[0] not in options:
            return ""
        taken, self.rest = self.rest[0], self.rest[1:]
        return taken

    def _number(self) -> int:
        number = ABSENT
        while digit := self._take("0123456789"):
            number = 10 * max(number, 0) + ord(digit) - ord("0")
        return number

    @seldom_called
    def padded(self, lead: str, text: str) -> str:
        room = self.width - len(lead) - len(text)
        if self.align == "=":
            return lead + self.fill * room + text
        before = 0 if self.align == "<" else room if self.align == ">" else room // 2
        return self.fill * before + lead + text + self.fill * (room - before)

    @seldom_called
    def number(self, is_negative: bool, prefix: str, whole: str, rest: str) -> str:
        lead = ("-" if is_negative else "" if self.sign == "-" else self.sign) + prefix
        if self.grouping and whole:
            size = 4 if self.kind and self.kind in "boxX" else 3
            # Zeros that pad the number are grouped too.
            least = self.width - len(lead) - len(rest) if self.fill == "0" and self.align == "=" else 0
            digits, whole = whole, ""
            while digits or len(whole) < least:
                separator = self.grouping if len(whole) % (size + 1) == size else ""
                whole, digits = (digits[-1:] or "0") + separator + whole, digits[:-1]
        text = whole + rest
        if self.kind and self.kind in "XEFG":
            lead, text = lead.upper(), text.upper()
        return self.padded(lead, text)


def _expect(is_valid: bool) -> None:
    if not is_valid:
        raise ValueError("~the format spec is wrong for this value")


def _expect_kind(spec: Spec, kinds: str, name: str) -> None:
    if spec.kind not in kinds:
        _expect(not spec.grouping)
        raise ValueError(f"Unknown format code '{spec.kind}' for object of type '{name}'")


def format(value: Any, format_spec: str = "", /) -> str:
    if has_method(value, "__format__"):
        return value.__format__(format_spec)
    if not format_spec:
        return to_str(value)
    value = operand(value) if not isinstance(value, Enum) or shows_as_value(value) else to_str(value)
    if isinstance(value, float):
        return _float(value, Spec(format_spec, ">"))
    if isinstance(value, int):
        return _int(as_int(value), Spec(format_spec, ">"), type_name(value))
    if not isinstance(value, str):
        raise TypeError(f"unsupported format string passed to {type_name(value)}.__format__")
    spec, text = Spec(format_spec, "<"), to_str(value)
    _expect_kind(spec, "s", "str")
    _expect(spec.align != "=" and not (spec.sign or spec.grouping or spec.has_prefix or spec.drops_minus_zero))
    return spec.padded("", text if spec.precision == ABSENT else text[: spec.precision])


@unchecked
def _in_base(number: int, base: int) -> str:
    """The digits of its size."""
    size, digits = max(number, -number), ""
    while size or not digits:
        higher = unsigned_divide(size, base)
        size, digits = higher, DIGITS[size - higher * base] + digits
    return digits


@seldom_called
def _int(number: int, spec: Spec, name: str) -> str:
    _expect_kind(spec, "bcdnoxXeEfFgG%", name)
    if spec.kind not in "bcdnoxX":
        return _float(to_float(number), spec)
    if spec.precision != ABSENT:
        raise ValueError("Precision not allowed in integer format specifier")
    base = 10 if spec.kind in "cdn" else 2 if spec.kind == "b" else 8 if spec.kind == "o" else 16
    _expect(not spec.drops_minus_zero and (spec.kind in "d" or spec.grouping in ("" if base == 10 else "_")))
    if spec.kind == "c":
        _expect(not (spec.sign or spec.has_prefix))
        if not 0 <= number < CODE_POINTS:
            raise OverflowError("~the number is no character's")
        return spec.padded("", chr(number))
    return spec.number(
        number < 0, "0" + spec.kind if spec.has_prefix and base != 10 else "", _in_base(number, base), ""
    )


def bin(number: Any, /) -> str:
    number = as_int(number)
    return f"{'-' * (number < 0)}0b{_in_base(number, 2)}"


def oct(number: Any, /) -> str:
    number = as_int(number)
    return f"{'-' * (number < 0)}0o{_in_base(number, 8)}"


def hex(number: Any, /) -> str:
    number = as_int(number)
    return f"{'-' * (number < 0)}0x{_in_base(number, 16)}"


@seldom_called
def _fixed(number: Decimal, places: int) -> str:
    zeros = max(1 - number.point, 0)
    point = number.point + zeros
    digits = ("0" * zeros + number.digits).ljust(point + places, "0")
    return f"{digits[:point]}.{digits[point:]}" if places > 0 else digits


def _scientific(number: Decimal, places: int) -> str:
    exponent = number.point - 1
    sign, zero = "-" if exponent < 0 else "+", "0" if abs(exponent) < 10 else ""
    return f"{_fixed(Decimal(1, number.digits), places)}e{sign}{zero}{abs(exponent)}"


def general(number: Decimal, max_point: int, min_places: int) -> str:
    """All the digits, with an exponent if the number is very large or small."""
    if -4 < number.point <= max_point:
        return _fixed(number, max(len(number.digits) - number.point, min_places))
    return _scientific(number, len(number.digits) - 1)


@seldom_called
def _float(real: float, spec: Spec) -> str:
    _expect_kind(spec, "eEfFgGn%", "float")
    _expect(spec.kind != "n" or not spec.grouping)
    real, suffix = (real * 100, "%") if spec.kind == "%" else (real, "")
    is_negative = with_sign(1.0, real) < 0 and not isnan(real)
    if not isfinite(real):
        return spec.number(is_negative, "", "", ("nan" if isnan(real) else "inf") + suffix)
    number, places = exact(real), 6 if spec.precision == ABSENT else spec.precision
    if not spec.kind and spec.precision == ABSENT:
        text = general(shortest(real), 16, 1)
    elif spec.kind in "gGn":
        count, min_places = max(places, 1), 0 if spec.kind else 1
        number = rounded(number, count)
        number = Decimal(number.point, number.digits.ljust(count, "0")) if spec.has_prefix else number
        text = general(number, count - min_places, min_places)
    elif spec.kind in "eE":
        text = _scientific(rounded(number, places + 1), places)
    else:
        text = _fixed(rounded(number, number.point + places), places)
    rest = text.lstrip("0123456789")
    point = "." if spec.has_prefix and "." not in rest else ""
    is_negative = is_negative and not (spec.drops_minus_zero and not text.strip("0.e+"))
    return spec.number(is_negative, "", text[: len(text) - len(rest)], point + rest + suffix)
