"""The raw addresses behind wasmtime's Python objects. This file alone touches its private attributes."""

import ctypes
from dataclasses import fields
from functools import cache
from typing import Any

import wasmtime
from wasmtime import _ffi

from foray.sandbox.compiled.calls import Api

_TrapPointer = ctypes.POINTER(_ffi.wasm_trap_t)
_MOST_ARGUMENTS = 5
_Values = _ffi.wasmtime_val_t * (1 + _MOST_ARGUMENTS)
_ValueWords = ctypes.c_int32 * (ctypes.sizeof(_Values) // 4)
_VALUE_WORDS = ctypes.sizeof(_ffi.wasmtime_val_t) // 4
_I32_WORD = _ffi.wasmtime_val_t.__dict__["of"].offset // 4


class Exports:
    """An instance's exports. Calls are checked like `function(store, ...)`, and are far quicker."""

    def __init__(self, store: wasmtime.Store, instance: wasmtime.Instance) -> None:
        # The store is held because the context lives only as long as it does.
        self._store, self._context, self._instance = store, store._context(), instance._instance
        self._functions: dict[str, Any] = {}
        self._addressed: dict[str, Any] = {}
        # Zeroed values are i32s. The result takes the first place, and the arguments follow.
        values = _Values()
        self._words = _ValueWords.from_buffer(values)
        self._result, self._arguments = ctypes.pointer(values[0]), ctypes.pointer(values[1])
        self._trap, self._fuel = _TrapPointer(), ctypes.c_uint64()

    def has(self, name: str) -> bool:
        try:
            self._find(name, None)
        except KeyError:
            return False
        return True

    def memory(self, name: str) -> wasmtime.Memory:
        return wasmtime.Memory._from_raw(self._find(name, _ffi.WASMTIME_EXTERN_MEMORY.value).memory)

    def variable(self, name: str) -> wasmtime.Global:
        return wasmtime.Global._from_raw(self._find(name, _ffi.WASMTIME_EXTERN_GLOBAL.value).global_)

    def context_address(self) -> int:
        return _target(self._context)

    def address(self, name: str) -> int:
        """Where the C API's handle of an export lies, for as long as this object lives."""
        if name not in self._addressed:
            self._addressed[name] = self._find(name, None)
        return ctypes.addressof(self._addressed[name])

    def call(self, name: str, arguments: tuple[int, ...], results: int, fuel: int) -> int:
        """Call a function of i32s on that much fuel. It has one result, or none and then gives 0."""
        if (function := self._functions.get(name)) is None:
            function = self._functions[name] = self._find(name, _ffi.WASMTIME_EXTERN_FUNC.value).func
        count = len(arguments)
        self._words[_I32_WORD : (count + 1) * _VALUE_WORDS : _VALUE_WORDS] = [0, *arguments]
        error = _ffi.dll.wasmtime_context_set_fuel(self._context, fuel) or _ffi.dll.wasmtime_func_call(
            self._context, function, self._arguments, count, self._result, results, self._trap
        )
        if error:
            raise wasmtime.WasmtimeError._from_ptr(error)
        if self._trap:
            trap, self._trap = self._trap, _TrapPointer()
            raise wasmtime.Trap._from_ptr(trap)
        result: int = self._words[_I32_WORD]
        return result

    def fuel_left(self) -> int:
        if error := _ffi.dll.wasmtime_context_get_fuel(self._context, self._fuel):
            raise wasmtime.WasmtimeError._from_ptr(error)
        return self._fuel.value

    def _find(self, name: str, kind: int | None) -> Any:
        """One export. wasmtime's own `exports` wraps them all, which takes longer than making the instance."""
        item, key = _ffi.wasmtime_extern_t(), name.encode()
        found = _ffi.wasmtime_instance_export_get(self._context, self._instance, key, len(key), item)
        if not found or kind not in (None, int(item.kind)):
            raise KeyError(name)
        return item.of


def type_name(value_type: wasmtime.ValType) -> str:
    """`i32`, `i64` or `other`. wasmtime's own `str` and `==` abort the process on a vector or a typed reference."""
    for name, known in (("i32", wasmtime.ValType.i32()), ("i64", wasmtime.ValType.i64())):
        if _ffi.wasmtime_wasm_valtype_equal(value_type.ptr(), known.ptr()):
            return name
    return "other"


@cache
def api() -> Api:
    return Api(*(_target(getattr(_ffi.dll, function.name)) for function in fields(Api)))


def _target(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
