"""Keeping the names of a module's functions, in a form that is short and safe to show in a backtrace."""

import re
from contextlib import suppress

from foray.sandbox.rewriting.binary import Reader
from foray.sandbox.rewriting.encoding import sized, unsigned, vector
from foray.sandbox.traps import NAME_MARK

FUNCTION_NAMES = 1
MAX_READ_BYTES = 1_000
MAX_NAME_LENGTH = 100

MANGLED = re.compile(r"_?_(R[A-Z]|Z[NL0-9])")
# What Rust's newer mangling puts between the parts of a path may hold digits, which are not lengths.
_BETWEEN = r"s[0-9A-Za-z]{0,12}_(?=\d)|B[0-9A-Za-z]{0,4}_"
NEW_PART, OLD_PART = re.compile(rf"{_BETWEEN}|([1-9]\d{{0,2}})_?"), re.compile(r"([1-9]\d{0,2})|(E)")
RUST_HASH = re.compile(r"(::|^)h[0-9a-f]{16}$")
RUST_ESCAPE = re.compile(r"_?\$(LT)\$|\$(GT|RF|BP|LP|RP|C|u[0-9a-f]{2})\$|\.\.")
RUST_ESCAPES = {"LT": "<", "GT": ">", "RF": "&", "BP": "*", "LP": "(", "RP": ")", "C": ",", None: "::"}


def name_section(original: bytes, functions: int) -> bytes:
    """A new name section, from the contents of the module's own. Nothing has validated those."""
    names: dict[int, str] = {}
    reader = Reader(original)
    with suppress(IndexError):
        while reader.byte() != FUNCTION_NAMES:
            reader.take(reader.number())
        reader.number()
        for _ in range(min(reader.number(), functions)):
            index, name = reader.number(), reader.take(reader.number())
            if index < functions:
                names[index] = readable(name[:MAX_READ_BYTES].decode(errors="replace"))
    if not names:
        return b""
    entries = vector(unsigned(index) + sized((NAME_MARK + names[index]).encode()) for index in sorted(names))
    return b"\0" + sized(sized(b"name") + bytes([FUNCTION_NAMES]) + sized(entries))


def readable(name: str) -> str:
    """A function's name as its author would know it, on one short line."""
    if mangled := MANGLED.match(name):
        name = _path_in(name, NEW_PART if mangled[1][0] == "R" else OLD_PART) or name
    name = RUST_ESCAPE.sub(_unescaped, RUST_HASH.sub("", name))
    if len(name) > MAX_NAME_LENGTH:
        name = name[: MAX_NAME_LENGTH - 3] + "..."
    return name if name.isprintable() else "".join(each if each.isprintable() else "?" for each in name)


def _path_in(symbol: str, part: re.Pattern[str]) -> str:
    """Rust and C++ write each part of a path after its length. Types and all else are left out."""
    parts, at = [], 0
    while (found := part.search(symbol, at)) and found[0] != "E":
        at = found.end() + int(found[1] or 0)
        if found[1]:
            parts.append(symbol[found.end() : at])
    return "::".join(parts)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return RUST_ESCAPES.get(code) or chr(int(code[1:], 16))
