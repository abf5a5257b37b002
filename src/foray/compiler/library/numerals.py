"""Reads numbers from text."""

from math import inf, nan

from foray.compiler.library.decimals import decimal_of, nearest_float
from foray.compiler.library.letters import ascii_code

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
NO_DIGIT = 99
MAX_EXPONENT = 10**9


def digit_value(letter: str) -> int:
    code = ascii_code(ord(letter))
    if ord("0") <= code <= ord("9"):
        return code - ord("0")
    return (code | 0x20) - ord("a") + 10 if ord("a") <= code | 0x20 <= ord("z") else NO_DIGIT


def _signed(text: str) -> tuple[int, str]:
    return -1 if text.startswith("-") else 1, text[1:] if text.startswith(("+", "-")) else text


def _digits(text: str, base: int) -> str:
    """The digits of a numeral, less the underscores that may stand between them."""
    groups = text.split("_")
    if not all(group and all(digit_value(letter) < base for letter in group) for group in groups):
        raise ValueError("the text is not a number")
    return "".join(groups)


def parse_int(text: str, base: int) -> int:
    if not 2 <= base <= len(DIGITS):
        raise ValueError("the base must be from 2 to 36")
    sign, text = _signed(text.strip().lower())
    if (base, text[:2]) in ((2, "0b"), (8, "0o"), (16, "0x")):
        text = text[2:].removeprefix("_")
    number = 0
    for letter in _digits(text, base):
        number = number * base + sign * digit_value(letter)
    return number


def parse_float(text: str) -> float:
    sign, text = _signed(text.strip().lower())
    if text in ("inf", "infinity", "nan"):
        return nan if text == "nan" else sign * inf
    mantissa, marker, power = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    whole = _digits(whole, 10) if whole or not fraction else ""
    fraction = _digits(fraction, 10) if fraction else ""
    exponent = max(-MAX_EXPONENT, min(parse_int(power, 10), MAX_EXPONENT)) if marker else 0
    if power != power.lstrip():
        raise ValueError("the text is not a number")
    return sign * nearest_float(decimal_of(whole + fraction, len(whole) + exponent))
