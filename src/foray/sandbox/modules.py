"""From a wasm file to machine code, which is cached by content."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import wasmtime

from foray.artifacts.cache import cache_folder
from foray.errors import ForayError
from foray.files import MIB, replacing
from foray.sandbox.engine import SETTINGS, engine
from foray.sandbox.side import LoadError

MAX_MODULE_BYTES = 32 * MIB
MAX_COMPILE_SECONDS = 60
MAX_CACHE_BYTES = 256 * MIB
WASM_MAGIC = b"\0asm"
CHECKSUM_BYTES = 4


def compile_module(wasm: bytes, without: tuple[str, ...] = ()) -> wasmtime.Module:
    """The module in a wasm binary, for the engine that is `without` those features."""
    if not wasm.startswith(WASM_MAGIC):
        raise LoadError("not a WebAssembly module" if wasm else "not a WebAssembly module: it is empty")
    key = hashlib.sha256(repr((SETTINGS, without)).encode() + wasm).hexdigest()
    entry = cache_folder() / "modules" / key
    # wasmtime refuses code from another version or processor, but would run damaged code.
    with suppress(OSError, wasmtime.WasmtimeError):
        stored = entry.read_bytes()
        code = stored[CHECKSUM_BYTES:]
        if stored[:CHECKSUM_BYTES] == _checksum(code):
            return wasmtime.Module.deserialize(engine(without), code)
    code = _precompile(wasm, without)
    with suppress(OSError):
        with replacing(entry) as file:
            file.write(_checksum(code) + code)
        _drop_oldest(entry.parent)
    return wasmtime.Module.deserialize(engine(without), code)


def _checksum(code: bytes) -> bytes:
    return crc32(code).to_bytes(CHECKSUM_BYTES)


def _precompile(wasm: bytes, without: tuple[str, ...]) -> bytes:
    import subprocess

    # -P keeps the working folder, which may hold anybody's Python files, off the import path.
    command = [sys.executable, "-P", "-m", "foray.sandbox.precompile", *without]
    # Each of wasmtime's threads takes memory, so their number must not depend on the machine.
    environment = {**os.environ, "RAYON_NUM_THREADS": "4"}
    try:
        done = subprocess.run(command, input=wasm, capture_output=True, timeout=MAX_COMPILE_SECONDS, env=environment)
    except subprocess.TimeoutExpired:
        raise LoadError(f"compiling it takes more than the limit of {MAX_COMPILE_SECONDS} seconds") from None
    except OSError as error:
        raise ForayError(f"the wasm compiler cannot be started: {error.strerror}") from None
    if done.returncode == 1:
        raise LoadError(f"not a valid module: {done.stderr.decode(errors='replace').strip().splitlines()[-1]}")
    if done.returncode:
        raise LoadError("compiling it takes too much memory, or stops the compiler")
    return done.stdout


def _drop_oldest(folder: Path) -> None:
    size = 0
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.stat().st_mtime, reverse=True):
        size += entry.stat().st_size
        if size > MAX_CACHE_BYTES:
            entry.unlink()
