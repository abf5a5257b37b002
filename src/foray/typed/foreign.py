"""Raw memory and calls to C. Nothing here is checked: a wrong address crashes the process."""

import ctypes


def call_foreign(function: int, *words: int) -> int:
    """Call the C function at an address. Its parameters and result are all pointers or 64-bit integers."""
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(words))
    return int(prototype(function)(*words))


def ask_foreign(function: int, context: int, address: int) -> bool:
    """Call the C function `bool function(void *context, void *address)`. In wasm it may call a linked program back."""
    return bool(ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)(function)(context, address))


def address_of(buffer: bytearray | memoryview) -> int:
    """Where the bytes of a non-empty, writable buffer lie, for as long as it lives and keeps its size."""
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


def view_at(address: int, size: int) -> memoryview:
    """The `size` bytes at an address."""
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def copy_to(address: int, source: bytes | bytearray | memoryview) -> None:
    """Write all of `source` at an address."""
    ctypes.memmove(address, bytes(source), len(source))


def load_byte(address: int) -> int:
    return ctypes.c_uint8.from_address(address).value


def store_byte(address: int, byte: int) -> None:
    ctypes.c_uint8.from_address(address).value = byte


def load_i32(address: int, offset: int) -> int:
    """The signed 32-bit integer that lies `offset` bytes past an address."""
    return ctypes.c_int32.from_address(address + offset).value


def store_i32(address: int, offset: int, number: int) -> None:
    """Write the low 32 bits of a number, `offset` bytes past an address."""
    ctypes.c_int32.from_address(address + offset).value = number


def load_word(address: int) -> int:
    """The signed 64-bit integer at an address."""
    return ctypes.c_int64.from_address(address).value


def store_word(address: int, word: int) -> None:
    """Write a signed 64-bit integer at an address."""
    ctypes.c_int64.from_address(address).value = word
