"""Runs one program on CPython, as wasm and natively. A program is a module with `def main() -> None`."""

import contextlib
import io
import re
import sys
import tempfile
import traceback
import types
from dataclasses import dataclass
from pathlib import Path

import wasmtime

from foray.artifacts.native import Instance, load_library, this_machine
from foray.compiler import WASM, Loader, Options, Source, compile_c, translate

FILE = "program.py"
ENTRY = """
import program
from foray.typed import export

@export
def main() -> None:
    program.main()
"""


@dataclass
class Outcome:
    printed: str
    error: str | None = None
    """Such as `IndexError at program.py:3`."""


def to_c(text, is_wasm=True):
    loader = Loader(sources={"program": Source(FILE, text), "entry": Source("entry.py", ENTRY)})
    return translate(loader.require("entry"), Options(is_wasm=is_wasm), hide_own_modules=True)


def on_cpython(text):
    module = sys.modules["program"] = types.ModuleType("program")
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(text, FILE, "exec", dont_inherit=True), vars(module))
            module.main()
    except Exception as error:
        line = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE][-1]
        return Outcome(printed.getvalue(), f"{type(error).__name__} at {FILE}:{line}")
    finally:
        del sys.modules["program"]
    return Outcome(printed.getvalue())


class WasmProgram:
    def __init__(self, module_bytes):
        config = wasmtime.Config()
        config.consume_fuel = True
        self.store = wasmtime.Store(wasmtime.Engine(config))
        self.store.set_fuel(20_000_000_000)
        module = wasmtime.Module(self.store.engine, module_bytes)
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)

    def call(self, name, *arguments):
        return self.exports[name](self.store, *arguments)

    def region(self, packed):
        return bytes(self.exports["memory"].read(self.store, packed >> 32, (packed >> 32) + (packed & 0xFFFFFFFF)))

    def run(self, *arguments):
        try:
            self.call("main", *arguments)
        except wasmtime.Trap as trap:
            printed, _, error = self.region(self.call("foray_log")).decode().partition("\x1f")
            return Outcome(printed, _place(error or str(trap)))
        return Outcome(self.region(self.call("foray_log")).decode())


def _place(error):
    found = re.match(r"\w+ at \S+:\d+", error)
    return found[0] if found else error


def as_wasm(text):
    return WasmProgram(compile_c(to_c(text), WASM)).run()


def natively(text):
    target, suffix = this_machine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"program.{suffix}")
        path.write_bytes(compile_c(to_c(text, is_wasm=False), target))
        instance = Instance(load_library(path))
    try:
        instance.call("export_main", [], gives_bytes=False)
    except Exception as error:
        return Outcome(None, _place(f"{type(error).__name__} {error.args[0]}"))
    return Outcome(instance.take_log())
