"""Every language's starter, with its real toolchain. `make test-languages` runs this."""

import json
import re
import shutil
from pathlib import Path

import pytest

from foray.languages.catalogue import LANGUAGES
from tests.cli.running import run

# What a toolchain keeps in these folders is its own affair.
TOOLS_OWN = {"node_modules", "target"}


@pytest.fixture(scope="module", params=LANGUAGES)
def starter(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param) / "ants"
    run(f"new {folder} --lang {request.param}")
    run(f"build {folder}")
    return folder


def record(line):
    return json.loads(run(f"simulate {line} --json").splitlines()[-1])


def test_it_beats_random_on_both_sides(starter):
    for seed in (1, 2):
        assert record(f"--red {starter} --blue random --seed {seed}")["verdict"] == {"winner": "red", "by": "swept"}
        assert record(f"--red random --blue {starter} --seed {seed}")["verdict"] == {"winner": "blue", "by": "swept"}


def test_it_plays_under_fog_and_on_a_large_maze(starter):
    assert record(f"--red {starter} --blue fuel-probe --map sprawl-64x32 --fog --max-ticks 300")["forfeits"] == []


def test_it_prints_to_the_log(starter):
    assert re.search(r"(?m)^ +0  red +\w", run(f"simulate --red {starter} --blue random --max-ticks 5 --logs"))


def test_it_gives_the_same_record_twice(starter):
    first, second = (record(f"--red {starter} --blue {starter} --max-ticks 300") for _ in range(2))
    assert first == second


def test_it_builds_again_after_a_move_and_plays_the_same(starter):
    before = record(f"--red {starter} --blue random")
    shutil.copytree(starter, "moved/ants", symlinks=True)
    files = [path for path in Path("moved").rglob("*") if path.is_file() and not TOOLS_OWN & set(path.parts)]
    assert [path for path in files if str(starter).encode() in path.read_bytes()] == []
    run("build moved/ants")
    assert record("--red moved/ants --blue random") == before
