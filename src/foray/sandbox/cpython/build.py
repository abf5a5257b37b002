"""Builds the interpreter: CPython, its library and the SDK as one wasm component, with no bot in it.

componentize-py starts CPython, imports our modules, and saves the memory. A bot's fuel depends on the address of every
object in that memory, so nothing about the machine may reach it: see startup.wat, finder.py and stripping.py.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import wasmtime

from foray.artifacts.cache import Artifact
from foray.errors import MachineError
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
    """Build the component, which takes some seconds."""
    ours = contents()
    code = ours.code | {"main.py": MAIN, "componentize_py_types.py": TYPES}
    files = {name: text.encode() for name, text in code.items()} | {messages.FILE: ours.messages}
    with tempfile.TemporaryDirectory(prefix="foray-") as name:
        folder = Path(name)
        done = _componentize(folder, files, USUAL_PADDING)
        if misplaced := re.search(r"misplaced by (-?\d+)", done.stderr):
            done = _componentize(folder, files, USUAL_PADDING - int(misplaced[1]))
        if done.returncode:
            cause = done.stderr.strip() or f"its process ended with status {done.returncode}"
            raise MachineError(f"componentize-py could not build the sandboxed Python: {cause}")
        component = (folder / "interpreter.wasm").read_bytes()
    return Artifact(component, sources())


def sources() -> list[Path]:
    """The files that the interpreter is built from."""
    recipe = [INSIDE.with_name(f"{module}.py") for module in ("build", "contents", "stripping")]
    return [*recipe, *(INSIDE / name for name in ("finder.py", "interpreter.wit", "startup.wat")), *contents().sources]


def startup_library(padding: int = USUAL_PADDING) -> bytes:
    """Assemble startup.wat."""
    finder = strip((INSIDE / "finder.py").read_text("utf-8"), [])
    text = (INSIDE / "startup.wat").read_text("utf-8").replace("PADDING", "_" * padding)
    return bytes(wasmtime.wat2wasm(text.replace("FINDER", "".join(f"\\{byte:02x}" for byte in finder.encode()))))


def _componentize(folder: Path, files: dict[str, bytes], padding: int) -> subprocess.CompletedProcess[str]:
    for name, data in (files | {STARTUP_LIBRARY: startup_library(padding)}).items():
        file = folder / "app" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    # componentize-py opens the site-packages of the virtual environment to the build, so it is given an empty one.
    (folder / "empty" / "lib" / "site-packages").mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"VIRTUAL_ENV": str(folder / "empty"), "RUST_BACKTRACE": "0"}
    tool = [sys.executable, "-P", "-c", "import componentize_py; componentize_py.script()"]
    arguments = ["-d", str(INSIDE / "interpreter.wit"), "componentize", "--stub-wasi", "-p", "app", "main"]
    command = [*tool, *arguments, "-o", "interpreter.wasm"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
