"""A build that fails by the bot's doing is remembered. One that the machine spoils is not."""

import resource
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from foray.errors import MachineError
from foray.loading import compiling
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError
from tests.processes import are_gone, descendants, wait_until

TYPED = """from foray.sdk import Action, Dir, World
def tick(world: World) -> Action:
    return Action(Dir.STOP, Dir.STOP, Dir.STOP)
"""


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """An empty cache, and a folder for temporary files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORAY_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def build(text=TYPED):
    return compiling.compile_sources(Sources("bot.py", {"bot.py": text}))


def test_a_bot_that_does_not_compile_is_tried_once(monkeypatch):
    with pytest.raises(LoadError, match=r"^bot.py:1") as first:
        build("def tick(:")
    monkeypatch.delattr(compiling, "call_in_child")
    with pytest.raises(LoadError) as second:
        build("def tick(:")
    assert str(second.value) == str(first.value)


@pytest.mark.parametrize("statement", ["import {}", "from foray.{} import tick"])
def test_an_import_that_no_file_could_answer_is_the_bots_own_fault(statement):
    with pytest.raises(LoadError, match=r"^bot.py"):
        build(statement.format("a" * 300) + "\n" + TYPED)


def replace_the_c_compiler(monkeypatch, script):
    """The real one could finish before a test had caught it at work."""
    package = Path("stand-in/ziglang")
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "zig").write_text(f"#!/bin/sh\n{script}\n")
    (package / "zig").chmod(0o700)
    monkeypatch.setenv("PYTHONPATH", str(package.parent.absolute()))


def test_a_killed_c_compiler_is_no_fault_of_the_bot(monkeypatch, temporary):
    monkeypatch.setattr("foray.children.parent.ATTEMPTS", 2)
    with monkeypatch.context() as for_now, pytest.raises(MachineError, match="the C compiler was killed"):
        replace_the_c_compiler(for_now, "kill -9 $$")
        build()
    assert not list(temporary.iterdir())
    assert build().startswith(b"\0asm")


def test_no_room_to_compile_is_no_fault_of_the_bot(monkeypatch):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *words, **more: start(*words, **more, preexec_fn=small_files))
    with pytest.raises(MachineError, match="File too large"):
        build()
    assert not Path("cache").exists()


def test_killing_the_organiser_leaves_no_compiler_and_no_file(monkeypatch, temporary):
    replace_the_c_compiler(monkeypatch, "sleep 500")
    Path("bot.py").write_text(TYPED)
    command = [sys.executable, "-m", "foray", "validate", "bot.py", "--compile"]
    organiser = psutil.Popen(command, stderr=subprocess.DEVNULL)
    wait_until(lambda: descendants(organiser, "500"))
    family = organiser.children(recursive=True)
    organiser.kill()
    organiser.wait()
    wait_until(lambda: are_gone(family))
    assert not list(temporary.iterdir())
