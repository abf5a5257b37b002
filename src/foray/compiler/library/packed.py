"""Reads the bytes of a large literal."""

from foray.compiler.library.intrinsics import load_word, unchecked
from foray.compiler.library.strings import new_str


@unchecked
def number_at(at: int, width: int) -> int:
    return load_word(at) << 64 - 8 * width >> 64 - 8 * width


@unchecked
def text_at(at: int, count: int, width: int, only_letter: int) -> str:
    text = new_str(count)
    for index in range(count):
        text.items[index] = number_at(at + index * width, width) if width else only_letter
    return text
