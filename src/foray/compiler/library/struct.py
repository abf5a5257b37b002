"""The `struct` module, with the sizes that C's types have in the sandbox."""

import math
from typing import Any

from foray.compiler.library.exceptions import throw
from foray.compiler.library.floats import nearest_whole
from foray.compiler.library.intrinsics import float_bits, float_from_bits, halt

__all__ = ["calcsize", "error", "pack", "unpack", "unpack_from"]

SIZES = ("xcbB?s", "hH", "iIlLf", "qQd")
"""The codes that take 1, 2, 4 and 8 bytes."""


class error(Exception): ...


def size_of(code: str) -> int:
    for index, codes in enumerate(SIZES):
        if code in codes:
            return 1 << index
    halt(NotImplementedError, "this type code does not compile")


def fits(number: int, code: str) -> bool:
    bits = 8 * size_of(code)
    return number >> bits - 1 in (0, -1) if code.islower() else number >> bits == 0


def as_single(real: float) -> float:
    """The nearest float of 32 bits."""
    unit = math.ldexp(1.0, max(math.frexp(real)[1], -125) - 24)
    result = nearest_whole(real / unit) * unit
    return math.copysign(math.inf, real) if abs(result) >= 2.0**128 else result


def _fields(layout: str) -> tuple[list[tuple[str, int, int]], int]:
    """The code, offset and size of each value, and the size of the whole."""
    fields, end, digits, is_aligned = [], 0, "", layout[:1] not in ("<", ">", "!", "=")
    for code in layout[layout[:1] in ("<", ">", "!", "=", "@") :]:
        if code.isdigit():
            digits += code
        elif not code.isspace():
            count, size, digits = int(digits or "1"), size_of(code), ""
            end += -end % size if is_aligned else 0
            fields += [(code, end, count)] if code == "s" else [(code, end + at * size, size) for at in range(count)]
            end += count * size
    return [field for field in fields if field[0] != "x"], end


def _order(layout: str) -> str:
    return "big" if layout[:1] in (">", "!") else "little"


def calcsize(layout: str, /) -> int:
    return _fields(layout)[1]


def _packed(value: Any, code: str, size: int, order: str) -> bytes:
    if isinstance(value, bytes) and (code == "s" or (code == "c" and len(value) == 1)):
        return bytes(value[:size]).ljust(size, b"\0")
    if code == "?":
        return bytes([bool(value)])
    if isinstance(value, int | float) and code == "d":
        return float_bits(float(value)).to_bytes(8, order, signed=True)
    if isinstance(value, int | float) and code == "f":
        single = as_single(float(value))
        if not math.isfinite(single) and not math.isinf(value):
            halt(NotImplementedError, "packing NaN, or a float too large for its code, does not compile")
        bits = float_bits(single * 2.0**-896)
        return ((bits >> 32 & 1 << 31) | (bits >> 29 & (1 << 31) - 1)).to_bytes(4, order)
    if not isinstance(value, int) or code in "sc" or not fits(value, code):
        throw(error, "the value does not suit its code", True)
    return value.to_bytes(size, order, signed=code.islower())


def pack(layout: str, /, *values: Any) -> bytes:
    fields, end = _fields(layout)
    if len(fields) != len(values):
        raise error(f"pack expected {len(fields)} items for packing (got {len(values)})")
    data = bytearray(end)
    for (code, at, size), value in zip(fields, values, strict=False):
        data[at : at + size] = _packed(value, code, size, _order(layout))
    return bytes(data)


def _unpacked(data: bytes, code: str, order: str) -> Any:
    if code in "sc?":
        return data != b"\0" if code == "?" else data
    number = int.from_bytes(data, order, signed=code.islower())
    if code == "f":
        top = 0x700 << 52 if number >> 23 & 0xFF == 0xFF else 0
        return math.copysign(float_from_bits((number & (1 << 31) - 1) << 29 | top) * 2.0**896, number)
    return float_from_bits(number) if code == "d" else number


def unpack_from(layout: str, /, buffer: Any, offset: int = 0) -> Any:
    (fields, end), data = _fields(layout), bytes(buffer[offset:])
    if len(data) < end:
        throw(error, "the buffer is too short", True)
    return tuple(_unpacked(data[at : at + size], code, _order(layout)) for code, at, size in fields)


def unpack(layout: str, buffer: Any, /) -> Any:
    if len(buffer) != calcsize(layout):
        raise error(f"unpack requires a buffer of {calcsize(layout)} bytes")
    return unpack_from(layout, buffer)
