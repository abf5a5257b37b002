"""Letting a C or C++ program with a `main` live on as a bot.

Its `_start` runs the constructors, then `main`, and then the destructors. A bot's globals must outlast `main`.
"""

import re

from foray.sandbox.rewriting.survey import Function

MAX_START_BYTES = 160
NOP = b"\x01"

_CALL = rb"\x10[\x80-\xff]*[\x00-\x7f]"
# wasi-libc's `_start` is known by its shape, since a module need have no names. It notes that it has started, calls
# the constructors, keeps the status of `main`, calls the destructors, and tests that status.
LIBC_START = re.compile(
    rb"\x41\x01\x36.*" + _CALL * 2 + rb"\x21\x00(" + _CALL + rb")(?:\x02\x40)?\x20\x00[\x04\x0d\x45]", re.DOTALL
)


def drop_destructors(start: Function) -> None:
    """Take the call of the destructors out of a command's `_start`, if it is the C library's."""
    found = LIBC_START.search(start.body) if len(start.body) <= MAX_START_BYTES else None
    if found and found.span(1) in start.plain_calls:
        start.body = start.body[: found.start(1)] + NOP * len(found[1]) + start.body[found.end(1) :]
