"""Runs one program on CPython, as wasm and natively. A program is a module with `main()`, or `main(case: int)`."""

import contextlib
import ctypes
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
def main({parameter}) -> None:
    program.main({argument})
"""


@dataclass
class Outcome:
    printed: str
    error: str | None = None
    """Such as `IndexError at program.py:3`."""


def to_c(text, is_wasm=True, folder=None, entry=None, stress=False):
    takes_case = "def main(case" in text
    entry = entry or ENTRY.format(parameter="case: int" * takes_case, argument="case" * takes_case)
    loader = Loader(folder, {"program": Source(FILE, text), "entry": Source("entry.py", entry)})
    return translate(loader.require("entry"), Options(is_wasm=is_wasm, stress=stress), hide_own_modules=True)


def on_cpython(text, *arguments):
    module = sys.modules["program"] = types.ModuleType("program")
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(text, FILE, "exec", dont_inherit=True), vars(module))
            module.main(*arguments)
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


class NativeProgram:
    def __init__(self, library_bytes):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, f"program.{this_machine()[1]}")
            path.write_bytes(library_bytes)
            self.instance = Instance(load_library(path))

    def run(self, *arguments):
        """What it printed before an error is lost."""
        try:
            self.instance.call("export_main", [ctypes.c_int64(number) for number in arguments], gives_bytes=False)
        except Exception as error:
            return Outcome(None, _place(f"{type(error).__name__} {error.args[0]}"))
        return Outcome(self.instance.take_log())

    def exchange(self, name, data):
        """Call an export that takes a memoryview and returns bytes."""
        return self.instance.call(f"export_{name}", [data, ctypes.c_int64(len(data))], gives_bytes=True)


def as_wasm(text, **options):
    return WasmProgram(compile_c(to_c(text, **options), WASM))


def natively(text, **options):
    return NativeProgram(compile_c(to_c(text, is_wasm=False, **options), this_machine()[0]))
