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


def _is_numeral(text: str, base: int) -> bool:
    """Underscores may stand between its digits."""
    return all(group and all(digit_value(letter) < base for letter in group) for group in text.split("_"))


def parse_int(text: str, base: int) -> int:
    if base != 0 and not 2 <= base <= len(DIGITS):
        raise ValueError("int() base must be >= 2 and <= 36, or 0")
    sign, digits = _signed(text.strip().lower())
    marked = 2 if digits[:2] == "0b" else 8 if digits[:2] == "0o" else 16 if digits[:2] == "0x" else 0
    radix = base or marked or (1 if digits[:1] == "0" else 10)
    if radix == marked:
        digits = digits[2:].removeprefix("_")
    if not _is_numeral(digits, radix):
        raise ValueError(f"invalid literal for int() with base {base}: {text!r:.200}")
    number = 0
    for letter in digits.replace("_", ""):
        number = number * radix + sign * digit_value(letter)
    return number


def parse_float(text: str) -> float:
    sign, rest = _signed(text.strip().lower())
    if rest in ("inf", "infinity", "nan"):
        return nan if rest == "nan" else sign * inf
    mantissa, marker, power = rest.partition("e")
    whole, _, fraction = mantissa.partition(".")
    is_sound = all(_is_numeral(part, 10) for part in (whole, fraction) if part) and whole + fraction != ""
    if not is_sound or (marker and not _is_numeral(_signed(power)[1], 10)):
        raise ValueError(f"could not convert string to float: {text!r}")
    whole, fraction = whole.replace("_", ""), fraction.replace("_", "")
    exponent = max(-MAX_EXPONENT, min(parse_int(power, 10), MAX_EXPONENT)) if marker else 0
    return sign * nearest_float(decimal_of(whole + fraction, len(whole) + exponent))
