"""A program that turns the wasm on its standard input into machine code on its standard output.

Fuel does not meter compiling, and a small module can need a great deal of it, so it has a process of its own.
Its arguments name features to turn off.
"""

import sys
from contextlib import suppress

import wasmtime

from foray.files import MIB
from foray.sandbox.engine import engine, root_cause

MAX_COMPILER_MEMORY = 1024 * MIB


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_COMPILER_MEMORY, MAX_COMPILER_MEMORY))
    try:
        sys.stdout.buffer.write(wasmtime.Module(engine(tuple(sys.argv[1:])), sys.stdin.buffer.read()).serialize())
    except wasmtime.WasmtimeError as error:
        sys.exit(root_cause(str(error)))


if __name__ == "__main__":
    main()
