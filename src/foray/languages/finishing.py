"""What `foray build` does to a module that another toolchain made."""

from foray.sandbox.rewriting.binary import CUSTOM_SECTION, HEADER_BYTES, raw_sections
from foray.sandbox.rewriting.encoding import sized

BUILT_MARK = bytes([CUSTOM_SECTION]) + sized(sized(b"foray.built"))
"""An empty section, which tells a module that `foray build` may replace from one that the user made."""


def finished(module: bytes) -> bytes:
    """The module with the mark, and without DWARF, which is large and names folders of the author's machine.

    The names of its functions stay, for backtraces.
    """
    kept = (section.encoded for section in raw_sections(module) if not section.name.startswith(b".debug_"))
    return b"".join([module[:HEADER_BYTES], *kept, BUILT_MARK])
