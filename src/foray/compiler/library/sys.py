"""The everyday parts of the `sys` module, as the sandboxed CPython has them."""

from typing import Any, NoReturn

from foray.compiler.library.intrinsics import OMITTED, allow_depth, given, halt, write_log

__all__ = ["exit", "float_info", "getrecursionlimit", "maxsize", "setrecursionlimit", "stderr", "stdout"]

USUAL_DEPTH = 1000

maxsize = 2**31 - 1
maxunicode = 0x10FFFF
byteorder = "little"
platform = "wasi"
_added_depth: int = 0


class _FloatInfo:
    max = 1.7976931348623157e308
    min = 2.2250738585072014e-308
    epsilon = 2.0**-52
    dig = 15
    mant_dig = 53


class _Log:
    @staticmethod
    def write(text: str, /) -> int:
        write_log(text)
        return len(text)

    @staticmethod
    def flush() -> None: ...


float_info = _FloatInfo
stdout = _Log
stderr = _Log


def exit(status: Any = OMITTED, /) -> NoReturn:
    raise SystemExit(status) if given(status) else SystemExit()


def getrecursionlimit() -> int:
    return USUAL_DEPTH + _added_depth


def setrecursionlimit(limit: int, /) -> None:
    global _added_depth
    if limit < USUAL_DEPTH:
        halt(NotImplementedError, "a recursion limit below 1,000 does not compile")
    _added_depth = limit - USUAL_DEPTH
    allow_depth(min(_added_depth, 2**30))
