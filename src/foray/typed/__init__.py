"""What typed Python imports, as it behaves on CPython. The compiler has its own form of each name."""

from collections.abc import Callable
from typing import Annotated, TypeAlias, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

I32: TypeAlias = Annotated[int, "i32"]
"""An int that crosses a wasm export's boundary as a signed i32. A plain int crosses as an i64."""

SELDOM_CHANGES = "seldom changes"
"""In `Annotated[...]` on a field: compiled JSON code remembers the field's last value and text, and reuses them.

The field must be immutable, or a list of immutable items.
"""

LEFT_OUT_IF_NONE = "left out if None"
"""In `Annotated[...]` on the last field of a document's outermost object: JSON has no key for it while it is None."""


def export(function: F) -> F:
    """Let the host call this function of the program's main module."""
    return function


def by_value(cls: type[T]) -> type[T]:
    """Store a frozen dataclass in place, like a tuple, so that making one allocates nothing. `is` is refused on it."""
    return cls


def seldom_called(function: F) -> F:
    """Hint that a function should not be pasted into its callers, so that they stay small enough to be pasted."""
    return function


def inline(function: F) -> F:
    """Paste the function into each of its callers."""
    return function


def unchecked(function: F) -> F:
    """Promise that the function's own arithmetic stays within 64 bits, and that it divides only positive numbers.

    Compiled code then does not test for that. It is for the engine's innermost steps, whose numbers have known limits.
    """
    return function


def in_range(function: F) -> F:
    """Promise that each index into a list or bytearray in it is from 0 up to the length, and that each byte fits.

    Compiled code then does not test for that.
    """
    return function


def note(value: object, fact: str) -> None:
    """Promise the compiled library something about every value of this one's type, so that it can save work."""


def prefetch(thing: object) -> None:
    """Hint that an object's fields will soon be read. It changes nothing but speed, and that only in native code."""


def prefetch_items(items: object, index: int = 0) -> None:
    """As `prefetch`, for the items of a list or buffer at an index, which may be out of range."""


def put_word(buffer: memoryview, place: int, word: int) -> None:
    """Write a signed 64-bit int over eight bytes of a buffer, with the lowest byte first."""
    if not 0 <= place <= len(buffer) - 8:
        raise IndexError("the word does not fit in the buffer")
    buffer[place : place + 8] = word.to_bytes(8, "little", signed=True)


def _signed(number: int) -> int:
    return ((number + (1 << 63)) & ((1 << 64) - 1)) - (1 << 63)


def wrapping_add(left: int, right: int) -> int:
    """The low 64 bits of the sum, as a signed int."""
    return _signed(left + right)


def wrapping_multiply(left: int, right: int) -> int:
    """The low 64 bits of the product, as a signed int."""
    return _signed(left * right)


def wrapping_shift_left(number: int, bits: int) -> int:
    """The low 64 bits of `number << bits`, as a signed int. `bits` counts modulo 64."""
    return _signed(number << (bits & 63))


def unsigned_shift_right(number: int, bits: int) -> int:
    """Shift the 64 bits of `number` right, filling with zeros. `bits` counts modulo 64."""
    return _signed((number & ((1 << 64) - 1)) >> (bits & 63))


def unsigned_remainder(number: int, divisor: int) -> int:
    """The 64 bits of `number`, read as unsigned, modulo a positive `divisor`."""
    if divisor <= 0:
        raise ValueError("the divisor must be positive")
    return (number & ((1 << 64) - 1)) % divisor
