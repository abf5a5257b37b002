"""JSON for dataclasses. Here msgspec does the work; the compiler derives a writer and a reader for each type."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import TypeVar

import msgspec
from msgspec import Raw

from foray.typed import LEFT_OUT_IF_NONE

__all__ = ["Raw", "decode", "decode_each", "encode", "encode_into"]

T = TypeVar("T")


def encode(value: object) -> bytes:
    """Compact JSON, with keys in field order."""
    text = msgspec.json.encode(value)
    if text.endswith(b":null}") and is_dataclass(value):
        last = fields(value)[-1]
        if LEFT_OUT_IF_NONE in getattr(last.type, "__metadata__", ()):
            return text.removesuffix(f',"{last.name}":null}}'.encode()) + b"}"
    return text


def encode_into(value: object, buffer: bytearray) -> None:
    """Append compact JSON to `buffer`."""
    buffer += encode(value)


def decode(text: bytes | bytearray | memoryview | Raw, kind: type[T]) -> T | None:
    """The value that `text` holds, or None if it is not JSON of that type. Unknown keys are ignored."""
    try:
        # Through str, because msgspec does not check the UTF-8 of what it skips.
        return msgspec.json.decode(str(text, "utf-8"), type=kind)
    except (ValueError, RecursionError):
        return None


def decode_each(text: bytes | bytearray | memoryview | Raw, kind: type[T], take: Callable[[T], bool]) -> bool:
    """Hand each item of a JSON array to `take`. False as soon as `take` refuses one or the JSON is wrong.

    Compiled, it never holds more than one item.
    """
    items = decode(text, list[Raw])
    if items is None:
        return False
    for raw in items:
        item = decode(raw, kind)
        if item is None or not take(item):
            return False
    return True
