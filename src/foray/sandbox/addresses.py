"""The raw addresses behind wasmtime's Python objects. This file alone touches its private attributes."""

import ctypes
from dataclasses import fields
from functools import cache
from typing import Any

import wasmtime
from wasmtime import _ffi

from foray.sandbox.calls import Api, Handles

_TrapPointer = ctypes.POINTER(_ffi.wasm_trap_t)


def handles_of(
    store: wasmtime.Store,
    memory: wasmtime.Memory,
    alloc: wasmtime.Func,
    entry: wasmtime.Func,
    log: wasmtime.Func | None,
) -> Handles:
    """Handles that are valid for as long as all of the arguments live."""
    return Handles(
        api=_api(),
        context=_target(store._context()),
        memory=ctypes.addressof(memory._memory),
        alloc=ctypes.addressof(alloc._func),
        entry=ctypes.addressof(entry._func),
        log=0 if log is None else ctypes.addressof(log._func),
    )


def call_on_i32s(store: wasmtime.Store, function: wasmtime.Func, arguments: tuple[int, ...], results: int) -> int:
    """Call a function of i32s that has no result or one. It is checked like `function(store, ...)`, and far quicker."""
    # Zeroed values are i32s. The result takes the last place.
    values = (_ffi.wasmtime_val_t * (len(arguments) + 1))()
    for index, argument in enumerate(arguments):
        values[index].of.i32 = argument
    result, trap = values[len(arguments)], _TrapPointer()
    error = _ffi.wasmtime_func_call(
        store._context(), function._func, values, len(arguments), result, results, ctypes.byref(trap)
    )
    if error:
        raise wasmtime.WasmtimeError._from_ptr(error)
    if trap:
        raise wasmtime.Trap._from_ptr(trap)
    return int(result.of.i32)


def type_name(value_type: wasmtime.ValType) -> str:
    """`i32`, `i64` or `other`. wasmtime's own `str` and `==` abort the process on a vector or a typed reference."""
    for name, known in (("i32", wasmtime.ValType.i32()), ("i64", wasmtime.ValType.i64())):
        if _ffi.wasmtime_wasm_valtype_equal(value_type.ptr(), known.ptr()):
            return name
    return "other"


@cache
def _api() -> Api:
    return Api(*(_target(getattr(_ffi.dll, function.name)) for function in fields(Api)))


def _target(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
