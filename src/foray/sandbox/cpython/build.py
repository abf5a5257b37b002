"""Builds the interpreter: CPython, its library and the SDK as one wasm component, with no bot in it.

componentize-py starts CPython, imports our modules, and saves the memory. A bot's fuel depends on the address of every
object in that memory, so nothing about the machine may reach it: see startup.wat, finder.py and stripping.py.
"""

import os
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import wasmtime

from foray.artifacts.cache import PACKAGE, Artifact
from foray.errors import MachineError
from foray.sandbox.cpython.component import rewritten
from foray.sandbox.cpython.contents import INSIDE, contents
from foray.sandbox.cpython.inside import messages
from foray.sandbox.cpython.stripping import strip

# componentize-py's wheel for each system has a runtime of another size, which lies before CPython in memory.
# This padding puts CPython at this address with the wheels for Linux. With others, a first attempt measures the error.
ADDRESS_OF_NONE = 3_653_640
USUAL_PADDING = 1024

MAIN = f"""\
if id(None) != {ADDRESS_OF_NONE}:
    raise RuntimeError("misplaced by %d" % (id(None) - {ADDRESS_OF_NONE}))
import componentize_py_types
from foray.sandbox.cpython.inside import messages
messages.install()
from foray.sandbox.cpython.inside.app import Exports as WitWorld
"""
# componentize-py looks these classes up but has no use for them here. Its own file has the line endings of its system.
TYPES = "class Some: pass\nclass Ok: pass\nclass Err(Exception): pass\n"
STARTUP_LIBRARY = "startup/startup.cpython-314-wasm32-wasi.so"


def build_interpreter() -> Artifact:
    """Build the component. Call this in a child process, since it changes the arguments and the environment."""
    ours = contents()
    code = ours.code | {"main.py": MAIN, "componentize_py_types.py": TYPES}
    files = {name: text.encode() for name, text in code.items()} | {messages.FILE: ours.messages}
    try:
        component = _componentize(files, USUAL_PADDING)
    except MachineError as error:
        if not (misplaced := re.search(r"misplaced by (-?\d+)", str(error))):
            raise
        component = _componentize(files, USUAL_PADDING - int(misplaced[1]))
    return Artifact(rewritten(component), [*_recipe(), *ours.sources])


def _recipe() -> list[Path]:
    """The files that say how the interpreter is built."""
    modules = "build", "component", "contents", "core", "core_module", "stack_guard", "stripping", "unused_code"
    recipe = [INSIDE.with_name(f"{module}.py") for module in modules]
    recipe += (PACKAGE / "sandbox/rewriting").glob("*.py")
    return [*recipe, *(INSIDE / name for name in ("finder.py", "interpreter.wit", "startup.wat"))]


def _startup_library(padding: int) -> bytes:
    finder = strip((INSIDE / "finder.py").read_text("utf-8"), [])
    text = (INSIDE / "startup.wat").read_text("utf-8").replace("PADDING", "_" * padding)
    return bytes(wasmtime.wat2wasm(text.replace("FINDER", "".join(f"\\{byte:02x}" for byte in finder.encode()))))


def _componentize(files: dict[str, bytes], padding: int) -> bytes:
    with tempfile.TemporaryDirectory(prefix="foray-") as folder:
        app, output = Path(folder, "app"), Path(folder, "interpreter.wasm")
        for name, data in (files | {STARTUP_LIBRARY: _startup_library(padding)}).items():
            (app / name).parent.mkdir(parents=True, exist_ok=True)
            (app / name).write_bytes(data)
        # componentize-py opens a virtual environment's site-packages to the build, so it is given an empty one.
        Path(folder, "empty/lib/site-packages").mkdir(parents=True)
        os.environ.update(VIRTUAL_ENV=str(Path(folder, "empty")), RUST_BACKTRACE="0")
        sys.argv[1:] = ["-d", str(INSIDE / "interpreter.wit"), "componentize", "--stub-wasi", "main"]
        sys.argv += ["-p", str(app), "-o", str(output)]
        try:
            import_module("componentize_py").script()
        except AssertionError as error:
            raise MachineError(f"componentize-py could not build the sandboxed Python: {error}") from None
        return output.read_bytes()
