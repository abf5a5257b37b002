"""The interpreter as machine code, and the settings of wasmtime that it runs under."""

from functools import cache
from pathlib import Path

import wasmtime
from wasmtime.component import Component

from foray.artifacts.cache import Artifact, cached
from foray.errors import MachineError
from foray.files import MIB
from foray.sandbox.engine import root_cause

# These are the versions that pyproject.toml pins. Asking the installed packages would slow every start.
NAME = "cpython-0.25.1"
WASMTIME_VERSION = "51.0.0"

STACK_BYTES = 512 * MIB


@cache
def engine() -> wasmtime.Engine:
    """The interpreter's engine. Its stack is larger than a thread's, so call into it only through `Instance`."""
    config = wasmtime.Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = True
    wasmtime._ffi.wasmtime_config_async_stack_size_set(config.ptr(), STACK_BYTES + MIB)
    config.max_wasm_stack = STACK_BYTES
    return wasmtime.Engine(config)


@cache
def interpreter() -> Component:
    """Load the interpreter, building it first if it is not in the cache. Any failure is a MachineError."""
    path = cached(f"{NAME}-{WASMTIME_VERSION}.code", _machine_code)
    try:
        return Component.deserialize_file(engine(), str(path))
    except wasmtime.WasmtimeError:
        # The cache is shared with a machine that has another processor.
        return _compile(_component_path())


def _component_path() -> Path:
    from foray.sandbox.cpython.build import build_interpreter

    return cached(f"{NAME}.wasm", build_interpreter)


def _machine_code() -> Artifact:
    from foray.sandbox.cpython.build import sources

    return Artifact(bytes(_compile(_component_path()).serialize()), [Path(__file__), *sources()])


def _compile(path: Path) -> Component:
    try:
        return Component.from_file(engine(), path)
    except wasmtime.WasmtimeError as error:
        raise MachineError(f"this machine could not compile the sandboxed Python: {root_cause(str(error))}") from None
