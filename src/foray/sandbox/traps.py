"""Telling a bot's author why the module trapped, and where."""

import re
from itertools import dropwhile, groupby

from foray.formats.compiled.failure import Failure, Reason
from foray.sandbox.engine import root_cause

WASMTIME_TRAP = ("error while executing", "wasm trap")
ERROR_MARK = b"\x1f"
MAX_DETAIL_LENGTH = 500
MAX_FRAMES = 10

NAME_MARK = "`"
"""Each function's name is given to wasmtime after this, so that it never tries to demangle a stranger's text."""
FRAME = rf"(?m)^ *\d+: +0x[0-9a-f]+ - <unknown>!(?:{NAME_MARK}(.*)|<wasm (function \d+)>)$"
# The functions through which runtimes stop a program, which say nothing of what went wrong.
STOPPING = (
    r"(__rustc::|_+rust_|rust_(panic|begin_unwind)|(core|std)::(panicking|sys|process|rt)::|runtime\.|__wasi_"
    r"|debug\.(defaultPanic|FullPanic|panicExtra)|(abort|_Exit|exit|__assert_fail|process\.abort)$"
    r"|(trap|foray_fail|foray\.fail)$|foray::entry::setup::_?\{\{closure|std::__1::__libcpp_verbose_abort)"
)
# How Go, Zig, Rust, C and C++ start the line that they print before they stop.
LAST_WORDS = rb"(?m)^(?:panic: |fatal error: |Assertion failed: |libc\+\+abi: |thread .{1,60} panicked at .*\n).*"


def explain_trap(message: str, printed: bytes) -> tuple[Failure, bytes]:
    """The failure for wasmtime's message about a trap, and the rest of the log of that tick.

    A bot may end its log with an error of its own, which then takes the place of wasmtime's.
    """
    before, mark, after = printed.rpartition(ERROR_MARK)
    own_error, printed = (after.decode(errors="replace").strip(), before) if mark else ("", printed)
    reason = Reason.MEMORY if own_error.startswith("MemoryError") else Reason.TRAP
    headline = own_error or root_cause(message) + _last_words(printed)
    return Failure(reason, "\n".join([headline[:MAX_DETAIL_LENGTH], *_backtrace(message)])), printed


def _last_words(printed: bytes) -> str:
    found = re.search(LAST_WORDS, printed)
    return f", after it printed: {' '.join(found[0].decode(errors='replace').split())}" if found else ""


def _backtrace(message: str) -> list[str]:
    """A line for each function that was running, from the innermost. A module without names has none."""
    frames = re.findall(FRAME, message)
    if not any(name for name, _ in frames):
        return []
    names = [name or number for name, number in frames]
    runs = groupby(list(dropwhile(re.compile(STOPPING).match, names)) or names)
    lines = [f"  in {name}" + (", which calls itself" if len(list(run)) > 1 else "") for name, run in runs]
    return lines if len(lines) <= MAX_FRAMES else [*lines[:MAX_FRAMES], "  ..."]
