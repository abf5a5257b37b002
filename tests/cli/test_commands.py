import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import psutil
import pytest
from click.testing import CliRunner

from foray.cli import COMMANDS, main
from tests.processes import wait_until
from tests.recorded import replay_json, vector
from tests.wat import ANSWER, save


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "stop")
    Path("recorded.json").write_text(json.dumps(replay_json()))


def foray(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def simulate(*arguments, red="stop.wasm", status=0):
    return foray("simulate", "--red", red, "--blue", "stop.wasm", *arguments, status=status)


def start_foray(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "foray", *arguments], **options)


def test_a_match_from_the_home_folder():
    home = Path(foray("home").stdout.strip())
    output = foray(
        *("simulate", "--red", "greedy-raider", "--blue", home / "references/random.wasm", "--classic"),
        *("--map", home / "maps/mirror-32x16.toml", "--seed", "0xC0FFEE", "--out", "new/replay.json"),
    ).stdout
    for text in ("red (greedy-raider)", "red 20, blue 0", "swept after 511 ticks", "of 50,000,000"):
        assert text in output
    assert json.loads(Path("new/replay.json").read_text())["ticks"] == replay_json()["ticks"]
    assert (home / "schemas/world.json").read_text() == foray("schema", "world").stdout
    assert b"foray_model_step" in (home / "sdk/lib/libforay.a").read_bytes()
    for bindings in ("include/foray.h", "rust/src/raw.rs", "zig/foray.zig"):
        assert "foray_model_step(" in (home / "sdk" / bindings).read_text("utf-8")


def test_options_override_the_manifest_and_the_record_fits_its_schema():
    Path("case.toml").write_text("[sandbox]\nfuel_per_tick = 500\n[simulation]\nmax_ticks = 9\ntimestep_ms = 20\n")
    options = "--manifest case.toml --max-ticks 4 --rule light_load=1 --red-id Zoë --out r.json --json"
    record = json.loads(simulate(*options.split()).stdout)
    jsonschema.validate(record, json.loads(foray("schema", "record").stdout))
    assert (record["limits"]["fuel_per_tick"], record["result"]["ticks"]) == (500, 4)
    replay = json.loads(Path("r.json").read_bytes())
    assert (replay["timestep_ms"], replay["rules"]["light_load"], replay["participants"]["red"]) == (20, 1, "Zoë")


def test_a_forfeit_is_explained_and_cannot_act_on_the_terminal(tmp_path):
    logs = '(func (export "foray_log") (result i64) (global.get $log))'
    save(tmp_path, "bad", "unreachable", extra=logs, log=b"\x1fOops\x1b[2J")
    assert "red at tick 0, trap: Oops\\x1b[2J" in simulate("--out", "r.json", red="bad.wasm").stdout
    assert "the moves cannot prove the verdict, who forfeited or the fuel totals" in foray("verify", "r.json").stdout


def test_a_win_on_efficiency_says_so(tmp_path):
    save(tmp_path, "hungry", f"(drop (i32.const 1)) {ANSWER}")
    assert "blue (stop) on efficiency" in simulate("--max-ticks", 2, red="hungry.wasm").stdout


@pytest.mark.parametrize("option", ["--seed x", "--rule speed=1", "--rule min_speed=0", "--max-ticks 1000001"])
def test_bad_usage(option):
    assert option.split()[0] in simulate(*option.split(), status=2).stderr


@pytest.mark.parametrize("option", ["--red no.wasm", "--red rnadom", "--map stop.wasm", "--out stop.wasm/r.json"])
def test_bad_input_is_one_line_that_names_the_file(option):
    lines = simulate("--max-ticks", 1, *option.split(), status=1).stderr.splitlines()
    (line,) = [line for line in lines if not line.startswith("foray: compiling")]
    assert line.startswith(f"Error: {option.split()[1]}: ")


def test_verify():
    def ok_and_result(name, status):
        printed = json.loads(foray("verify", name, "--json", status=status).stdout)
        return printed["ok"], printed["result"]

    result = replay_json()["result"]
    assert ok_and_result("recorded.json", 0) == (True, result)
    Path("wrong.json").write_text(json.dumps(replay_json() | {"result": result | {"winner": "blue"}}))
    assert "winner: recorded blue, but the moves give red" in foray("verify", "wrong.json", status=1).stderr
    assert ok_and_result("wrong.json", 1) == (False, result)
    assert ok_and_result("no.json", 1) == (False, None)


def test_inspect():
    assert foray("inspect", "recorded.json").stdout.count("is tagged") == sum(replay_json()["result"]["kills"].values())
    assert "\n#a" in foray("inspect", "recorded.json", "--tick", 0).stdout
    assert "score red 20, blue 0" in foray("inspect", "recorded.json", "--tick", 511).stdout
    assert "no tick 512" in foray("inspect", "recorded.json", "--tick", 512, status=1).stderr
    worlds = foray("inspect", "recorded.json", "--worlds").stdout.splitlines()
    assert (len(worlds), worlds[0]) == (2 * 511, vector("matches/00-greedy-raider-vs-random.json")["first_world"])


@pytest.mark.parametrize("name", COMMANDS)
def test_help(name):
    assert f"Usage: foray {name}" in foray(name, "--help").stdout


def test_the_list_of_commands_imports_none_of_them():
    command = [sys.executable, "-X", "importtime", "-m", "foray", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert not any(name in imported for name in ("wasmtime", "msgspec", "rich", "foray.game"))


def test_a_long_match_shows_progress_and_ctrl_c_stops_it(tmp_path):
    spin = "(loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))"
    save(tmp_path, "slow", f"(local.set 0 (i32.const 5000000)) {spin} {ANSWER}")
    screen, terminal = pty.openpty()
    arguments = "simulate --red slow.wasm --blue slow.wasm --out r.json"
    process = start_foray(*arguments.split(), stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while b"/37500" not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    assert process.wait(200) == 130
    os.close(screen)
    assert not Path("r.json").exists()


def test_ctrl_c_stops_an_endless_loop_with_endless_fuel(tmp_path):
    save(tmp_path, "endless", "(loop (br 0)) unreachable")
    simulate(red="endless.wasm")  # So that nothing is left to compile.
    process = start_foray(*f"simulate --red endless.wasm --blue stop.wasm --fuel-per-tick {10**18}".split())
    try:
        # Starting takes a small part of this much processor time, however long it takes by the clock.
        wait_until(lambda: psutil.Process(process.pid).cpu_times().user > 2)
        process.send_signal(signal.SIGINT)
        assert process.wait(200) == 130
    finally:
        process.kill()
