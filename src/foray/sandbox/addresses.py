"""The raw addresses behind wasmtime's Python objects. This file alone touches its private attributes."""

import ctypes
import struct
from dataclasses import fields
from functools import cache, cached_property, lru_cache
from typing import Any

import wasmtime
from wasmtime import _ffi

from foray.sandbox.compiled.calls import Api

NO_FINALIZER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()

_TrapPointer = ctypes.POINTER(_ffi.wasm_trap_t)
_MOST_ARGUMENTS = 5
_RAW_VALUES = [struct.Struct("<" + "q8x" * count) for count in range(_MOST_ARGUMENTS + 1)]
_COUNTS = [ctypes.c_size_t(count) for count in range(_MOST_ARGUMENTS + 1)]


def _unconverted(name: str, result: Any = ctypes.c_void_p, is_brief: bool = True) -> Any:
    """A C function that takes ctypes values as they are. Converting them takes longer than a short wasm call.

    One that `is_brief` keeps the GIL, since letting go of it would take longer than the call.
    """
    function = (_HOLDING_GIL if is_brief else _ffi.dll)[name]
    function.restype = result
    return function


_HOLDING_GIL = ctypes.PyDLL(_ffi.dll._name, handle=_ffi.dll._handle)
_call = _unconverted("wasmtime_func_call_unchecked", is_brief=False)
_set_fuel = _unconverted("wasmtime_context_set_fuel")
_get_fuel = _unconverted("wasmtime_context_get_fuel")
_get_export = _unconverted("wasmtime_instance_export_get", ctypes.c_bool)
_memory_start = _unconverted("wasmtime_memory_data")
_memory_size = _unconverted("wasmtime_memory_data_size", ctypes.c_size_t)
_FUNCTION, _MEMORY = _ffi.WASMTIME_EXTERN_FUNC.value, _ffi.WASMTIME_EXTERN_MEMORY.value
_Values, _Pointer, _Word = ctypes.c_int64 * (2 * _MOST_ARGUMENTS), ctypes.c_void_p * 1, ctypes.c_uint64 * 1


@lru_cache(maxsize=256)
def _c_name(name: str) -> tuple[bytes, ctypes.c_size_t]:
    return name.encode(), ctypes.c_size_t(len(name.encode()))


class Exports:
    """An instance's exports. Calls are far quicker than `function(store, ...)`, and do not check types."""

    def __init__(self, store: wasmtime.Store, instance: wasmtime.Instance) -> None:
        # The store is held because the context lives only as long as it does.
        self._store, self._context, self._instance = store, store._context(), ctypes.byref(instance._instance)
        self._functions: dict[str, Any] = {}
        self._addressed: dict[str, Any] = {}
        self._values = _Values()
        self._trap, self._fuel = _Pointer(), _Word()
        self._budget = ctypes.c_uint64()

    def has(self, name: str) -> bool:
        try:
            self._find(name, None)
        except KeyError:
            return False
        return True

    def memory(self, name: str) -> wasmtime.Memory:
        return wasmtime.Memory._from_raw(self._find(name, _MEMORY).memory)

    def variable(self, name: str) -> wasmtime.Global:
        return wasmtime.Global._from_raw(self._find(name, _ffi.WASMTIME_EXTERN_GLOBAL.value).global_)

    def address(self, name: str) -> int:
        """Where the C API's handle of an export lies, for as long as this object lives."""
        if name not in self._addressed:
            self._addressed[name] = self._find(name, None)
        return ctypes.addressof(self._addressed[name])

    def call(self, name: str, arguments: tuple[int, ...], fuel: int) -> int:
        """Call a function of integers on that much fuel. The caller must have checked its type.

        It gives 64 bits, of which an i32 result is the low half.
        """
        if (function := self._functions.get(name)) is None:
            function = self._functions[name] = ctypes.byref(self._find(name, _FUNCTION))
        count, values, trap = len(arguments), self._values, self._trap
        _RAW_VALUES[count].pack_into(values, 0, *arguments)
        self._budget.value = fuel
        error = _set_fuel(self._context, self._budget) or _call(
            self._context, function, values, _COUNTS[count or 1], trap
        )
        if error:
            raise wasmtime.WasmtimeError._from_ptr(ctypes.cast(error, ctypes.POINTER(_ffi.wasmtime_error_t)))
        if address := trap[0]:
            trap[0] = None
            raise wasmtime.Trap._from_ptr(ctypes.cast(address, _TrapPointer))
        result: int = values[0]
        return result

    def fuel_left(self) -> int:
        """It cannot fail once `call` has set the fuel."""
        _get_fuel(self._context, self._fuel)
        fuel: int = self._fuel[0]
        return fuel

    def memory_start(self) -> int:
        """The address of the export `memory`, until the next call."""
        start: int = _memory_start(self._context, self._memory)
        return start

    def memory_size(self) -> int:
        size: int = _memory_size(self._context, self._memory)
        return size

    @cached_property
    def _memory(self) -> Any:
        return ctypes.byref(self._find("memory", _MEMORY))

    def _find(self, name: str, kind: int | None) -> Any:
        """One export. wasmtime's own `exports` wraps them all, which takes longer than making the instance."""
        item, (key, size) = _ffi.wasmtime_extern_t(), _c_name(name)
        found = _get_export(self._context, self._instance, key, size, ctypes.byref(item))
        if not found or (kind is not None and int(item.kind) != kind):
            raise KeyError(name)
        return item.of


def pooled_engine(config: wasmtime.Config, instances: int, resident_bytes: int) -> wasmtime.Engine | None:
    """An engine that reuses the memory of dropped instances, or None if there is no address space for its pool.

    It wipes up to `resident_bytes` of each memory, and unmaps the rest.
    """
    pool = _ffi.wasmtime_pooling_allocation_config_new()
    settings = {"linear_memory_keep_resident": resident_bytes, "table_keep_resident": resident_bytes}
    settings |= dict.fromkeys(("total_memories", "total_tables", "total_core_instances"), instances)
    settings |= dict.fromkeys(("total_stacks", "total_gc_heaps"), 0)
    for name, value in settings.items():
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


@cache
def api() -> Api:
    return Api(*(c_function(function.name) for function in fields(Api)))


def _target(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0
