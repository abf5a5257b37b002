"""The `foray.typed.json` module, over the writers and readers that the compiler derives."""

from typing import Any, TypeAlias, TypeVar

from foray.compiler.library.buffers import ByteArray, Bytes, MemoryView
from foray.compiler.library.intrinsics import address, from_fields, json_codec, unchecked
from foray.compiler.library.json_text import SCALAR_ROOM, Output, continue_group, open_group, skip_space

T = TypeVar("T")

Raw: TypeAlias = MemoryView


def encode(value: Any) -> Bytes:
    buffer = ByteArray()
    encode_into(value, buffer)
    return from_fields(Bytes, buffer.items, buffer.used)


@unchecked
def encode_into(value: Any, buffer: ByteArray) -> None:
    out = Output(buffer)
    end = json_codec(value).write(out, out.room(address(buffer.items) + buffer.used, SCALAR_ROOM), value)
    buffer.used = end - address(buffer.items)


@unchecked
def decode(text: Any, kind: type[T]) -> T | None:
    end = address(text.items) + text.used
    at, value = json_codec(kind).read(address(text.items), end)
    return value if at and skip_space(at, end) == end else None


@unchecked
def decode_each(text: Any, kind: type[T], take: Any) -> bool:
    end = address(text.items) + text.used
    at, more = open_group(address(text.items), end, 0x5B)
    while more:
        at, item = json_codec(kind).read(at, end)
        if not at or not take(item):
            return False
        at, more = continue_group(at, end, 0x5B)
    return at != 0 and skip_space(at, end) == end
