"""Numbers that travel at the end of a module, so that one build of it can play with many values of its constants.

They lie in a custom section. The host takes that off before it compiles, and gives the numbers to `foray_seed`.
"""

import struct
from collections.abc import Sequence

from foray.sandbox.rewriting.encoding import sized

MAX_SETTINGS = 60
_LAYOUT = struct.Struct(f"<B{MAX_SETTINGS}I")
_NAME = sized(b"foray.settings")
_HEADER = (b"\0" + sized(_NAME + bytes(_LAYOUT.size)))[: -_LAYOUT.size]


def with_settings(wasm: bytes, settings: Sequence[int]) -> bytes:
    return wasm + _HEADER + _LAYOUT.pack(len(settings), *settings, *[0] * (MAX_SETTINGS - len(settings)))


def split_settings(wasm: bytes) -> tuple[bytes, list[int]]:
    """The module without its settings, and the settings. Most modules have none."""
    if not wasm.endswith(_HEADER, 0, max(0, len(wasm) - _LAYOUT.size)):
        return wasm, []
    count, *settings = _LAYOUT.unpack(wasm[-_LAYOUT.size :])
    return wasm[: -_LAYOUT.size - len(_HEADER)], settings[:count]
