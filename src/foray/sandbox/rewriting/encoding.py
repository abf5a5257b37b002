"""How the wasm binary format writes numbers and lists."""

from collections.abc import Iterable


def unsigned(value: int) -> bytes:
    return _leb128(value, 0x80)


def signed(value: int) -> bytes:
    """The signed LEB128 of a number that is not negative."""
    return _leb128(value, 0x40)


def sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)


def _leb128(value: int, last_byte_limit: int) -> bytes:
    encoded = bytearray()
    while value >= last_byte_limit:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
