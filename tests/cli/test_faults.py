"""Faults of the machine: each gives one message, and costs no file and no bot its games."""

import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.wat import save

MATCH = ("simulate", "--red", "stop.wasm", "--blue", "stop.wasm", "--max-ticks", "200")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "stop")


def foray(*arguments, stdout=subprocess.PIPE, **options):
    command = [sys.executable, "-m", "foray", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, **options)


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_write_that_fails_leaves_the_old_file_and_no_other():
    foray(*MATCH, "--out", "replay.json", check=True)
    before = Path("replay.json").read_bytes()
    run = foray(*MATCH, "--seed", "1", "--out", "replay.json", preexec_fn=files_up_to(len(before) // 2))
    assert (run.returncode, run.stderr) == (1, "Error: replay.json: cannot be written: File too large\n")
    assert "winner:" in run.stdout
    assert Path("replay.json").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["replay.json", "stop.wasm"]


def test_a_private_file_stays_private_when_it_is_replaced():
    Path("record.json").touch(0o600)
    foray(*MATCH, "--record", "record.json", check=True)
    assert stat.S_IMODE(Path("record.json").stat().st_mode) == 0o600


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["schema", "action"]])
def test_output_to_a_full_disk(arguments):
    with Path("/dev/full").open("w") as full:
        run = foray(*arguments, stdout=full)
    assert (run.returncode, run.stderr) == (1, "Error: [Errno 28] No space left on device\n")


def test_a_closed_pipe_ends_quietly_and_keeps_the_replay():
    reader, writer = os.pipe()
    os.close(reader)
    run = foray(*MATCH, "--out", "replay.json", stdout=writer)
    os.close(writer)
    assert run.returncode == 1
    assert all(line.startswith("foray: compiling") for line in run.stderr.splitlines())
    assert foray("verify", "replay.json").returncode == 0
