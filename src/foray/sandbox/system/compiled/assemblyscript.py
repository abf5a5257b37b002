"""The functions that AssemblyScript's standard library expects of its host."""

import math
import struct

from foray.sandbox.system.compiled.kinds import Call
from foray.sandbox.system.compiled.printed import NEWLINE
from foray.sandbox.system.compiled.process import Process, TrapError
from foray.typed import unsigned_shift_right
from foray.typed.foreign import copy_to, view_at

# The fuel for a call's work, beside that for the call itself.
STRING_BYTE_FUEL = 20
FLOAT_FUEL = 1_000
TRACED_NUMBER_FUEL = 5_000
TRACED_EXPONENT_FUEL = 100
"""For each power of two between a number and 1. The digits of a huge or tiny number take long to find."""

MAX_TRACED_NUMBERS = 5
MAX_MESSAGE_BYTES = 600
PIECE_BYTES = 8_192
REPLACEMENT = 0xFFFD


def answer(process: Process, call: int) -> None:
    """Do what a call asks, and store its result if it has one."""
    if call == Call.ABORT:
        message, file = _short_text(process, process.argument(0)), _short_text(process, process.argument(1))
        place = f" at {file}:{process.argument(2)}:{process.argument(3)}" if file else ""
        raise TrapError(f"abort{': ' if message else ''}{message}{place}")
    if call == Call.PRINT:
        _print(process, process.argument(0), b"")
    elif call == Call.ASSERT:
        if process.argument(0) == 0:
            process.printed.text += b"Assertion failed: "
            _print(process, process.argument(1), b"")
    elif call == Call.TRACE:
        _trace(process)
    else:
        process.charge(FLOAT_FUEL)
        copy_to(process.values, struct.pack("<d", _number(process, call)))


def _number(process: Process, call: int) -> float:
    if call == Call.SEED:
        return float(unsigned_shift_right(process.random.next_word(), 11))
    if call == Call.WHOLE_MILLISECONDS:
        return float(process.nanoseconds() // 1_000_000)
    return float(process.nanoseconds()) / 1e6


def _trace(process: Process) -> None:
    count = min(process.argument(1), MAX_TRACED_NUMBERS)
    numbers = ""
    for index in range(count):
        number: float = struct.unpack("<d", view_at(process.argument_address(2 + index), 8))[0]
        process.charge(TRACED_NUMBER_FUEL + TRACED_EXPONENT_FUEL * abs(math.frexp(number)[1]))
        numbers += " " + repr(number).removesuffix(".0")
    _print(process, process.argument(0), numbers.encode())


def _print(process: Process, string: int, ending: bytes) -> None:
    address, size = _string(process, string)
    process.charge(size * STRING_BYTE_FUEL)
    printed, done = process.printed, 0
    # In pieces, so that the host never holds the whole of a long string.
    while done < size:
        done += _convert(address + done, size - done, PIECE_BYTES, printed.text)
        printed.trim()
    printed.text += ending
    printed.text.append(NEWLINE)
    printed.trim()


def _short_text(process: Process, string: int) -> str:
    """The start of a string, on one line."""
    address, size = _string(process, string)
    process.charge(min(size, MAX_MESSAGE_BYTES) * STRING_BYTE_FUEL)
    text = bytearray()
    _convert(address, size, MAX_MESSAGE_BYTES, text)
    return text.decode().replace("\n", " ")


def _string(process: Process, string: int) -> tuple[int, int]:
    """The host's address of a string's UTF-16, and its size. The size lies just before it, and null is empty."""
    if string == 0:
        return 0, 0
    size = process.load_32(string - 4) // 2 * 2
    return process.region(string, size), size


def _convert(address: int, size: int, wanted: int, text: bytearray) -> int:
    """Add about `wanted` bytes of UTF-16 to `text` as UTF-8, and return how many were read."""
    units, at = view_at(address, min(size, wanted + 2)), 0
    while at < min(size, wanted):
        code = units[at] | units[at + 1] << 8
        at += 2
        if code < 0x80:
            text.append(code)
            continue
        if 0xD800 <= code < 0xDC00 and at < size and 0xDC <= units[at + 1] < 0xE0:
            code = 0x10000 + ((code & 0x3FF) << 10 | (units[at + 1] & 3) << 8 | units[at])
            at += 2
        text += chr(REPLACEMENT if 0xD800 <= code < 0xE000 else code).encode()
    return at
