"""Two fresh installs that differ in every way we can think of play alike. `make test-caches` runs this."""

import re
import sys
import tempfile
from pathlib import Path

import pytest

from tests.golden.machines import ROOT, Machine
from tests.golden.matches import COMPILED, PINNED, write_modules

ANOTHER_FILE_SYSTEM = Path("/dev/shm")


@pytest.fixture
def folders():
    (ROOT / "build").mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=ROOT / "build") as on_disk,
        tempfile.TemporaryDirectory(prefix="Łukasz and a longer name ", dir=ANOTHER_FILE_SYSTEM) as in_memory,
    ):
        yield Path(on_disk), Path(in_memory)


def reworded_copy(folder):
    """Copy Foray with the line endings of Windows, and with other comments, docstrings and messages."""
    for file in sorted((ROOT / "src/foray").rglob("*.*"), reverse=True):
        if file.suffix != ".pyc":
            copy, data = folder / file.relative_to(ROOT / "src"), file.read_bytes()
            if file.suffix == ".py":
                data = re.sub(rb'(?m)^( *""")(?=[A-Z])', rb"\1Take note. ", b"# A new comment.\n\n" + data)
                data = re.sub(rb'(raise ValueError\(f?")', rb"\1take note: ", data) if "game" in file.parts else data
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data.replace(b"\n", b"\r\n") if file.suffix in (".py", ".wat", ".wit", ".toml") else data)
    return folder


def poisoned_environment(folder):
    """A virtual environment that would break the build of the interpreter if it were looked at."""
    packages = folder / "lib/python3.14/site-packages"
    (packages / "extension").mkdir(parents=True)
    (packages / "extension/broken.cpython-314-wasm32-wasi.so").write_text("not wasm")
    (packages / "sitecustomize.py").write_text("raise SystemExit")
    return folder


def test_two_fresh_caches_on_different_file_systems_give_the_same_files(folders):
    here, there = folders
    assert here.stat().st_dev != there.stat().st_dev
    modules = write_modules(here / "modules")
    usual = {"FORAY_CACHE": here / "cache", "TMPDIR": here, "PYTHONHASHSEED": 1, "LC_ALL": "C.UTF-8", "TZ": "UTC"}
    unusual = {"FORAY_CACHE": there / "cache", "TMPDIR": there, "PYTHONHASHSEED": 2, "LC_ALL": "C", "TZ": "NZST-12"}
    unusual |= {"PYTHONPATH": reworded_copy(there / "src"), "VIRTUAL_ENV": poisoned_environment(there / "venv")}
    first = Machine([sys.executable], usual).golden_files(modules, here / "out")
    second = Machine([sys.executable], unusual).golden_files(modules, there / "out")
    assert len(first) == 2 * len(PINNED | COMPILED)
    assert [name for name in first if first[name] != second[name]] == []
