"""The raw addresses behind wasmtime's Python objects. This file alone touches its private attributes."""

import ctypes
from functools import cache, lru_cache
from typing import Any, TypeVar

import wasmtime
from wasmtime import _ffi

from foray.sandbox.compiled.calls import Api

T = TypeVar("T")

NO_FINALIZER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()

# Converting a call's arguments, or letting go of the GIL, would take longer than this function does.
_get_export = ctypes.PyDLL(_ffi.dll._name, handle=_ffi.dll._handle)["wasmtime_instance_export_get"]
_get_export.restype = ctypes.c_bool

delete_store = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(("wasmtime_store_delete", _ffi.dll))
"""Deletes the store at an address."""


@lru_cache(maxsize=256)
def _c_name(name: str) -> tuple[bytes, ctypes.c_size_t]:
    return name.encode(), ctypes.c_size_t(len(name.encode()))


class Exports:
    """An instance's exports, each of which is looked up only when it is asked for."""

    def __init__(self, store: wasmtime.Store, instance: wasmtime.Instance) -> None:
        # The store is held because the context lives only as long as it does.
        self._store, self._context, self._instance = store, store._context(), ctypes.byref(instance._instance)
        self._addressed: dict[str, Any] = {}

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

    def address(self, name: str) -> int:
        """Where the C API's handle of an export lies, for as long as this object lives."""
        if name not in self._addressed:
            self._addressed[name] = self._find(name, None)
        return ctypes.addressof(self._addressed[name])

    def _find(self, name: str, kind: int | None) -> Any:
        """One export. wasmtime's own `exports` wraps them all, which takes longer than making the instance."""
        item, (key, size) = _ffi.wasmtime_extern_t(), _c_name(name)
        found = _get_export(self._context, self._instance, key, size, ctypes.byref(item))
        if not found or (kind is not None and int(item.kind) != kind):
            raise KeyError(name)
        return item.of


def pooled_engine(config: wasmtime.Config, instances: int, resident_bytes: int, **more: int) -> wasmtime.Engine | None:
    """An engine that reuses the memory of dropped instances, or None if there is no address space for its pool.

    It wipes up to `resident_bytes` of each memory, and unmaps the rest. `more` has other settings of wasmtime's pool.
    """
    pool = _ffi.wasmtime_pooling_allocation_config_new()
    settings = {"linear_memory_keep_resident": resident_bytes, "table_keep_resident": resident_bytes}
    settings |= dict.fromkeys(("total_memories", "total_tables", "total_core_instances"), instances)
    settings |= dict.fromkeys(("total_stacks", "total_gc_heaps"), 0)
    for name, value in (settings | more).items():
        getattr(_ffi, f"wasmtime_pooling_allocation_config_{name}_set")(pool, value)
    _ffi.wasmtime_pooling_allocation_strategy_set(config.ptr(), pool)
    _ffi.wasmtime_pooling_allocation_config_delete(pool)
    engine = wasmtime.Engine(config)
    if engine.ptr():
        return engine
    # Deleting a null engine would crash the process.
    engine._consume()
    return None


def type_name(value_type: wasmtime.ValType) -> str:
    """`i32`, `i64` or `other`. wasmtime's own `str` and `==` abort the process on a vector or a typed reference."""
    for name, known in (("i32", wasmtime.ValType.i32()), ("i64", wasmtime.ValType.i64())):
        if _ffi.wasmtime_wasm_valtype_equal(value_type.ptr(), known.ptr()):
            return name
    return "other"


def native_function(store: wasmtime.Store, kind: wasmtime.FuncType, callback: int, data: int) -> wasmtime.Func:
    """A function for a module to import, which is the C function at `callback`. That is given `data` first."""
    function, pointer = _ffi.wasmtime_func_t(), _ffi.wasmtime_func_unchecked_callback_t(callback)
    _ffi.wasmtime_func_new_unchecked(store._context(), kind.ptr(), pointer, data, NO_FINALIZER, ctypes.byref(function))
    return wasmtime.Func._from_raw(function)


def context_address(store: wasmtime.Store) -> int:
    return _target(store._context())


@cache
def c_function(name: str) -> int:
    """Where a function of wasmtime's C API lies."""
    return _target(getattr(_ffi.dll, name))


def c_functions(table: type[T]) -> T:
    """A dataclass whose fields are named after functions of the C API, with their addresses."""
    return table(*map(c_function, table.__annotations__))


@cache
def api() -> Api:
    return c_functions(Api)


def address_behind(thing: wasmtime.Engine | wasmtime.Module) -> int:
    return _target(thing.ptr())


def trap_at(address: int) -> wasmtime.Trap:
    """It takes the trap over, and deletes it in the end."""
    return wasmtime.Trap._from_ptr(ctypes.cast(address, ctypes.POINTER(_ffi.wasm_trap_t)))


def error_at(address: int) -> wasmtime.WasmtimeError:
    """It takes the error over, likewise."""
    return wasmtime.WasmtimeError._from_ptr(ctypes.cast(address, ctypes.POINTER(_ffi.wasmtime_error_t)))


def _target(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
