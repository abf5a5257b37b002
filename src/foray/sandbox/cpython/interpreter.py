"""Builds the runner: CPython, its library and the SDK as one wasm component, with no bot in it."""

import sys
from functools import cache
from pathlib import Path
from zlib import crc32

import wasmtime
from wasmtime.component import Component

from foray.artifacts.cache import PACKAGE, Artifact, cache_folder, cached, checksum_path
from foray.errors import ForayError
from foray.files import replacing
from foray.sandbox.engine import SETTINGS, engine

# The versions that pyproject.toml pins. Asking the installed packages would slow every start.
NAME = "cpython-0.25.1"
WASMTIME_VERSION = "51.0.0"

INSIDE = Path(__file__).parent / "inside"
CONTENTS = ("errors.py", "typed/__init__.py", "formats/compiled/failure.py", "game/**/*.py", "sdk/*.py", "bots/*.py")
# componentize-py imports its own two modules last, when the importer has been sealed, unless they are there already.
MAIN = """
import componentize_py_async_support, componentize_py_types
from foray.sandbox.cpython.inside.app import Runner as WitWorld
"""


@cache
def runner_path() -> Path:
    """The component's file. Each build hashes strings in its own way, so results are repeatable only on one build."""
    return cached(f"{NAME}.wasm", _build)


@cache
def own_build() -> str:
    """The SHA-256 that names this machine's build."""
    return checksum_path(runner_path()).read_text()


def adopt_build(build: str, component: bytes) -> None:
    """Keep another machine's build, for `runner` to find."""
    with replacing(_adopted_path(build)) as file:
        file.write(component)


@cache
def runner(build: str) -> Component:
    """A build of the component, as machine code."""
    name = f"{NAME}-{build[:12]}-{WASMTIME_VERSION}-{crc32(repr(SETTINGS).encode()):08x}.code"
    path = cached(name, lambda: Artifact(bytes(_compile(build).serialize()), _sources()))
    try:
        return Component.deserialize_file(engine(), str(path))
    except wasmtime.WasmtimeError:
        # The cache is shared with a machine that has another processor.
        return _compile(build)


def _adopted_path(build: str) -> Path:
    return cache_folder() / "runners" / f"{build}.wasm"


def _compile(build: str) -> Component:
    adopted = _adopted_path(build)
    return Component.from_file(engine(), adopted if adopted.is_file() else runner_path())


def _sources() -> list[Path]:
    shared = [file for pattern in CONTENTS for file in PACKAGE.glob(pattern)]
    return [Path(__file__), INSIDE / "runner.wit", *INSIDE.glob("*.py"), *shared]


def _build() -> Artifact:
    import subprocess
    import tempfile

    sources = _sources()
    with tempfile.TemporaryDirectory() as folder:
        # A copy, because all of the folders that the build is given are open to it.
        for source in sources:
            copy = Path(folder, source.relative_to(PACKAGE.parent))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.read_bytes())
        Path(folder, "main.py").write_text(MAIN)
        tool = [sys.executable, "-P", "-c", "import componentize_py; componentize_py.script()"]
        arguments = ["-d", str(INSIDE / "runner.wit"), "componentize", "--stub-wasi", "main", "-o", "runner.wasm"]
        done = subprocess.run(tool + arguments, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise ForayError(f"componentize-py could not build the sandboxed Python:\n{done.stderr.strip()}")
        return Artifact(Path(folder, "runner.wasm").read_bytes(), sources)
