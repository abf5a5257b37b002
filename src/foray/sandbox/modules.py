"""From a wasm file to machine code, which is made once and then kept in the cache."""

import hashlib
from contextlib import suppress

import wasmtime

from foray.artifacts.cache import PACKAGE, Artifact, built_once, keep
from foray.errors import MachineError
from foray.files import MIB
from foray.sandbox.engine import engine, root_cause
from foray.sandbox.side import LoadError

MAX_COMPILE_SECONDS = 60
MAX_COMPILE_BYTES = 1024 * MIB
WASM_MAGIC = b"\0asm"
SOURCES = ("engine.py", "precompile.py", "traps.py", "compiled/calls.py", "system/imports.py", "rewriting/*.py")
"""The files that decide what machine code a module becomes."""


def compile_module(wasm: bytes, without: tuple[str, ...] = ()) -> wasmtime.Module:
    """The module in a wasm binary, for the engine that is `without` those features."""
    if not wasm.startswith(WASM_MAGIC):
        raise LoadError("not a WebAssembly module" if wasm else "not a WebAssembly module: it is empty")
    name = f"module-{hashlib.sha256(repr(without).encode() + wasm).hexdigest()}.code"
    with suppress(wasmtime.WasmtimeError):
        return wasmtime.Module.deserialize(engine(without), built_once(name, lambda: _build(wasm, without), LoadError))
    # The code in the cache is from another version of wasmtime, or is for another processor.
    artifact = _build(wasm, without)
    with suppress(MachineError):
        keep(name, artifact)
    try:
        return wasmtime.Module.deserialize(engine(without), artifact.data)
    except wasmtime.WasmtimeError as error:
        raise MachineError(f"its machine code could not be loaded: {root_cause(str(error))}") from None


def _build(wasm: bytes, without: tuple[str, ...]) -> Artifact:
    from foray.children.messages import Allowance
    from foray.children.parent import CallFailedError, call_in_child
    from foray.sandbox.precompile import precompile

    allowance = Allowance("compiling it", MAX_COMPILE_SECONDS, MAX_COMPILE_BYTES)
    # Each of wasmtime's threads takes memory, so their number must not depend on the machine.
    environment = {"RAYON_NUM_THREADS": "4"}
    try:
        code = call_in_child(precompile, wasm, without, allowance=allowance, environment=environment)
    except CallFailedError as error:
        raise LoadError(str(error)) from None
    return Artifact(code, [path for pattern in SOURCES for path in PACKAGE.glob(f"sandbox/{pattern}")])
