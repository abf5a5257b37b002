"""The settings of wasmtime that bots run under."""

import re
from functools import cache

import wasmtime

from foray.errors import MachineError
from foray.files import MIB
from foray.formats.compiled.limits import Limits

MAX_TABLES = 4
MAX_TABLE_ELEMENTS = 100_000
REFUSED_BY_SYSTEM = r"\(os error -?\d+\)|out of memory|failed to (allocate|reserve)|mmap failed|maximum concurrent"

STACK_BYTES = MIB
"""Half of the stack that Python's main thread has on Windows."""
DEEP_STACK_BYTES = 256 * MIB
"""Twice what the frames of a rewritten module can take. Only the part that is used takes memory."""

SETTINGS = {
    "consume_fuel": True,
    # How the watchdog and Ctrl-C stop a side in the middle of a call.
    "epoch_interruption": True,
    "wasm_bulk_memory": True,
    # The same results on every machine.
    "cranelift_nan_canonicalization": True,
    # One 32-bit memory is the only place where a bot can keep anything.
    "wasm_multi_memory": False,
    "wasm_memory64": False,
    "wasm_threads": False,
    "wasm_gc": False,
    "wasm_exceptions": False,
    "wasm_stack_switching": False,
    "gc_support": False,
    # Toolchains use these only when they are asked to.
    "wasm_relaxed_simd": False,
    "wasm_tail_call": False,
}


def engine(without: tuple[str, ...] = ()) -> wasmtime.Engine:
    """The one engine with these settings. `without` names further ones to turn off."""
    return _engine(without, STACK_BYTES)


def deep_engine() -> wasmtime.Engine:
    """The engine for modules whose stack can go deep. Only an asynchronous call has a stack that large."""
    return _engine((), DEEP_STACK_BYTES)


@cache
def _engine(without: tuple[str, ...], stack_bytes: int) -> wasmtime.Engine:
    return wasmtime.Engine(configuration(without, stack_bytes))


def configuration(without: tuple[str, ...], stack_bytes: int) -> wasmtime.Config:
    """The settings for a new engine. A module that was compiled `without` the same features loads in it."""
    config = wasmtime.Config()
    for name, value in (SETTINGS | dict.fromkeys(without, False)).items():
        # Through the class, because a Config takes a misspelt attribute in silence.
        getattr(wasmtime.Config, name).fset(config, value)
    wasmtime._ffi.wasmtime_config_max_wasm_stack_set(config.ptr(), stack_bytes)
    wasmtime._ffi.wasmtime_config_async_stack_size_set(config.ptr(), stack_bytes + MIB)
    # It is on by default and needs reference types. `Config` has no property for it.
    wasmtime._ffi.wasmtime_config_wasm_component_model_async_set(config.ptr(), False)
    return config


def hard_memory_limit(limits: Limits) -> int:
    """Where `memory.grow` fails. It lies well past the cap, so that going over the cap is seen and forfeits."""
    return min(max(4 * limits.max_memory_bytes, 256 * MIB), 4096 * MIB)


def root_cause(message: str) -> str:
    """The last cause in one of wasmtime's messages, without the backtrace and the causes before it."""
    cause = message.rpartition("Caused by:")[2].strip("\0 \n").rpartition("\n")[2].strip()
    number, _, rest = cause.partition(": ")
    return rest if number.isdigit() else cause


def check_machine(error: Exception | str) -> None:
    """Raise MachineError if this error of wasmtime's says that the operating system refused it something."""
    if re.search(REFUSED_BY_SYSTEM, str(error)):
        raise MachineError(f"this machine has too little memory left to run a bot: {root_cause(str(error))}") from None
