"""What makes a command start and end sooner changes nothing that it does."""

import os
import subprocess
import sys


def run(cache, *arguments, python=("-m", "foray")):
    environment = os.environ | {"FORAY_CACHE": str(cache)}
    return subprocess.run([sys.executable, *python, *arguments], env=environment, capture_output=True, text=True)


def test_the_code_of_dataclasses_is_compiled_once_and_a_damaged_copy_is_not_used(tmp_path):
    first = run(tmp_path, "schema", "world")
    assert (first.returncode, first.stderr) == (0, "") and "my_agents" in first.stdout
    (kept,) = tmp_path.glob("artifacts/*/dataclasses-schema-*.marshal")
    content, file_number = kept.read_bytes(), kept.stat().st_ino
    assert b"__init__" in content
    assert run(tmp_path, "schema", "world").stdout == first.stdout
    assert run(tmp_path, "tournament", "--help").returncode == 0
    assert kept.stat().st_ino == file_number
    kept.write_bytes(content.replace(b"__init__", b"__tini__"))
    assert run(tmp_path, "schema", "world").stdout == first.stdout
    assert b"__tini__" not in kept.read_bytes()


def test_a_command_that_builds_nothing_needs_no_cache(tmp_path):
    (tmp_path / "file").touch()
    assert "my_agents" in run(tmp_path / "file" / "cache", "schema", "world").stdout


def test_the_quick_ending_comes_after_every_clean_up_and_keeps_the_status(tmp_path):
    program = """
import atexit
from foray.__main__ import run
from foray.cli import main
main.callback = lambda: atexit.register(print, "cleaned up", end="")
run()
"""
    done = run(tmp_path, "schema", "world", python=("-c", program))
    assert done.returncode == 0 and done.stdout.endswith("cleaned up")
    assert run(tmp_path, "verify", "missing.json").returncode == 1
    assert run(tmp_path, "verify").returncode == 2
