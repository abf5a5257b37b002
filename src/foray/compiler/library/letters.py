"""The methods of str that depend on what kind of character each is. They know the commonest scripts."""

from typing import Any

from foray.compiler.library.intrinsics import seldom_called, unchecked
from foray.compiler.library.numerals import DIGITS
from foray.compiler.library.strings import new_str

WIDE_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
# Ranges of code points. Each capital's small letter lies 0x20 further on: Latin, Greek and Russian.
CAPITALS = ((0xC0, 0xD6), (0xD8, 0xDE), (0x391, 0x3A1), (0x3A4, 0x3A9), (0x410, 0x42F))
CASELESS_LETTERS = ((0x3041, 0x3096), (0x30A1, 0x30FA), (0xAC00, 0xD7A3))
SIGNS = ((0xA1, 0xA9), (0xAE, 0xB1), (0x2010, 0x2027), (0x20A0, 0x20C0), (0x2190, 0x2426), (0x2500, 0x2775))
OTHER_PRINTABLE = ((0xAA, 0xAC), (0xAE, 0x377), (0x3A3, 0x52F), (0x2460, 0x2B73), (0x4E00, 0x9FFF), (0x1F300, 0x1F6D7))


def _is_among(code: int, ranges: Any) -> bool:
    return any(low <= code <= high for low, high in ranges)


@seldom_called
def _like(code: int) -> int:
    """An ASCII character of the same kind, or -1 for a letter that has no case."""
    if _is_among(code, CAPITALS) or _is_among(code - 0x20, CAPITALS):
        return 0x41 if _is_among(code, CAPITALS) else 0x61
    return -1 if _is_among(code, CASELESS_LETTERS) else 0x21 if _is_among(code, SIGNS) else ascii_code(code)


def _kind(code: int) -> int:
    return code if code < 0x80 else _like(code)


def _is_printable(code: int) -> bool:
    return _is_among(code, SIGNS + OTHER_PRINTABLE + CAPITALS + CASELESS_LETTERS)


def ascii_code(code: int) -> int:
    if code >= 0x80:
        raise NotImplementedError("compiled code does not know what kind of character this is")
    return code


def _is_space(code: int) -> bool:
    if code < 0x80:
        return 9 <= code <= 13 or 0x1C <= code <= 0x20
    return 0x2000 <= code <= 0x200A or chr(code) in WIDE_SPACES


def _is_upper(code: int) -> bool:
    return 0x41 <= _kind(code) <= 0x5A


def _is_lower(code: int) -> bool:
    return 0x61 <= _kind(code) <= 0x7A


def _is_digit(code: int) -> bool:
    return 0x30 <= _kind(code) <= 0x39


def _is_cased(code: int) -> bool:
    return _is_upper(code) or _is_lower(code)


def _is_letter(code: int) -> bool:
    return _is_cased(code) or _kind(code) < 0


def _has_only(text: Any, test: Any) -> bool:
    return text.used > 0 and all(test(text.items[index]) for index in range(text.used))


def _has_any(text: Any, test: Any) -> bool:
    return any(test(text.items[index]) for index in range(text.used))


@unchecked
def _with_case_swapped(text: Any, where: Any) -> str:
    result = new_str(text.used)
    for index in range(text.used):
        code = text.items[index]
        result.items[index] = code if not where(code) else code + 0x20 if _is_upper(code) else code - 0x20
    return result


def _is_stripped(text: Any, index: int, chars: Any) -> bool:
    code = text.items[index]
    return _is_space(code) if chars is None else text._alike(chars)._find(code, 0, len(chars)) >= 0


def _padding(fill: str, count: int) -> str:
    if len(fill) != 1:
        raise TypeError("The fill character must be exactly one character long")
    return fill * count


@seldom_called
def quoted(text: Any, prefix: str) -> str:
    """The repr of a str, or with the prefix `b` of bytes."""
    quote = '"' if text._find(0x27, 0, text.used) >= 0 and text._find(0x22, 0, text.used) < 0 else "'"
    pieces = [prefix, quote]
    for index in range(text.used):
        code = text.items[index]
        letter = chr(code)
        if letter == quote or letter == "\\":
            letter = "\\" + letter
        elif code in (9, 10, 13):
            letter = "\\t" if code == 9 else "\\n" if code == 10 else "\\r"
        elif not 0x20 <= code < 0x7F and (prefix or not _is_printable(code)):
            if code > 0xFF:
                raise NotImplementedError("compiled code cannot tell how to show a character of this text")
            letter = "\\x" + DIGITS[code >> 4] + DIGITS[code & 15]
        pieces.append(letter)
    return "".join(pieces) + quote


@unchecked
class Lettered:
    def isspace(self: Any) -> bool:
        return _has_only(self, _is_space)

    def isalpha(self: Any) -> bool:
        return _has_only(self, _is_letter)

    def isdigit(self: Any) -> bool:
        return _has_only(self, _is_digit)

    isdecimal = isnumeric = isdigit

    def isalnum(self: Any) -> bool:
        return _has_only(self, lambda code: _is_letter(code) or _is_digit(code))

    def isascii(self: Any) -> bool:
        return not _has_any(self, lambda code: code >= 0x80)

    def isupper(self: Any) -> bool:
        return _has_any(self, _is_upper) and not _has_any(self, _is_lower)

    def islower(self: Any) -> bool:
        return _has_any(self, _is_lower) and not _has_any(self, _is_upper)

    def istitle(self: Any) -> bool:
        return _has_any(self, _is_upper) and self == self.title()

    def isidentifier(self: Any) -> bool:
        return self.replace("_", "a").isalnum() and not self[0].isdigit()

    def isprintable(self: Any) -> bool:
        return not _has_any(self, lambda code: not 0x20 <= ascii_code(code) < 0x7F)

    def expandtabs(self: Any, tabsize: int = 8) -> str:
        pieces, column = [], 0
        for letter in self:
            pieces.append(letter if letter != "\t" else " " * (tabsize - column % tabsize) if tabsize > 0 else "")
            column = 0 if letter in "\r\n" else column + len(pieces[-1])
        return "".join(pieces)

    def upper(self: Any) -> str:
        return _with_case_swapped(self, _is_lower)

    def lower(self: Any) -> str:
        return _with_case_swapped(self, _is_upper)

    casefold = lower

    def swapcase(self: Any) -> str:
        return _with_case_swapped(self, _is_cased)

    def capitalize(self: Any) -> str:
        return self[:1].upper() + self[1:].lower()

    def title(self: Any) -> str:
        return "".join(
            letter.lower() if index and _is_cased(self.items[index - 1]) else letter.upper()
            for index, letter in enumerate(self)
        )

    def lstrip(self: Any, chars: Any = None, /) -> str:
        start = 0
        while start < self.used and _is_stripped(self, start, chars):
            start += 1
        return self._part(start, self.used - start)

    def rstrip(self: Any, chars: Any = None, /) -> str:
        end = self.used
        while end > 0 and _is_stripped(self, end - 1, chars):
            end -= 1
        return self._part(0, end)

    def strip(self: Any, chars: Any = None, /) -> str:
        return self.lstrip(chars).rstrip(chars)

    def _words(self: Any, limit: int) -> list[str]:
        words: list[str] = []
        start = 0
        for at in range(self.used + 1):
            if at == self.used or _is_space(self.items[at]):
                if at > start and len(words) == limit:
                    return [*words, self[start:]]
                if at > start:
                    words.append(self._part(start, at - start))
                start = at + 1
        return words

    def splitlines(self: Any, keepends: bool = False) -> list[str]:
        lines, start = [], 0
        for at in range(self.used):
            if at >= start and self[at] in LINE_ENDS:
                end = at + 1 + self.startswith("\r\n", at)
                lines.append(self[start : end if keepends else at])
                start = end
        return [*lines, self[start:]] if start < self.used else lines

    def ljust(self: Any, width: int, fill: str = " ", /) -> str:
        return self + _padding(fill, width - self.used)

    def rjust(self: Any, width: int, fill: str = " ", /) -> str:
        return _padding(fill, width - self.used) + self

    def center(self: Any, width: int, fill: str = " ", /) -> str:
        room = max(width - self.used, 0)
        return (_padding(fill, room // 2 + (room & width & 1)) + self).ljust(width, fill)

    def zfill(self: Any, width: int, /) -> str:
        signs = int(self.startswith(("+", "-")))
        return self[:signs] + self[signs:].rjust(width - signs, "0")
