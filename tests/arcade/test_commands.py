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


@pytest.mark.parametrize(
    "option",
    [
        "--seats=1-4",
        "--seats=4-2",
        "--seats=two",
        "--seats=5",
        "--cfg=xyz",
        "--seed=1",
        "--effort=0",
        "--effort=nan",
        f"--cfg-suffix={'00' * 65}",
    ],
)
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


def test_run_blames_a_wrong_cfg_and_a_wrong_seat_count_each_for_itself():
    Path("moves.txt").write_text("01")
    Path("race.wasm").write_bytes(race("needs_suffix").wasm)
    assert "rejects an empty cfg" in arcade("run", "race.wasm", "--moves", "moves.txt", status=1).output
    arcade("run", "race.wasm", "--moves", "moves.txt", "--cfg-suffix", "01", "--seed", 7)
    assert "3 seats does not open" in arcade("run", "tally.wasm", "--moves", "moves.txt", "--seats", 3, status=1).output


def traced_race():
    Path("moves.txt").write_text("01\ntimeout\n03\n03\n03\n02")
    Path("race.wasm").write_bytes(race().wasm)
    arcade("run", "race.wasm", "--moves", "moves.txt", "--seats", 3, "--cfg-suffix", "01", "--trace-out", "game.trace")


def test_a_trace_is_written_and_then_catches_a_change_of_the_rules():
    traced_race()
    stored = json.loads(Path("game.trace").read_text())
    assert (stored["cfg"], stored["steps"][1]) == ("0100000001", {"move": "timeout", "state": "0301020202000000"})
    Path("game.trace").write_text("\ufeff" + json.dumps(stored, indent=4), "utf-8", newline="\r\n")
    output = arcade("run", "race.wasm", "--trace", "game.trace", "--states").output
    assert "all 7 states match" in output
    assert "0301020202000000" in output
    Path("race.wasm").write_bytes(race("drops_mask").wasm)
    output = arcade("run", "race.wasm", "--trace", "game.trace", status=1).output
    assert "step 3: the state differs from the trace's at byte 4" in output


def test_a_trace_is_not_confused_with_other_files():
    traced_race()
    arcade("run", "race.wasm", "--moves", "moves.txt", "--trace-out", "moves.txt", status=1)
    assert Path("moves.txt").read_text().startswith("01")
    assert "is not a trace" in arcade("run", "race.wasm", "--trace", "moves.txt", status=1).output
    arcade("run", "race.wasm", "--trace", "game.trace", "--seats", 2, status=2)
    arcade("run", "race.wasm", status=2)


def test_the_submission_has_the_form_and_fails_with_any_of_its_tests(monkeypatch):
    traced_race()
    monkeypatch.setenv("PATH", "")
    options = ("race.wasm", "--seats", 3, "--effort", 0.02, "--trace", "game.trace")
    form = json.loads(arcade("submission", *options, "--cfg-suffix", "01", "--json").stdout)
    assert (form["sha256"], form["cfg_suffix"]) == (hashlib.sha256(race().wasm).hexdigest(), "01")
    assert [test["outcome"] for test in form["tests"]] == ["passed", "not run", "passed", "not run"]
    assert "which the host does not pass" in arcade("submission", *options, status=1).output
    assert "traces: failed" in arcade("submission", "tally.wasm", status=1).output
    assert "install Node" in arcade("agree", "race.wasm", "game.trace", status=1).output


def test_a_played_match_verifies_and_runs_again_on_the_chain():
    sides = ("--red", "random", "--blue", "random", "--silent", "blue", "--silent-at", 9)
    assert "red 10,000, blue 0" in arcade("play", *sides, "--out", "replay.json", "--moves-out", "moves.txt").output
    assert CliRunner().invoke(main, ["verify", "replay.json"]).exit_code == 0
    arcade("build")
    assert "seat 0 10,000, seat 1 0" in arcade("run", "rules.wasm", "--moves", "moves.txt").output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_each_text_file_may_be_as_windows_saves_it(encoding):
    traced_race()
    Path("packed.json").write_text(arcade("pack", "race.wasm").stdout)
    Path("race.wasm.sha256").write_text(f"Algorithm Hash\nSHA256 {race().sha256.upper()} race.wasm\n")
    run = ("run", "race.wasm", "--moves", "moves.txt", "--seats", 3)
    clean = arcade(*run).stdout
    for name in ("moves.txt", "game.trace", "packed.json", "race.wasm.sha256"):
        Path(name).write_text(Path(name).read_text(), encoding, newline="\r\n")
    assert arcade(*run).stdout == clean
    assert "all 7 states match" in arcade("run", "race.wasm", "--trace", "game.trace").output
    assert "The blob is sound." in arcade("check", "race.wasm", "--effort", 0.02).output
    arcade("unpack", "packed.json", "-o", "again.wasm")
    assert Path("again.wasm").read_bytes() == race().wasm


def test_a_file_in_the_wrong_place_is_named_with_the_remedy():
    traced_race()
    Path("game.py").write_text("class Game: ...")
    assert "foray arcade build" in arcade("check", "game.py", status=1).output
    assert "give it with --trace" in arcade("check", "race.wasm", "--moves", "game.trace", status=1).output
    assert "moves.txt: the gate refuses" in arcade("agree", "moves.txt", "game.trace", status=1).output


def test_a_trace_that_could_not_be_read_is_not_written(monkeypatch):
    traced_race()
    kept, run = Path("game.trace").read_bytes(), ("run", "race.wasm", "--trace", "game.trace", "--trace-out", "new")
    monkeypatch.setattr("foray.arcade.trace.MAX_SCRIPT_BYTES", len(kept))
    arcade(*run)
    Path("game.trace").write_bytes(kept.replace(b" ", b""))
    monkeypatch.setattr("foray.arcade.trace.MAX_SCRIPT_BYTES", len(kept) - 1)
    assert "holds at most" in arcade(*run, status=1).output
    assert Path("new").read_bytes() == kept


@pytest.mark.skipif(sys.platform != "linux", reason="It limits the address space.")
def test_a_machine_that_is_short_of_memory_is_not_blamed_on_the_blob():
    arcade("pack", "tally.wasm")  # Whatever must be compiled is compiled without the limit.
    limited = ["sh", "-c", 'ulimit -v 4000000; exec "$0" -m foray arcade check tally.wasm', sys.executable]
    run = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (1, "")
    assert "this machine has too little memory" in run.stderr
