"""Loads the interpreter as machine code, building it first if it is not in the cache."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import wasmtime
from wasmtime.component import Component

from foray.artifacts.cache import Artifact, announce, cached, find, keep_first, sources_of
from foray.errors import MachineError
from foray.files import MIB
from foray.sandbox.engine import root_cause

# These are the versions that pyproject.toml pins. Asking the installed packages would slow every start.
NAME = "cpython-0.25.1"
WASMTIME_VERSION = "51.0.0"
CODE = f"{NAME}-{WASMTIME_VERSION}.code"

STACK_BYTES = 128 * MIB
"""The native stack, which stack_guard.py keeps a bot from filling. Only the part that is used takes memory."""

T = TypeVar("T")


@cache
def engine() -> wasmtime.Engine:
    """The interpreter's engine. Its stack is larger than a thread's, so call into it only through `Instance`."""
    config = wasmtime.Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = True
    wasmtime._ffi.wasmtime_config_async_stack_size_set(config.ptr(), STACK_BYTES + MIB)
    # Only Windows needs the tables for unwinding, which take time to make and to load.
    wasmtime._ffi.wasmtime_config_native_unwind_info_set(config.ptr(), sys.platform == "win32")
    config.max_wasm_stack = STACK_BYTES
    return wasmtime.Engine(config)


@cache
def interpreter() -> Component:
    """Load the interpreter. No bot has a part in this, so any failure is a MachineError."""
    path = find(CODE) or _compile_in_child(_kept_machine_code)
    with suppress(wasmtime.WasmtimeError):
        return Component.deserialize_file(engine(), str(path))
    with suppress(wasmtime.WasmtimeError):
        # Some file systems, and Wine, do not let a file be mapped as code.
        return Component.deserialize(engine(), path.read_bytes())
    try:
        # The cache may be shared with a machine that has another processor.
        return Component.deserialize(engine(), _compile_in_child(_machine_code).data)
    except wasmtime.WasmtimeError as error:
        raise MachineError(f"this machine could not load the sandboxed Python: {root_cause(str(error))}") from None


def _compile_in_child(finish: Callable[[Path, list[Path]], T]) -> T:
    """Build the component unless it is in the cache, and give its path and its sources to a call in a child."""
    from foray.children.parent import CallFailedError, call_in_child
    from foray.sandbox.cpython.build import build_interpreter

    try:
        build = partial(call_in_child, build_interpreter, scratch=True)
        component = cached(f"{NAME}.wasm", build, "the sandboxed Python, step 1 of 2")
        sources = [Path(__file__), *sources_of(component)]  # The cache may be emptied during the wait.
        announce("the sandboxed Python, step 2 of 2")
        return call_in_child(finish, component, sources)
    except CallFailedError as error:
        raise MachineError(f"this machine could not build the sandboxed Python: {error}") from None


def _machine_code(component: Path, sources: list[Path]) -> Artifact:
    return Artifact(bytes(Component.from_file(engine(), component).serialize()), sources)


def _kept_machine_code(component: Path, sources: list[Path]) -> Path:
    """The child keeps it, since sending 30 MB to the parent would lengthen the wait."""
    return keep_first(CODE, _machine_code(component, sources))
