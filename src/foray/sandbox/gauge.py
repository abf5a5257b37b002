"""The host's side of `fuel_left`. It is native code, in gauge.c, so that no Python runs in a bot's tick."""

import ctypes
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wasmtime
from wasmtime import _ffi

from foray.artifacts.native import c_library
from foray.sandbox.addresses import NO_FINALIZER, native_function
from foray.sandbox.compiled.calls import DEPTH_BITS

# Only plain bots need wasmtime's components, which are slow to import.
if TYPE_CHECKING:
    from wasmtime.component import Linker

SOURCE = Path(__file__).with_suffix(".c")
CHARGE = 100
"""The fuel that a module pays for a reading, which takes the host about as long as that much ordinary code."""
MAX_READINGS = 1 << 22


class Gauge(ctypes.Structure):
    """Reads the fuel that one store's bot has left. It must live for as long as the store is used."""

    readings: Any
    count: int

    _fields_ = (
        ("spare", ctypes.c_int64),  # How much more fuel the store was given than the bot may burn.
        ("charge", ctypes.c_int64),
        ("meter_shift", ctypes.c_int64),
        ("context", ctypes.c_void_p),
        ("meter", ctypes.c_void_p),  # A deep module's meter. The fuel that it has counted is not the bot's.
        ("get_fuel", ctypes.c_void_p),
        ("set_fuel", ctypes.c_void_p),
        ("get_global", ctypes.c_void_p),
        ("readings", ctypes.POINTER(ctypes.c_int64)),  # Where readings are kept, while `count` is less than `room`.
        ("room", ctypes.c_int64),
        ("count", ctypes.c_int64),
    )

    def __init__(self, store: wasmtime.Store, charge: int) -> None:
        dll = _ffi.dll
        parts = store._context(), None, dll.wasmtime_context_get_fuel, dll.wasmtime_context_set_fuel
        addresses = (ctypes.cast(part, ctypes.c_void_p) for part in (*parts, dll.wasmtime_global_get))  # type: ignore[arg-type]
        super().__init__(0, charge, DEPTH_BITS, *addresses)

    def function(self, store: wasmtime.Store) -> wasmtime.Func:
        """The function for a module to import."""
        kind = wasmtime.FuncType([], [wasmtime.ValType.i64()])
        return native_function(store, kind, helper_address("read_for_module"), ctypes.addressof(self))

    def define(self, linker: "Linker", name: bytes) -> None:
        """Offer the function to a component."""
        callback = ctypes.cast(helper_address("read_for_component"), _ffi.wasmtime_component_func_callback_t)
        with linker.root() as root:
            _ffi.wasmtime_component_linker_instance_add_func(
                root.ptr(), name, len(name), callback, ctypes.byref(self), NO_FINALIZER
            )

    def keep_readings(self) -> None:
        """From now on, keep what the bot is told, so that a debugger can tell it the same."""
        if not self.readings:
            self.readings, self.room = (ctypes.c_int64 * MAX_READINGS)(), MAX_READINGS

    def take_readings(self) -> list[int]:
        """What the bot has been told since this was last called."""
        readings: list[int] = self.readings[: self.count]
        self.count = 0
        return readings


@cache
def helper_address(name: str) -> int:
    """Where a function of gauge.c lies."""
    return ctypes.cast(getattr(c_library(SOURCE), name), ctypes.c_void_p).value or 0
