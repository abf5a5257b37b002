"""Rewriting worlds for a plain bot, whose interpreter reads `marshal` far more cheaply than JSON.

A message is a dict of the fields that have changed since the last world, by their places in `World`. Objects and arrays
become tuples. The bytes are sent as Latin-1 text, and `cpython/inside/worlds.py` reads them.
"""

QUOTE, COMMA, MINUS, ZERO, NINE, COLON = 0x22, 0x2C, 0x2D, 0x30, 0x39, 0x3A
OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT = 0x5B, 0x5D, 0x7B, 0x7D
FALSE_START = 0x66
# The type codes of marshal. Those of True, False and None are the capitals of their first letters in JSON.
DICT, END_OF_DICT, TUPLE, INT_32, INT_64, SHORT_TEXT = 0x7B, 0x30, 0x28, 0x69, 0x49, 0x7A
TO_CAPITAL = -0x20


class WorldChanges:
    """Rewrites one side's worlds, in order. They must be as the host writes them: no spaces, and texts of letters."""

    def __init__(self) -> None:
        self._last_fields: list[bytes] = []
        self._packed = bytearray()
        self._text = bytearray()

    def message(self, world: bytearray) -> bytearray:
        """The UTF-8 to send. It is valid until the next call."""
        view, last_fields, packed = memoryview(world), self._last_fields, self._packed
        packed.clear()
        packed.append(DICT)
        at = place = 0
        while view[at] != CLOSE_OBJECT:
            start = _after(view, at, COLON)
            if place == len(last_fields):
                last_fields.append(b"")
            at = start + len(last_fields[place])
            if at >= len(view) or view[at] not in (COMMA, CLOSE_OBJECT) or view[start:at] != last_fields[place]:
                self._add_int(place)
                at = self._add_value(view, start)
                last_fields[place] = bytes(view[start:at])
            place += 1
        packed.append(END_OF_DICT)
        text = self._text
        text.clear()
        for byte in packed:
            if byte < 0x80:
                text.append(byte)
            else:
                text.append(0xC0 | byte >> 6)
                text.append(byte & 0xBF)
        return text

    def _add_value(self, view: memoryview, at: int) -> int:
        """Add the value that starts here, and return where it ends."""
        packed, first = self._packed, view[at]
        if first <= NINE and first != QUOTE:
            at += first == MINUS
            number = 0
            while ZERO <= view[at] <= NINE:
                number, at = 10 * number + (view[at] - ZERO), at + 1
            self._add_int(-number if first == MINUS else number)
        elif first == QUOTE:
            start, at = at + 1, _after(view, at + 1, QUOTE)
            packed.append(SHORT_TEXT)
            packed.append(at - 1 - start)
            packed += view[start : at - 1]
        elif first in (OPEN_ARRAY, OPEN_OBJECT):
            self._add_number(TUPLE, 0, 4)
            count, count_at = 0, len(packed) - 4
            at += view[at + 1] == CLOSE_ARRAY
            while view[at] not in (CLOSE_ARRAY, CLOSE_OBJECT):
                at = self._add_value(view, _after(view, at, COLON) if first == OPEN_OBJECT else at + 1)
                count += 1
            for index in range(4):
                packed[count_at + index] = count >> 8 * index & 0xFF
            at += 1
        else:
            packed.append(first + TO_CAPITAL)
            at += 4 + (first == FALSE_START)
        return at

    def _add_int(self, number: int) -> None:
        is_small = -(2**31) <= number < 2**31
        self._add_number(INT_32 if is_small else INT_64, number, 4 if is_small else 8)

    def _add_number(self, code: int, number: int, size: int) -> None:
        self._packed.append(code)
        for index in range(size):
            self._packed.append(number >> 8 * index & 0xFF)


def _after(view: memoryview, at: int, byte: int) -> int:
    while view[at] != byte:
        at += 1
    return at + 1
