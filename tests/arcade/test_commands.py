import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from foray.cli import main
from tests.arcade.blobs import EXAMPLES, harvest, race, tally


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tally.wasm").write_bytes(tally().wasm)


def arcade(*arguments, status=0):
    result = CliRunner().invoke(main, ["arcade", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_starter_passes_its_tests_builds_the_same_twice_and_is_sound():
    arcade("new", "nim")
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="nim", check=True, capture_output=True)
    assert "same hash" in arcade("build", "nim/game.py", "-o", "nim/rules.wasm", "--rebuild").output
    digest = hashlib.sha256(Path("nim/rules.wasm").read_bytes()).hexdigest()
    assert Path("nim/rules.wasm.sha256").read_text() == f"{digest}\n"
    assert "seat 0 10,000, seat 1 0" in arcade("run", "nim/rules.wasm", "--moves", "nim/moves.txt").output
    assert "is sound" in arcade("check", "nim/rules.wasm", "--moves", "nim/moves.txt", "--strict").output
    assert "exists already" in arcade("new", "nim", status=1).output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Game", "class Nim", "needs `class Game`"),
        ("def time_out", "def expire", "lacks these methods of foray.arcade.kit.Rules: time_out"),
        ("    MAX_SEATS = 2\n", "", "MAX_SEATS"),
        ("def time_out(self)", "def time_out(self, seat: int)", "does not follow"),
    ],
)
def test_a_class_that_strays_from_the_protocol_is_told_how(old, new, message):
    arcade("new", ".")
    Path("game.py").write_text(Path("game.py").read_text().replace(old, new))
    output = arcade("build", "game.py", status=1).output
    assert message in output
    assert "game.py" in output


def test_pack_and_unpack():
    Path("packed.json").write_text("\ufeff" + arcade("pack", "tally.wasm").stdout, "utf-8")
    arcade("unpack", "packed.json", "-o", "again.wasm")
    assert Path("again.wasm").read_bytes() == tally().wasm
    Path("packed.json").write_text('{"sha256": "00"}')
    assert "`z`" in arcade("unpack", "packed.json", "-o", "never.wasm", status=1).output
    assert not Path("never.wasm").exists()
    assert "gate refuses" in arcade("pack", "packed.json", status=1).output


def test_check_explains_a_finding_in_words_and_in_json():
    Path("faulty.wasm").write_bytes(race("bare_draw").wasm)
    output = arcade("check", "faulty.wasm", status=1).output
    assert all(part in output for part in ("[timeout-draw]", "after timeout", "in production:", "to mend it:"))
    report = json.loads(arcade("check", "faulty.wasm", "--json", status=1).stdout)
    assert (report["sound"], report["findings"][0]["steps"]) == (False, ["timeout"])


def test_check_reads_the_sidecar():
    Path("tally.wasm.sha256").write_text("stale")
    assert "[sidecar]" in arcade("check", "tally.wasm", status=1).output


@pytest.mark.parametrize("option", ["--seats=1-4", "--seats=4-2", "--seats=two", "--seats=5", "--cfg=xyz"])
def test_bad_usage(option):
    arcade("check", "tally.wasm", option, status=2)


def test_run_plays_timeouts():
    Path("harvest.wasm").write_bytes(harvest().wasm)
    output = arcade("run", "harvest.wasm", "--seats", 3, "--moves", EXAMPLES / "harvest.moves").output
    assert "seat 1 times out: reinit, turn count 5, seat 2 on turn, signers 0 2" in output
    assert "seat 1 0, seat 2 4,489 of 10,000, by weights" in output


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("\ufeff01\r\n\r\n0x01 # again\r\nTIMEOUT", 0, "seat 0 0, seat 1 10,000"),
        ("01\n", 0, "not finished"),
        ("01\n02\n", 1, "step 2: the move is refused"),
        ("01\nzz\n", 1, "line 2"),
        ("timeout\n01\n", 1, "settled already"),
    ],
)
def test_run_reads_a_moves_file(text, status, message):
    Path("moves.txt").write_text(text, "utf-8")
    assert message in arcade("run", "tally.wasm", "--moves", "moves.txt", status=status).output


def test_a_played_match_verifies_and_runs_again_on_the_chain():
    sides = ("--red", "random", "--blue", "random", "--silent", "blue", "--silent-at", 9)
    assert "red 10,000, blue 0" in arcade("play", *sides, "--out", "replay.json", "--moves-out", "moves.txt").output
    assert CliRunner().invoke(main, ["verify", "replay.json"]).exit_code == 0
    arcade("build")
    assert "seat 0 10,000, seat 1 0" in arcade("run", "rules.wasm", "--moves", "moves.txt").output
