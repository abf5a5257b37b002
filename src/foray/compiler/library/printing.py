"""str(), repr() and print()."""

from typing import Any, NoReturn

from foray.compiler.library.intrinsics import (
    class_title,
    halt,
    has_method,
    has_one_type,
    is_empty_tuple,
    is_fixed_tuple,
    refuse,
    seldom_called,
    unchecked,
    write_log,
)
from foray.compiler.library.strings import new_str


def to_str(value: Any) -> str:
    if value is None:
        return "None"
    if has_method(value, "__str__"):
        return value.__str__()
    if isinstance(value, str):
        return value
    return to_repr(value)


def to_repr(value: Any, /) -> str:
    if value is None:
        return "None"
    if has_method(value, "__repr__"):
        return value.__repr__()
    if isinstance(value, bool):
        return "True" if value else "False"
    if isinstance(value, int):
        return _digits(value)
    title = class_title(value)
    if title is not None:
        return title
    halt(NotImplementedError, "CPython would show this object's address; give its class a `__repr__`")


def to_ascii(value: Any, /) -> str:
    return "".join(letter if letter < "\x80" else _escaped(ord(letter)) for letter in to_repr(value))


def _escaped(code: int) -> str:
    return f"\\x{code:02x}" if code <= 0xFF else f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


@seldom_called
@unchecked
def _digits(number: int) -> str:
    count, left = 1 + (number < 0), number // 10
    while left:
        count, left = count + 1, left // 10
    text = new_str(count)
    text.items[0] = 0x2D
    for index in range(count - 1, (number < 0) - 1, -1):
        text.items[index] = 0x30 + max(number % 10, -(number % 10))
        number //= 10
    return text


def with_commas(number: int) -> str:
    text = to_str(number)
    for at in range(len(text) - 3, int(number < 0), -3):
        text = text[:at] + "," + text[at:]
    return text


def listed(opening: str, items: Any, closing: str) -> str:
    return opening + ", ".join(to_repr(item) for item in items) + closing


def _expect_text(value: Any) -> None:
    """What surely cannot be printed is best told when the program is built."""
    if value is None or isinstance(value, int) or has_method(value, "__str__") or has_method(value, "__repr__"):
        return
    if class_title(value) is None:
        refuse("{} has no text; give its class `__repr__`, or print its fields", value)


def _spaced(values: Any, separator: str) -> str:
    if not is_fixed_tuple(values):
        return separator.join(to_str(value) for value in values)
    if is_empty_tuple(values):
        return ""
    if has_one_type(values[0]):
        _expect_text(values[0])
    if is_empty_tuple(values[1:]):
        return to_str(values[0])
    return to_str(values[0]) + separator + _spaced(values[1:], separator)


def print(*values: Any, sep: str | None = None, end: str | None = None, file: Any = None, flush: bool = False) -> None:
    write = write_log if file is None else file.write
    write(_spaced(values, " " if sep is None else sep))
    write("\n" if end is None else end)


def input(prompt: Any = "", /) -> NoReturn:
    write_log(to_str(prompt))
    raise EOFError("EOF when reading a line")
