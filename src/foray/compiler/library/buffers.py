"""bytes, bytearray and memoryview."""

from typing import Any, NoReturn, Self

from foray.compiler.library.hashing import mixed
from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    Byte,
    address,
    as_int,
    by_value,
    bytes_at,
    from_fields,
    given,
    halt,
    has_method,
    is_below,
    move_items,
    operand,
    refuse,
    same_bits,
    type_name,
    unchecked,
    zero_items,
)
from foray.compiler.library.letters import ascii_code, quoted
from foray.compiler.library.lists import Growing
from foray.compiler.library.numerals import DIGITS, digit_value
from foray.compiler.library.searching import Searched
from foray.compiler.library.sequences import Items, checked_index, slice_span
from foray.compiler.library.unicode import decoded, encoded

BLANKS = b" \t\n\r\v\f"


def checked_byte(number: int) -> int:
    if not is_below(number, 256):
        raise ValueError("~a byte must be in range(0, 256)")
    return number


@unchecked
class Buffer(Items[int]):
    items: Array[Byte]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Buffer) and self.used == other.used and same_bits(self.items, other.items, self.used)

    def _quick_hash(self) -> int:
        total = 0
        for index in range(self.used):
            total = mixed(total, self.items[index])
        return total

    def hex(self: Any, sep: str = "") -> str:
        return sep.join(DIGITS[byte >> 4] + DIGITS[byte & 15] for byte in self)


@unchecked
class Bytes(Searched, Buffer):
    def __init__(self, source: Any = OMITTED, encoding: Any = OMITTED) -> None:
        if has_method(source, "__bytes__") and not given(encoding):
            made = source.__bytes__()
            if isinstance(made, ByteArray) or not isinstance(made, Bytes):
                raise TypeError(f"~__bytes__ returned {type_name(made)}")
            self.items, self.used = made.items, made.used
        elif given(source):
            filled = ByteArray(source, encoding)
            self.items, self.used = filled.items, filled.used

    def __add__(self, other: Any) -> Self:
        return self._joined(other)

    def __mod__(self, values: Any) -> NoReturn:
        refuse("`%` does not compile for bytes; format a str, and encode() it")

    def _alike(self, part: Any) -> Any:
        if not isinstance(part, Buffer):
            raise TypeError(f"~bytes are needed, not {type_name(part)}")
        return operand(part)

    def _part_to_find(self, part: Any) -> Any:
        return Bytes((as_int(part),)) if isinstance(part, int) else self._alike(part)

    def _words(self, limit: int) -> Any:
        if any(0x1C <= byte <= 0x1F for byte in self):
            halt(NotImplementedError, "split() of these bytes needs a separator")
        return [word.encode() for word in self._text().split(None, limit)]

    def _text(self) -> str:
        return "".join(chr(ascii_code(byte)) for byte in self)

    def upper(self: Any) -> Any:
        return type(self)(byte - 0x20 if 0x61 <= byte <= 0x7A else byte for byte in self)

    def lower(self: Any) -> Any:
        return type(self)(byte + 0x20 if 0x41 <= byte <= 0x5A else byte for byte in self)

    def strip(self: Any, chars: Any = BLANKS, /) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def lstrip(self: Any, chars: Any = BLANKS, /) -> Any:
        return self[next((at for at in range(self.used) if self[at] not in chars), self.used) :]

    def rstrip(self: Any, chars: Any = BLANKS, /) -> Any:
        return self[::-1].lstrip(chars)[::-1]

    def ljust(self: Any, width: int, fill: Any = b" ", /) -> Any:
        return self + bytes([ord(fill)]) * (width - self.used)

    def rjust(self: Any, width: int, fill: Any = b" ", /) -> Any:
        return self[::-1].ljust(width, fill)[::-1]

    def __repr__(self) -> str:
        return quoted(self, "b")

    def decode(self, encoding: str = "utf-8") -> str:
        return decoded(self, encoding)

    @classmethod
    def fromhex(cls, text: str, /) -> Any:
        data = ByteArray()
        for word in text.split():
            for at in range(0, len(word), 2):
                if at + 1 == len(word) or max(digit_value(word[at]), digit_value(word[at + 1])) > 15:
                    raise ValueError("~fromhex() needs pairs of hexadecimal digits")
                data.append(16 * digit_value(word[at]) + digit_value(word[at + 1]))
        return cls(data)


@unchecked
class ByteArray(Growing[int], Bytes):
    items: Array[Byte]

    def __init__(self, source: Any = OMITTED, encoding: Any = OMITTED) -> None:
        if isinstance(source, str):
            if not given(encoding):
                raise TypeError("string argument without an encoding")
            self.extend(encoded(operand(source), encoding))
        elif isinstance(source, int):
            if source < 0:
                raise ValueError("negative count")
            self._allocate(source)
            self.used = source
            zero_items(self.items, source)
        elif given(source):
            self.extend(source)

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("bytearray index out of range")

    def _stored(self, item: int) -> int:
        return checked_byte(item)

    def __repr__(self) -> str:
        return f"bytearray({quoted(self, 'b')})"


@unchecked
@by_value
class MemoryView(Buffer):
    """It borrows its bytes, and does not keep their owner alive past the host's call."""

    @staticmethod
    def _convert(source: Any) -> "MemoryView":
        return view_at(address(source.items), source.used)

    def _get_slice(self, start: Any, stop: Any, step: Any) -> "MemoryView":
        if step is not None:
            refuse("a memoryview's slice cannot have a step; slice bytes(...) of it")
        first, _, count = slice_span(start, stop, None, self.used)
        return view_at(address(self.items) + first, count)

    def __setitem__(self, index: Any, byte: int) -> None:
        self.items[checked_index(index, self.used, Buffer)] = checked_byte(byte)

    def _set_slice(self, start: Any, stop: Any, step: Any, source: Any) -> None:
        part = self._get_slice(start, stop, step)
        if part.used != source.used:
            raise ValueError("~a memoryview's slice must be given as many bytes as it has")
        move_items(part.items, 0, source.items, 0, part.used)

    def tobytes(self) -> Bytes:
        return Bytes(self)


def view_at(at: int, size: int) -> MemoryView:
    return from_fields(MemoryView, bytes_at(at), size)
