"""str, as an array of code points."""

from typing import Any

from foray.compiler.library.intrinsics import (
    OMITTED,
    Array,
    CodePoint,
    given,
    is_below,
    move_items,
    operand,
    refuse,
    unchecked,
)
from foray.compiler.library.letters import Lettered, quoted
from foray.compiler.library.printing import to_str
from foray.compiler.library.searching import Searched
from foray.compiler.library.sequences import Items, checked_index
from foray.compiler.library.unicode import encoded

CODE_POINTS = 0x110000


@unchecked
class Str(Lettered, Searched, Items[int]):
    items: Array[CodePoint]

    @staticmethod
    def _convert(value: Any = OMITTED, /) -> Any:
        return to_str(value) if given(value) else ""

    def __getitem__(self, index: Any) -> Any:
        return self._part(checked_index(index, self.used), 1)

    def _step(self, index: int) -> Any:
        return (index + 1, self._part(index, 1)) if index < self.used else None

    def __add__(self, other: "Str") -> "Str":
        return self._joined(other)

    def __repr__(self) -> str:
        return quoted(self, "")

    def _alike(self, part: Any) -> Any:
        if not isinstance(part, str):
            refuse("this is {} where str is needed; write str(...) around it", part)
        return operand(part)

    def encode(self, encoding: str = "utf-8") -> bytes:
        return bytes(encoded(self, encoding))

    def format(self, *values: Any) -> str:
        refuse("str.format() does not compile; write an f-string")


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


def chr(code: int) -> Any:
    if not is_below(code, CODE_POINTS):
        raise ValueError("chr() needs a number from 0 to 0x10ffff")
    result = new_str(1)
    result.items[0] = code
    return result


def ord(letter: Str) -> int:
    if letter.used != 1:
        raise TypeError("ord() needs exactly one character")
    return letter.items[0]
