"""The methods of str and bytes that look for one inside another, or put several together."""

from typing import Any

from foray.compiler.library.intrinsics import move_items, seldom_called, type_name, unchecked
from foray.compiler.library.sequences import clamped, slice_index


@unchecked
def _stands_at(text: Any, part: Any, at: int) -> bool:
    index = 0
    while index < part.used and text.items[at + index] == part.items[index]:
        index += 1
    return index == part.used


@unchecked
def _window(text: Any, start: Any, end: Any) -> tuple[int, int]:
    """Unlike a slice's, the start may lie past the end, where not even an empty part is found."""
    first = 0 if start is None else slice_index(start)
    return max(first + text.used, 0) if first < 0 else first, clamped(end, text.used, 0, text.used)


@seldom_called
@unchecked
def _first(text: Any, part: Any, start: int, end: int) -> int:
    for at in range(start, end - part.used + 1):
        if _stands_at(text, part, at):
            return at
    return -1


def _found(at: int, text: Any) -> int:
    if at < 0:
        if isinstance(text, str):
            raise ValueError("substring not found")
        raise ValueError("subsection not found")
    return at


def _separator(text: Any, separator: Any) -> Any:
    if isinstance(text, str) and not isinstance(separator, str):
        raise TypeError(f"~a separator must be a str, not {type_name(separator)}")
    if len(separator) == 0:
        raise ValueError("empty separator")
    return text._alike(separator)


@unchecked
class Searched:
    def _part_to_find(self: Any, part: Any) -> Any:
        return self._alike(part)

    def __contains__(self: Any, part: Any) -> bool:
        if isinstance(self, str) and not isinstance(part, str):
            raise TypeError(f"'in <string>' requires string as left operand, not {type_name(part)}")
        return self.find(part) >= 0

    def find(self: Any, part: Any, start: Any = None, end: Any = None, /) -> int:
        return _first(self, self._part_to_find(part), *_window(self, start, end))

    def rfind(self: Any, part: Any, start: Any = None, end: Any = None, /) -> int:
        part, (first, last) = self._part_to_find(part), _window(self, start, end)
        for at in range(last - part.used, first - 1, -1):
            if _stands_at(self, part, at):
                return at
        return -1

    def index(self: Any, part: Any, start: Any = None, end: Any = None, /) -> int:
        return _found(self.find(part, start, end), self)

    def rindex(self: Any, part: Any, start: Any = None, end: Any = None, /) -> int:
        return _found(self.rfind(part, start, end), self)

    def count(self: Any, part: Any, start: Any = None, end: Any = None, /) -> int:
        part, (at, last), count = self._part_to_find(part), _window(self, start, end), 0
        while (at := _first(self, part, at, last)) >= 0:
            at, count = at + max(part.used, 1), count + 1
        return count

    def startswith(self: Any, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
        if isinstance(prefix, tuple):
            return any(self.startswith(option, start, end) for option in prefix)
        part, (first, last) = self._alike(prefix), _window(self, start, end)
        return first <= last - part.used and _stands_at(self, part, first)

    def endswith(self: Any, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
        if isinstance(suffix, tuple):
            return any(self.endswith(option, start, end) for option in suffix)
        part, (first, last) = self._alike(suffix), _window(self, start, end)
        return first <= last - part.used and _stands_at(self, part, last - part.used)

    def removeprefix(self: Any, prefix: Any, /) -> Any:
        return self[len(prefix) if self.startswith(prefix) else 0 :]

    def removesuffix(self: Any, suffix: Any, /) -> Any:
        return self[: self.used - len(suffix) if self.endswith(suffix) else self.used]

    def partition(self: Any, separator: Any, /) -> Any:
        at = self.find(_separator(self, separator))
        start, end = (self.used, self.used) if at < 0 else (at, at + len(separator))
        return self[:start], self[start:end], self[end:]

    def rpartition(self: Any, separator: Any, /) -> Any:
        at = self.rfind(_separator(self, separator))
        start, end = (0, 0) if at < 0 else (at, at + len(separator))
        return self[:start], self[start:end], self[end:]

    def _pieces(self: Any, separator: Any, limit: int) -> Any:
        """What lies between the first `limit` separators. An empty one stands before and after each item."""
        pieces: list[Any] = []
        start, at = 0, 0
        while len(pieces) != limit and (at := _first(self, separator, at, self.used)) >= 0:
            pieces.append(self._part(start, at - start))
            start, at = at + separator.used, at + max(separator.used, 1)
        pieces.append(self._part(start, self.used - start))
        return pieces

    def split(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        return self._words(maxsplit) if sep is None else self._pieces(_separator(self, sep), maxsplit)

    def rsplit(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        mirrored = self[::-1].split(None if sep is None else sep[::-1], maxsplit)
        return [piece[::-1] for piece in reversed(mirrored)]

    def replace(self: Any, old: Any, new: Any, /, count: int = -1) -> Any:
        return (self[:0] + new).join(self._pieces(self._alike(old), count))

    def _joinable(self: Any, part: Any, index: int) -> Any:
        if isinstance(self, str) and not isinstance(part, str):
            raise TypeError(f"sequence item {index}: expected str instance, {type_name(part)} found")
        return self._alike(part)

    def join(self: Any, iterable: Any, /) -> Any:
        if iterable is None or isinstance(iterable, int | float):
            raise TypeError("can only join an iterable")
        parts: Any = [self._joinable(part, index) for index, part in enumerate(iterable)]
        result = self._sized(sum(part.used for part in parts) + self.used * max(parts.used - 1, 0))
        at = 0
        for index, part in enumerate(parts):
            if index:
                move_items(result.items, at, self.items, 0, self.used)
                at += self.used
            move_items(result.items, at, part.items, 0, part.used)
            at += part.used
        return result
