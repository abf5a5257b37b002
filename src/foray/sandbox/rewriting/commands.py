"""Letting a C or C++ program with a `main` live on as a bot.

Its `_start` runs the constructors, then `main`, and then the destructors. A bot's globals must outlast `main`.
"""

import re

from foray.sandbox.rewriting.survey import Function

MAX_START_BYTES = 160
NEARBY_BYTES = 128
NOP, DROP = b"\x01", b"\x1a"

_CALL = rb"\x10[\x80-\xff]*[\x00-\x7f]"
# wasi-libc's `_start` is known by its shape, since a module need have no names. It notes that it has started, calls
# the constructors, keeps the status of `main`, calls the destructors, and tests that status.
LIBC_START = re.compile(
    rb"\x41\x01\x36.*" + _CALL * 2 + rb"\x21\x00(" + _CALL + rb")(?:\x02\x40)?\x20\x00[\x04\x0d\x45]", re.DOTALL
)
# `exit` calls the destructors too, and wasm-opt pastes them into `_start`. Either way they run in one loop, over blocks
# of 32 functions and their 32 arguments. It fetches an argument from 132 bytes past its slot and then the function,
# calls it, and goes on to slot 32 of the next block.
BEFORE_DESTRUCTOR = re.compile(
    rb"\x41\x02\x74\x6a.{0,2}(?:\x41\x84\x01\x6a\x28\x02\x00|\x28\x02\x84\x01).{2,10}\x28\x02[\x00\x04]\Z", re.DOTALL
)
AFTER_DESTRUCTOR = re.compile(rb"\x41\x20(?:\x22.)?\x36\x02", re.DOTALL)


def keep_globals(functions: list[Function], exported: dict[str, int]) -> None:
    """Take out the calls with which a command would destroy its globals, or construct them again."""
    start = functions[exported["_start"]]
    found = LIBC_START.search(start.body) if len(start.body) <= MAX_START_BYTES else None
    if found and found.span(1) in start.plain_calls:
        _replace(start, [found.span(1)], NOP)
    for function in functions:
        _replace(function, [call for call in function.handler_calls if _is_destructor(function.body, *call)], DROP * 2)
    # With a wasi-libc from before 2023, the linker starts every export with a call of the constructors.
    others = [functions[index] for index in set(exported.values()) - {exported["_start"]}]
    if (constructors := _opening_call(start)) and all(_opening_call(other) == constructors for other in others):
        for other in others:
            _replace(other, other.plain_calls[:1], NOP)


def _is_destructor(body: bytes, start: int, end: int) -> bool:
    is_fetched_alike = BEFORE_DESTRUCTOR.search(body, max(0, start - NEARBY_BYTES), start)
    return bool(is_fetched_alike and AFTER_DESTRUCTOR.search(body, end, end + NEARBY_BYTES))


def _opening_call(function: Function) -> bytes:
    """The function's first instruction, if that is a call that passes and returns nothing."""
    start, end = function.plain_calls[0] if function.plain_calls else (0, 0)
    return function.body[start:end] if start == function.code_start else b""


def _replace(function: Function, calls: list[tuple[int, int]], code: bytes) -> None:
    """Put shorter code in the place of these calls, so that every other instruction stays where it is."""
    body = bytearray(function.body)
    for start, end in calls:
        body[start:end] = code.ljust(end - start, NOP)
    function.body = bytes(body)
