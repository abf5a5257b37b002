"""One running copy of the interpreter, and calls into it."""

import re
from ctypes import POINTER, byref, pointer

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime.component import Linker, String

from foray.errors import MachineError
from foray.sandbox.cpython.interpreter import engine, interpreter
from foray.sandbox.engine import root_cause
from foray.sandbox.side import LoadError

EXPORTS = ("load", "setup", "tick", "explain")
STARTING_FUEL = 2_000_000_000
SLICE_FUEL = 20_000_000
"""A call returns to Python after each slice of this much fuel, so that Ctrl-C can stop it."""
REFUSED_BY_THE_SYSTEM = re.compile(r"os error|out of memory|mmap|allocat")


class Stopped(Exception):
    """A call trapped, or returned something that is not text. The message is wasmtime's."""


class Instance:
    """A copy of the interpreter in a store of its own."""

    def __init__(self, max_memory_bytes: int) -> None:
        component = interpreter()
        self.fuel_used = 0
        """The fuel that the last call used."""
        self._store = wasmtime.Store(engine())
        # Memory cannot grow past the cap, so the bot gets a MemoryError, which it may catch.
        self._store.set_limits(memory_size=max_memory_bytes)
        self._store.set_fuel(STARTING_FUEL)
        try:
            instance = Linker(engine()).instantiate(self._store, component)
        except wasmtime.WasmtimeError as error:
            cause = root_cause(str(error))
            if "exceeds memory limits" in cause:
                raise LoadError(f"Python cannot start with {max_memory_bytes:,} bytes of memory: {cause}") from None
            raise _machine_error(cause) from None
        self._exports = {name: instance.get_func(self._store, name) for name in EXPORTS}
        ffi.wasmtime_context_fuel_async_yield_interval(self._store._context(), SLICE_FUEL)

    def call(self, export: str, fuel: int, text: str | None = None) -> str:
        """Call an export on wasmtime's own large stack, which only its asynchronous C API offers."""
        function = self._exports[export]
        assert function is not None
        argument, result = ffi.wasmtime_component_val_t(), ffi.wasmtime_component_val_t()
        error = POINTER(ffi.wasmtime_error_t)()
        if text is not None:
            String().convert_to_c(self._store, text, pointer(argument))
        self._store.set_fuel(fuel)
        future = ffi.wasmtime_component_func_call_async(
            byref(function._func), self._store._context(), argument, int(text is not None), result, 1, byref(error)
        )
        try:
            while not ffi.wasmtime_call_future_poll(future):
                pass
        finally:
            ffi.wasmtime_call_future_delete(future)
            ffi.wasmtime_component_val_delete(argument)
            self.fuel_used = fuel - self._store.get_fuel()
        if error:
            cause = root_cause(str(wasmtime.WasmtimeError._from_ptr(error)))
            raise _machine_error(cause) if REFUSED_BY_THE_SYSTEM.search(cause) else Stopped(cause)
        # wasmtime's binding cannot convert an empty string.
        return str(String().convert_from_c(result)) if result.of.string.size else ""


def _machine_error(cause: str) -> MachineError:
    return MachineError(f"this machine has no room to run the sandboxed Python: {cause}")
