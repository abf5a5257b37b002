"""The syntax of JSON. Positions are addresses, and a position of 0 means that the text is wrong."""

from dataclasses import dataclass

from foray.compiler.library.buffers import ByteArray, MemoryView, view_at
from foray.compiler.library.intrinsics import (
    address,
    by_value,
    compact,
    field_default,
    field_of,
    is_below,
    load_byte,
    load_word,
    member_index,
    seldom_called,
    store_word,
    unchecked,
    zeroed,
)
from foray.compiler.library.unicode import append_utf8, read_utf8

# For the derived modules, which import everything here.
__all__ = ["field_default", "field_of", "member_index", "store_word", "zeroed"]

QUOTE = 0x22
COMMA = 0x2C
MINUS = 0x2D
ZERO = 0x30
COLON = 0x3A
OPEN_ARRAY = 0x5B
BACKSLASH = 0x5C
OPEN_OBJECT = 0x7B
# In ASCII, each closing bracket comes two after its opening one.
TO_CLOSING = 2
# No UTF-8 has this byte.
END_OF_CHOICE = 0xFF
EIGHT_SPACES = 0x2020202020202020
SCALAR_ROOM = 32
ESCAPES = b'"\\/bfnrt'
ESCAPED = b'"\\/\b\f\n\r\t'


@unchecked
@by_value
@dataclass
class Output:
    buffer: ByteArray

    def room(self, at: int, count: int) -> int:
        """Make sure of `count` bytes at `at`, which may move."""
        return at if at + count <= address(self.buffer.items) + self.buffer.capacity else self._moved(at, count)

    @seldom_called
    def _moved(self, at: int, count: int) -> int:
        self.buffer.used = at - address(self.buffer.items)
        self.buffer._grow(self.buffer.used + count)
        return address(self.buffer.items) + self.buffer.used


@unchecked
def byte_at(at: int, end: int) -> int:
    """The byte there, or 0 at the end, which is valid nowhere."""
    return load_byte(at) if at < end else 0


@unchecked
def skip_space(at: int, end: int) -> int:
    return at if at == end or load_byte(at) > 0x20 else _skip_much_space(at, end)


@seldom_called
@unchecked
def _skip_much_space(at: int, end: int) -> int:
    while byte_at(at, end) in (0x20, 0x0A, 0x0D, 0x09):
        at += 1
        while end - at >= 8 and load_word(at) == EIGHT_SPACES:
            at += 8
        # A processor would wait for a count of the rest, but it guesses where a loop ends.
        while end - at >= 8 and load_word(at) & 0xFFFF == EIGHT_SPACES & 0xFFFF:
            at += 2
    return at


@unchecked
def expect(at: int, end: int, byte: int) -> int:
    if byte_at(at, end) != byte:
        at = _skip_much_space(at, end)
        if byte_at(at, end) != byte:
            return 0
    return at + 1


@unchecked
def expect_word(at: int, end: int, word: bytes) -> int:
    at = skip_space(at, end)
    return at + len(word) if end - at >= len(word) and view_at(at, len(word)) == word else 0


@seldom_called
@unchecked
def open_group(at: int, end: int, opening: int) -> tuple[int, bool]:
    """Step into an array or an object, and say whether it has a first item."""
    at = expect(at, end, opening)
    if not at:
        return 0, False
    at = skip_space(at, end)
    return (at + 1, False) if byte_at(at, end) == opening + TO_CLOSING else (at, True)


@unchecked
def continue_group(at: int, end: int, opening: int) -> tuple[int, bool]:
    at = skip_space(at, end)
    if byte_at(at, end) == COMMA:
        return at + 1, True
    return at + 1 if byte_at(at, end) == opening + TO_CLOSING else 0, False


@unchecked
def read_string(at: int, end: int) -> tuple[int, MemoryView]:
    """The UTF-8 that a string stands for: the text itself, unless it has escapes."""
    start = expect(at, end, QUOTE)
    if not start:
        return 0, view_at(0, 0)
    at = start
    while 0x20 <= (byte := byte_at(at, end)) < 0x80 and byte != BACKSLASH:
        if byte == QUOTE:
            return at + 1, view_at(start, at - start)
        at += 1
    return _read_any_string(start, end)


@compact
@unchecked
def _read_any_string(at: int, end: int) -> tuple[int, MemoryView]:
    text = ByteArray()
    while at and (byte := byte_at(at, end)) != QUOTE:
        if byte < 0x20:
            return 0, view_at(0, 0)
        at, point = _read_escape(at + 1, end) if byte == BACKSLASH else read_utf8(at, end)
        append_utf8(text, point)
    return at and at + 1, view_at(address(text.items), text.used)


@unchecked
def _read_escape(at: int, end: int) -> tuple[int, int]:
    for index, letter in enumerate(ESCAPES):
        if byte_at(at, end) == letter:
            return at + 1, ESCAPED[index]
    high = _hex_unit(at, end)
    if high < 0 or 0xDC00 <= high < 0xE000:
        return 0, 0
    if not 0xD800 <= high < 0xDC00:
        return at + 5, high
    low = _hex_unit(at + 6, end) if byte_at(at + 5, end) == BACKSLASH else -1
    return (at + 11, 0x10000 + ((high - 0xD800) << 10) + low - 0xDC00) if 0xDC00 <= low < 0xE000 else (0, 0)


@seldom_called
@unchecked
def _hex_unit(at: int, end: int) -> int:
    """The number in `uXXXX`, or -1."""
    unit = 0
    for offset in range(1, 5):
        byte = byte_at(at + offset, end)
        if not (is_below(byte - ZERO, 10) or is_below((byte | 0x20) - 0x61, 6)):
            return -1
        unit = 16 * unit + (byte & 15) + 9 * (byte > COLON)
    return unit if byte_at(at, end) == 0x75 else -1


@unchecked
def read_choice(at: int, end: int, choices: bytes) -> tuple[int, int]:
    """Read a string, and say which of the choices it is, or -1. Each choice is followed by END_OF_CHOICE."""
    at, text = read_string(at, end)
    index = place = 0
    while place < len(choices):
        start = place
        while place - start < text.used and text.items[place - start] == choices.items[place]:
            place += 1
        if place - start == text.used and choices.items[place] == END_OF_CHOICE:
            return at, index
        while choices.items[place] != END_OF_CHOICE:
            place += 1
        index, place = index + 1, place + 1
    return at, -1


@unchecked
def read_key(at: int, end: int, keys: bytes) -> tuple[int, int]:
    at, index = read_choice(at, end, keys)
    at = at and expect(at, end, COLON)
    return at + (at and byte_at(at, end) == 0x20), index


@seldom_called
@unchecked
def _skip_digits(at: int, end: int) -> int:
    start = at
    while is_below(byte_at(at, end) - ZERO, 10):
        at += 1
    return at if at > start else 0


@unchecked
def skip_number(at: int, end: int) -> int:
    at += byte_at(at, end) == MINUS
    at = at + 1 if byte_at(at, end) == ZERO else _skip_digits(at, end)
    if at and byte_at(at, end) == 0x2E:
        at = _skip_digits(at + 1, end)
    if at and byte_at(at, end) | 0x20 == 0x65:
        at = _skip_digits(at + 1 + (byte_at(at + 1, end) in (0x2B, MINUS)), end)
    return at


@unchecked
def _skip_scalar(at: int, end: int) -> int:
    first = byte_at(at, end)
    if first == QUOTE:
        return read_string(at, end)[0]
    if first < OPEN_ARRAY:
        return skip_number(at, end)
    return expect_word(at, end, b"true" if first == 0x74 else b"false" if first == 0x66 else b"null")


@seldom_called
@unchecked
def skip_value(at: int, end: int) -> int:
    """It keeps its own stack of open brackets, so no depth of nesting can exhaust the real one."""
    groups = ByteArray()
    while True:
        at = skip_space(at, end)
        first, more = byte_at(at, end), False
        if first in (OPEN_ARRAY, OPEN_OBJECT):
            at, more = open_group(at, end, first)
            if more:
                groups.append(first)
        else:
            at = _skip_scalar(at, end)
        while at and not more and groups.used:
            at, more = continue_group(at, end, groups[-1])
            groups.used -= not more
        if at and more and groups[-1] == OPEN_OBJECT:
            at = read_key(at, end, b"")[0]
        if not at or not more:
            return at
