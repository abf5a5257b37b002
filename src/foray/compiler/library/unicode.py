"""UTF-8."""

from typing import Any

from foray.compiler.library.buffers import ByteArray
from foray.compiler.library.intrinsics import address, halt, load_byte, unchecked
from foray.compiler.library.strings import new_str

# The least code point that needs each number of following bytes.
LEAST = (0, 0x80, 0x800, 0x10000)


def is_scalar(point: int) -> bool:
    return point < 0xD800 or 0xE000 <= point < 0x110000


@unchecked
def append_utf8(text: ByteArray, point: int) -> None:
    following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
    text.append((0xFF80 >> following | point >> 6 * following) & 0xFF if following else point)
    for index in range(following - 1, -1, -1):
        text.append(0x80 | (point >> 6 * index) & 0x3F)


@unchecked
def read_utf8(at: int, end: int) -> tuple[int, int]:
    """The address after one code point and the point, or the address 0."""
    first = load_byte(at)
    if first < 0x80:
        return at + 1, first
    following = (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0)
    if following == 0 or first >= 0xF8 or end - at <= following:
        return 0, 0
    point = first & (0x3F >> following)
    for offset in range(1, following + 1):
        if load_byte(at + offset) & 0xC0 != 0x80:
            return 0, 0
        point = point << 6 | load_byte(at + offset) & 0x3F
    return (at + following + 1, point) if point >= LEAST[following] and is_scalar(point) else (0, 0)


def _limit(encoding: Any) -> int:
    """The first code point that an encoding lacks."""
    if encoding is None or encoding.lower() in ("utf-8", "utf8"):
        return 0x110000
    if encoding.lower() != "ascii":
        halt(LookupError, "only the encodings utf-8 and ascii compile")
    return 0x80


@unchecked
def decoded(data: Any, encoding: Any = None) -> Any:
    limit = _limit(encoding)
    text, count = new_str(data.used), 0
    at = address(data.items)
    end = at + data.used
    while at < end:
        at, point = read_utf8(at, end)
        if not at or point >= limit:
            raise UnicodeDecodeError("~the bytes are not text in that encoding")
        text.items[count] = point
        count += 1
    text.used = count
    return text


def encoded(text: Any, encoding: Any = None) -> ByteArray:
    data, limit = ByteArray(), _limit(encoding)
    for index in range(text.used):
        if not is_scalar(text.items[index]) or text.items[index] >= limit:
            raise UnicodeEncodeError("~the encoding lacks a character")
        append_utf8(data, text.items[index])
    return data
