"""The settings of wasmtime that bots run under."""

import re
from functools import cache

import wasmtime

from foray.errors import MachineError
from foray.files import MIB
from foray.formats.compiled.limits import Limits

MAX_TABLES = 4
MAX_TABLE_ELEMENTS = 100_000
REFUSED_BY_SYSTEM = re.compile(r"\(os error -?\d+\)|out of memory|failed to (allocate|reserve)|mmap failed")

SETTINGS = {
    "consume_fuel": True,
    "wasm_bulk_memory": True,
    # Room for a .py bot's memoised recursion over a whole maze, and half of Python's own stack on Windows.
    "max_wasm_stack": MIB,
    # The same results on every machine.
    "cranelift_nan_canonicalization": True,
    "wasm_relaxed_simd_deterministic": True,
    # One 32-bit memory is the only place where a bot can keep anything.
    "wasm_multi_memory": False,
    "wasm_memory64": False,
    "wasm_threads": False,
    "wasm_gc": False,
    "wasm_exceptions": False,
    "wasm_stack_switching": False,
    "gc_support": False,
}


def engine(without: tuple[str, ...] = ()) -> wasmtime.Engine:
    """The one engine with these settings. `without` names further features to turn off."""
    return _engine(without)


@cache
def _engine(without: tuple[str, ...]) -> wasmtime.Engine:
    config = wasmtime.Config()
    for name, value in (SETTINGS | dict.fromkeys(without, False)).items():
        # Through the class, because a Config takes a misspelt attribute in silence.
        getattr(wasmtime.Config, name).fset(config, value)
    # It is on by default and needs reference types. `Config` has no property for it.
    wasmtime._ffi.wasmtime_config_wasm_component_model_async_set(config.ptr(), False)
    return wasmtime.Engine(config)


def hard_memory_limit(limits: Limits) -> int:
    """Where `memory.grow` fails. It lies well past the cap, so that going over the cap is seen and forfeits."""
    return min(max(4 * limits.max_memory_bytes, 256 * MIB), 4096 * MIB)


def new_store(limits: Limits) -> wasmtime.Store:
    """A store for one bot, with one tick's fuel to start on."""
    store = wasmtime.Store(engine())
    store.set_limits(hard_memory_limit(limits), MAX_TABLE_ELEMENTS, instances=1, tables=MAX_TABLES, memories=1)
    store.set_fuel(limits.fuel_per_tick)
    return store


def root_cause(message: str) -> str:
    """The last cause in one of wasmtime's messages, without the backtrace and the causes before it."""
    cause = message.rpartition("Caused by:")[2].strip("\0 \n").rpartition("\n")[2].strip()
    number, _, rest = cause.partition(": ")
    return rest if number.isdigit() else cause


def check_machine(error: Exception) -> None:
    """Raise MachineError if this error of wasmtime's says that the operating system refused it something."""
    if REFUSED_BY_SYSTEM.search(str(error)):
        raise MachineError(f"this machine has too little memory left to run a bot: {root_cause(str(error))}") from None
