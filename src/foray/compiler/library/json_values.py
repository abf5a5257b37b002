"""JSON writers and readers of the built-in types. A `codec` is the derived module for an inner type."""

from typing import Any, Generic, TypeVar

from foray.compiler.library.buffers import Bytes, MemoryView, view_at
from foray.compiler.library.intrinsics import (
    address,
    bytes_at,
    compact,
    from_fields,
    is_below,
    is_noted,
    load_byte,
    load_word,
    move_items,
    same_bits,
    same_object,
    same_type,
    seldom_called,
    store_byte,
    store_word,
    unchecked,
    zeroed,
)
from foray.compiler.library.json_text import (
    BACKSLASH,
    COMMA,
    ESCAPED,
    ESCAPES,
    MINUS,
    OPEN_ARRAY,
    QUOTE,
    SCALAR_ROOM,
    TO_CLOSING,
    ZERO,
    Output,
    byte_at,
    continue_group,
    expect_word,
    open_group,
    read_string,
    skip_number,
    skip_space,
    skip_value,
)
from foray.compiler.library.lists import List
from foray.compiler.library.unicode import decoded, encoded

T = TypeVar("T")
Item = TypeVar("Item")

# The words, as they lie in memory.
NULL = 0x6C6C756E
TRUE = 0x65757274
FALSE = 0x65736C6166
HEX_DIGITS = b"0123456789abcdef"
INT_MIN = -(2**63)


@unchecked
def write_raw(out: Output, at: int, text: Any) -> int:
    at = out.room(at, text.used)
    move_items(bytes_at(at), 0, text.items, 0, text.used)
    return at + len(text)


@unchecked
def read_raw(at: int, end: int) -> tuple[int, MemoryView]:
    start = skip_space(at, end)
    at = skip_value(start, end)
    return at, view_at(start, at - start)


@unchecked
def write_none(out: Output, at: int, value: None) -> int:
    store_word(at, NULL)
    return at + 4


def read_none(at: int, end: int) -> tuple[int, None]:
    return expect_word(at, end, b"null"), None


@unchecked
def write_bool(out: Output, at: int, value: bool) -> int:
    store_word(at, TRUE if value else FALSE)
    return at + 5 - value


@unchecked
def read_bool(at: int, end: int) -> tuple[int, bool]:
    at = skip_space(at, end)
    if end - at >= 8:
        word = load_word(at)
        return (at + 4, True) if word & 0xFFFFFFFF == TRUE else (at + 5 if word & 0xFFFFFFFFFF == FALSE else 0, False)
    is_true = byte_at(at, end) == TRUE & 0xFF
    return expect_word(at, end, b"true" if is_true else b"false"), is_true


@unchecked
def write_int(out: Output, at: int, value: int) -> int:
    if is_below(value, 10):
        store_byte(at, ZERO + value)
        return at + 1
    if is_below(value, 100):
        tens = value * 103 >> 10
        store_word(at, ZERO + tens | (ZERO + value - 10 * tens) << 8)
        return at + 2
    if is_below(value, 1000):
        hundreds, tens = value * 41 >> 12, value * 205 >> 11
        store_word(at, ZERO + hundreds | (ZERO + tens - 10 * hundreds) << 8 | (ZERO + value - 10 * tens) << 16)
        return at + 3
    return _write_long_int(at, value)


@seldom_called
@unchecked
def _write_long_int(at: int, value: int) -> int:
    store_byte(at, MINUS)
    at += value < 0
    # Negative, since the least int has no opposite.
    left = min(value, -value)
    end, rest, power = at + 1, left // 10, -1
    while rest <= power:
        end, power = end + 1, power * 10
    for digit_at in range(end - 1, at - 1, -1):
        store_byte(digit_at, ZERO - left % 10)
        left //= 10
    return end


@unchecked
def read_int(at: int, end: int) -> tuple[int, int]:
    """Whatever follows the digits, such as a fraction, is for the caller to stumble on."""
    if end - at >= 2 and is_below(digit := load_byte(at) - ZERO, 10) and load_byte(at + 1) == COMMA:
        return at + 1, digit
    return _read_any_int(at, end)


@seldom_called
@unchecked
def _read_any_int(at: int, end: int) -> tuple[int, int]:
    if end - at >= 3 and is_below(first := load_byte(at) - ZERO, 10):
        if not is_below(second := load_byte(at + 1) - ZERO, 10):
            return at + 1, first
        if first and not is_below(load_byte(at + 2) - ZERO, 10):
            return at + 2, 10 * first + second
    at = skip_space(at, end)
    is_negative = byte_at(at, end) == MINUS
    start = at = at + is_negative
    total = 0
    while is_below(digit := byte_at(at, end) - ZERO, 10):
        if (at > start and total == 0) or total < INT_MIN // 10 + 1 or 10 * total < INT_MIN + digit:
            return 0, 0
        at, total = at + 1, 10 * total - digit
    is_valid = at > start and (is_negative or total != INT_MIN)
    return at if is_valid else 0, total if is_negative else -total


def write_float(out: Output, at: int, value: float) -> int:
    return write_raw(out, at, encoded(repr(value))) if value - value == 0 else write_none(out, at, None)


@unchecked
def read_float(at: int, end: int) -> tuple[int, float]:
    start = skip_space(at, end)
    at = skip_number(start, end)
    return at, float(decoded(view_at(start, at - start))) if at else 0.0


@compact
def write_str(out: Output, at: int, value: str) -> int:
    text = bytearray([QUOTE])
    for byte in encoded(value):
        if byte >= 0x20 and byte not in (QUOTE, BACKSLASH):
            text.append(byte)
        elif byte in ESCAPED:
            text.extend((BACKSLASH, ESCAPES[ESCAPED.index(byte)]))
        else:
            text.extend(b"\\u00" + bytes((HEX_DIGITS[byte >> 4], HEX_DIGITS[byte & 15])))
    text.append(QUOTE)
    return write_raw(out, at, text)


def read_str(at: int, end: int) -> tuple[int, str]:
    at, text = read_string(at, end)
    return at, decoded(text) if at else ""


@compact
def read_member(at: int, end: int, enum: type[T], codec: Any) -> tuple[int, T]:
    at, value = codec.read(at, end)
    for member in enum:
        if at and member.value == value:
            return at, member
    return 0, zeroed(enum)


def write_optional(out: Output, at: int, value: Any, codec: Any) -> int:
    at = out.room(at, SCALAR_ROOM)
    return write_none(out, at, None) if value is None else int(codec.write(out, at, value))


def read_optional(at: int, end: int, kind: type[T], inner: Any, codec: Any) -> tuple[int, T]:
    after_null = expect_word(at, end, b"null")
    return (after_null, zeroed(kind)) if after_null else codec.read(at, end)


@unchecked
def write_items(out: Output, at: int, items: Any, codec: Any) -> int:
    before = OPEN_ARRAY
    for item in items:
        at = out.room(at, SCALAR_ROOM)
        store_byte(at, before)
        at, before = codec.write(out, at + 1, item), COMMA
    at = out.room(at, SCALAR_ROOM)
    store_byte(at, OPEN_ARRAY)
    at += before == OPEN_ARRAY
    store_byte(at, OPEN_ARRAY + TO_CLOSING)
    return at + 1


@seldom_called
@unchecked
def read_items(at: int, end: int, kind: type[T], inner: type[Item], codec: Any) -> tuple[int, T]:
    items = List[Item]()
    items._reserve(4)
    at, more = open_group(at, end, OPEN_ARRAY)
    while more:
        at, item = codec.read(at, end)
        if not at:
            break
        items.append(item)
        at, more = continue_group(at, end, OPEN_ARRAY)
    if same_type(items, zeroed(kind)):
        return at, items  # type: ignore[return-value]
    return at, from_fields(kind, items.items, items.used)


@unchecked
class Memory(Generic[T]):
    """The last value of a field that seldom changes, with its text."""

    value: T
    text: Bytes | None
    misses: int = 0

    @compact
    def _keep(self, value: Any, text: MemoryView, is_shared: bool) -> None:
        """While the field changes every time, it is kept only now and then."""
        self.misses += 1
        if self.misses < 4 or self.misses % 32 == 0:
            self.value, self.text = _unshared(value, is_shared), Bytes(text)

    def write(self, out: Output, at: int, value: T, codec: Any) -> int:
        text = self.text
        if text is not None and _is_unchanged(value, self.value):
            self.misses = 0
            return write_raw(out, at, text)
        offset = at - address(out.buffer.items)
        at = codec.write(out, at, value)
        start = address(out.buffer.items) + offset
        self._keep(value, view_at(start, at - start), is_noted(value, "same once written"))
        return at

    def read(self, at: int, end: int, codec: Any) -> tuple[int, T]:
        """An array or an object ends itself, so text that starts with the same one holds the same value."""
        text = self.text
        if text is not None and end - at >= text.used and same_bits(bytes_at(at), text.items, text.used):
            self.misses = 0
            return at + text.used, _unshared(self.value, is_noted(self.value, "same once read"))
        after, value = codec.read(at, end)
        if after:
            self._keep(value, view_at(at, after - at), is_noted(value, "same once read"))
        return after, value


def _unshared(value: Any, is_shared: bool) -> Any:
    if isinstance(value, List) and not is_shared:
        return value.copy()
    return value


def _is_unchanged(value: Any, kept: Any) -> bool:
    if isinstance(value, List) and not same_object(value, kept):
        return value.used == kept.used and same_bits(value.items, kept.items, value.used)
    return same_object(value, kept)
