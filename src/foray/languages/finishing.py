"""What `foray build` does to a module that another toolchain made."""

from foray.sandbox.rewriting.binary import CUSTOM_SECTION, HEADER_BYTES, Reader
from foray.sandbox.rewriting.encoding import sized

BUILT_MARK = bytes([CUSTOM_SECTION]) + sized(sized(b"foray.built"))
"""An empty section, which tells a module that `foray build` may replace from one that the user made."""


def finished(module: bytes) -> bytes:
    """The module with the mark, and without DWARF, which is large and names folders of the author's machine.

    The names of its functions stay, for backtraces.
    """
    reader = Reader(module)
    parts = [reader.take(HEADER_BYTES)]
    while reader.at < len(module):
        start, section = reader.at, reader.byte()
        content = Reader(reader.take(reader.number()))
        if section != CUSTOM_SECTION or not content.take(content.number()).startswith(b".debug_"):
            parts.append(module[start : reader.at])
    return b"".join([*parts, BUILT_MARK])
