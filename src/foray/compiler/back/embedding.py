"""Puts files into a program, for `foray.typed.host.data` to read."""

import struct
from collections.abc import Mapping

ESCAPES = [f"\\{byte:o}" for byte in range(256)]


def embedded(files: Mapping[str, bytes]) -> str:
    """A C string. For each file it has the sizes of the name and of the bytes, and then both. A size of 0 ends it."""
    named = [(name.encode(), data) for name, data in files.items()]
    table = b"".join(struct.pack("<qq", len(name), len(data)) + name + data for name, data in named) + bytes(8)
    return c_bytes(table)


def files_source(files: Mapping[str, bytes]) -> str:
    """A C file that gives a linked program its files, so that the program itself need not be built again for them."""
    return f"const char foray_files[] = {embedded(files)};\n"


def c_bytes(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(ESCAPES)}"'
