"""The `foray.typed.foreign` module."""

from typing import Any

from foray.compiler.library import buffers
from foray.compiler.library.intrinsics import address as address_of_items
from foray.compiler.library.intrinsics import (
    ask_foreign,
    bytes_at,
    call_foreign,
    load_byte,
    load_i32,
    load_word,
    move_items,
    store_byte,
    store_i32,
    store_word,
)

__all__ = ["ask_foreign", "call_foreign", "load_byte", "load_i32", "load_word", "store_byte", "store_i32", "store_word"]


def address_of(buffer: Any) -> int:
    return address_of_items(buffer.items)


def view_at(address: int, size: int) -> buffers.MemoryView:
    return buffers.view_at(address, size)


def copy_to(address: int, source: Any) -> None:
    move_items(bytes_at(address), 0, source.items, 0, source.used)
