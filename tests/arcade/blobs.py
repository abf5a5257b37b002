"""The blobs that the tests judge."""

from functools import cache
from pathlib import Path

import wasmtime

from foray.arcade.blob import Blob
from foray.arcade.build import build_blob
from foray.compiler import WASM, compile_c

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples" / "arcade"
FAULT_SLOT = b"the fault goes here............"


@cache
def _race(offers):
    return compile_c("#define OFFERS\n" * offers + (HERE / "race.c").read_text(), WASM)


@cache
def race(fault=None, offers=False):
    """The game in C, with one of the faults or variations that its source names."""
    assert fault is None or f"HAS({fault})" in (HERE / "race.c").read_text()
    return Blob(_race(offers).replace(FAULT_SLOT, (fault or "").encode().ljust(len(FAULT_SLOT), b"\0")))


def tally(old="", new="", limits=None):
    """The game in WebAssembly text, with one piece of it replaced."""
    text = (HERE / "tally.wat").read_text()
    assert old in text
    return Blob(bytes(wasmtime.wat2wasm(text.replace(old, new, 1))), limits)


def tally_with(addition):
    return tally("(module", f"(module {addition}")


@cache
def parlour():
    return Blob(compile_c((HERE / "parlour.c").read_text(), WASM))


@cache
def harvest():
    return Blob(build_blob(EXAMPLES / "harvest.py"))
