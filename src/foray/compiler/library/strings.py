"""str, as an array of code points."""

from typing import Any, NoReturn

from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    CodePoint,
    given,
    is_below,
    move_items,
    operand,
    type_name,
    unchecked,
)
from foray.compiler.library.letters import Lettered, quoted
from foray.compiler.library.printing import to_str
from foray.compiler.library.searching import Searched
from foray.compiler.library.sequences import Items, checked_index
from foray.compiler.library.templates import filled, interpolated
from foray.compiler.library.unicode import encoded

CODE_POINTS = 0x110000


@unchecked
class Str(Lettered, Searched, Items[int]):
    items: Array[CodePoint]

    @staticmethod
    def _convert(object: Any = "", encoding: Any = OMITTED) -> Any:
        return object.decode(encoding) if given(encoding) else to_str(object)

    @staticmethod
    def _miss() -> NoReturn:
        raise IndexError("string index out of range")

    def __getitem__(self, index: Any) -> Any:
        return self._part(checked_index(index, self.used, Str), 1)

    def _step(self, index: int) -> Any:
        return (index + 1, self._part(index, 1)) if index < self.used else None

    def __add__(self, other: "Str") -> "Str":
        return self._joined(other)

    def __repr__(self) -> str:
        return quoted(self, "")

    def _alike(self, part: Any) -> Any:
        if not isinstance(part, str):
            raise TypeError(f"~a str is needed, not {type_name(part)}")
        return operand(part)

    def encode(self, encoding: str = "utf-8") -> bytes:
        return bytes(encoded(self, encoding))

    def format(self, /, *values: Any, **named: Any) -> str:
        return filled(self, values, named if given(named) else ())

    def format_map(self, mapping: Any, /) -> str:
        return filled(self, (), mapping)

    def __mod__(self, values: Any) -> str:
        return interpolated(self, values)

    @staticmethod
    def maketrans(old: Any, new: Any = OMITTED, dropped: Any = OMITTED, /) -> Any:
        if not given(new):
            return {ord(key) if isinstance(key, str) else key: value for key, value in old.items()}
        if len(old) != len(new):
            raise ValueError("the first two maketrans arguments must have equal length")
        table: Any = {ord(letter): ord(other) for letter, other in zip(old, new, strict=False)}
        if given(dropped):
            table.update((ord(letter), None) for letter in dropped)
        return table

    def translate(self: Any, table: Any, /) -> str:
        found = (table.get(ord(letter), letter) for letter in self)
        return "".join("" if new is None else chr(new) if isinstance(new, int) else new for new in found)


def new_str(count: int) -> Any:
    """A str whose code points are still to be set."""
    empty: Any = ""
    return empty._sized(count)


@unchecked
def concatenate(parts: Any) -> Any:
    result, at = new_str(sum(part.used for part in parts)), 0
    for part in parts:
        move_items(result.items, at, part.items, 0, part.used)
        at += part.used
    return result


def chr(code: int, /) -> Any:
    if not is_below(code, CODE_POINTS):
        raise ValueError("chr() arg not in range(0x110000)")
    result = new_str(1)
    result.items[0] = code
    return result


def ord(letter: Any, /) -> int:
    letter = operand(letter)
    if not isinstance(letter, str | bytes):
        raise TypeError(f"ord() expected string of length 1, but {type_name(letter)} found")
    if letter.used != 1:
        raise TypeError(f"ord() expected a character, but string of length {letter.used} found")
    return letter.items[0]
