"""Turning wasm into machine code.

Fuel does not meter compiling, and a small module can need a great deal of it, so this runs in a limited child.
"""

import re

import wasmtime

from foray.sandbox.engine import engine, root_cause
from foray.sandbox.rewriting.rewrite import rewritten
from foray.sandbox.side import LoadError


def precompile(wasm: bytes, without: tuple[str, ...]) -> bytes:
    """The machine code of a module, for the engine that is `without` those features."""
    try:
        # A bot runs with every feature. A rules blob does not, and must burn exactly the fuel that the Arcade counts.
        if not without:
            wasmtime.Module.validate(engine(), wasm)
            wasm = rewritten(wasm)
        return bytes(wasmtime.Module(engine(without), wasm).serialize())
    except wasmtime.WasmtimeError as error:
        cause = root_cause(str(error))
        # A message that quotes one of the module's own names also gives an offset.
        if re.search(r"\(os error \d+\)$", cause) and "at offset" not in str(error):
            # The system refused something, such as memory. The parent decides whose fault that is.
            raise RuntimeError(cause) from None
        raise LoadError(f"not a valid module: {cause}") from None
