"""Reaching past the interpreter's component, to its memory and to CPython's own functions.

The modules inside a component are ordinary instances in its store. wasmtime has no way to ask for them, but at the
version that is pinned it numbers them in order.
"""

import ctypes
from itertools import count

import wasmtime
from wasmtime import _ffi as ffi

from foray.sandbox.addresses import Exports

STACK_POINTER = "__stack_pointer"
CALLER = "PyObject_CallNoArgs"
BYTES_SIZE_OFFSET = 8
BYTES_DATA_OFFSET = 16
"""Where a bytes object keeps its size and its contents, in a CPython of 32 bits."""

_numbers: dict[str, int] = {}
"""The number of the instance that has each export. It is the same in every store."""


class Core:
    def __init__(self, store: wasmtime.Store, store_id: int) -> None:
        self._store = store
        self._store_id = store_id
        self._memory = self._exporter("memory").memory("memory")

    def fill_bytes(self, address: int, data: bytes) -> None:
        """Write the contents of the bytes object that lies at an address."""
        self._memory.write(self._store, data, address + BYTES_DATA_OFFSET)

    def read_bytes(self, address: int, limit: int) -> bytes:
        """The start of the bytes object at an address. Whatever lies there, no more than `limit` bytes are read."""
        start = address + BYTES_DATA_OFFSET
        size = self._memory.read(self._store, address + BYTES_SIZE_OFFSET, address + BYTES_SIZE_OFFSET + 4)
        return bytes(self._memory.read(self._store, start, start + min(int.from_bytes(size, "little"), limit)))

    def become(self, other: "Core") -> None:
        """Take on the state of another copy of the interpreter, with the calls that it had under way."""
        self._memory.grow(self._store, other._memory.size(other._store) - self._memory.size(self._store))
        size = other._memory.data_len(other._store)
        ctypes.memmove(self._memory.data_ptr(self._store), other._memory.data_ptr(other._store), size)
        mine, theirs = (core._exporter(STACK_POINTER).variable(STACK_POINTER) for core in (self, other))
        mine.set_value(self._store, theirs.value(other._store))

    def call(self, function: int, fuel: int) -> int:
        """Call the Python function at an address, and return the address of its result, or 0 if it fails."""
        exports, given, taken = self._exporter(CALLER), ffi.wasmtime_val_t(), ffi.wasmtime_val_t()
        called = ctypes.cast(exports.address(CALLER), ctypes.POINTER(ffi.wasmtime_func_t))
        trap, error = ctypes.POINTER(ffi.wasm_trap_t)(), ctypes.POINTER(ffi.wasmtime_error_t)()
        given.of.i32 = function
        self._store.set_fuel(fuel)
        future = ffi.wasmtime_func_call_async(self._store._context(), called, given, 1, taken, 1, trap, error)
        try:
            while not ffi.wasmtime_call_future_poll(future):
                pass
        finally:
            ffi.wasmtime_call_future_delete(future)
        if trap:
            ffi.wasm_trap_delete(trap)
        if error:
            ffi.wasmtime_error_delete(error)
        return 0 if trap or error else int(taken.of.i32) & 0xFFFF_FFFF

    def _exporter(self, name: str) -> Exports:
        if name not in _numbers:
            _numbers[name] = next(number for number in count() if self._instance(number).has(name))
        return self._instance(_numbers[name])

    def _instance(self, number: int) -> Exports:
        return Exports(self._store, wasmtime.Instance._from_raw(ffi.wasmtime_instance_t(self._store_id, number)))
