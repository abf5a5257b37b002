import hashlib
import json
from pathlib import Path

import pytest

import foray
from tests.league import bots
from tests.league.bots import REFERENCES, SHORT

BASELINE = json.loads((Path(__file__).parents[1] / "vectors" / "baseline-results.json").read_text())


def test_the_sixteen_canonical_matches_are_the_originals(run_json):
    reports = run_json("validate", *REFERENCES, "--classic")
    results = {
        (report["name"], match["opponent"]): match["result"] for report in reports for match in report["matches"]
    }
    assert results == {(match["red"], match["blue"]): match["result"] for match in BASELINE}


def test_the_report_and_its_replays(run_json):
    report = run_json("validate", "greedy-raider", "--classic", "--out", "report")
    assert (report["outcome"], report["reason"]) == ("loss", "swept")
    assert [(match["opponent"], match["outcome"]) for match in report["matches"]] == [
        ("border-soldier", "loss"),
        ("greedy-raider", "win"),
        ("fuel-probe", "loss"),
        ("random", "win"),
    ]
    assert json.loads(Path("report/report.json").read_text()) == report
    official, played = (
        report["matches"][0],
        foray.play("greedy-raider", "border-soldier", rules=foray.Rules(symmetric=False)),
    )
    assert list(foray.load_replay(f"report/{official['replay']}").actions()) == list(played.replay.actions())
    assert official["fuel"]["headroom"] == pytest.approx(1 - played.record.fuel.red.peak / 50e6, abs=1e-6)


def test_every_bad_entry_gets_a_report_of_its_forfeit(run_json):
    Path("hollow").mkdir()
    Path("loop.py").symlink_to("loop.py")
    expected = {
        "loop.py": ("load", "Too many levels"),
        "missing.py": ("load", "No such file"),
        "hollow": ("load", "holds no bot.py"),
        bots.write("text.wasm"): ("load", "not a WebAssembly module"),
        bots.write("text.zip"): ("load", "cannot be unpacked"),
        bots.write("typo.py", "def tick(:"): ("load", "SyntaxError at typo.py:1"),
        bots.trapping(): ("trap", "unreachable"),
        bots.spinning(): ("fuel", "used up"),
    }
    reports = run_json("validate", *expected, "--out", "reports")
    for report, (reason, detail) in zip(reports, expected.values(), strict=True):
        assert (report["outcome"], report["reason"]) == ("forfeit", reason)
        assert detail in report["detail"]
    assert len(list(Path("reports").glob("*/report.json"))) == len(expected)
    assert foray.verify(foray.load_replay("reports/missing/against-random.json")).ok


def test_an_entry_that_does_not_compile_forfeits(run):
    said = run("validate", bots.write("loose.py", bots.PLAIN_ONLY), "--compile").stdout
    assert "outcome: forfeit" in said and "loose.py:1" in said


def test_an_entry_that_stalls_the_compiler_forfeits(run_json, monkeypatch):
    monkeypatch.setattr("foray.loading.compiling.MAX_BUILD_SECONDS", 0.001)
    report = run_json("validate", bots.write("slow.py"), "--compile")
    assert (report["reason"], report["detail"]) == (
        "load",
        "slow.py: compiling it takes more than 0.001 seconds of processor time",
    )


def test_a_bot_that_fails_only_as_blue_is_not_sound(run, run_json):
    source = "def tick(world):\n    return [{'red': 'E'}[world.team]] * 3\n"
    command = ("validate", bots.write("one_sided.py", source), "--out", "report", "--max-ticks", 5)
    report = run_json(*command)
    assert all(match["outcome"] != "forfeit" for match in report["matches"])
    assert (report["sound"], report["as_blue"]["outcome"]) == (False, "forfeit")
    assert foray.load_replay(f"report/{report['as_blue']['replay']}").verdict.winner == "red"
    assert "no, it forfeits as Blue against border-soldier\n         KeyError" in run(*command).stdout
    bots.write("one_sided.py")
    assert run_json(*command)["sound"] is True
    assert not Path("report/as-blue.json").exists()


def test_an_entry_that_makes_the_opponent_forfeit_does_not_stop_the_others(run):
    source = "def tick(world):\n    assert not world.tick or world.enemies[0].x in (1, 30), 'MARKED'\n"
    staff = bots.write("staff/staff.py", source + "    return ['Stop'] * 3\n")
    entries = ("greedy-raider", bots.idle())
    result = run("validate", *entries, "--against", staff, "--out", "reports", "--json", *SHORT, status=1)
    assert [(report["outcome"], report["sound"]) for report in json.loads(result.stdout)] == [
        ("unfinished", None),
        ("win", True),
    ]
    assert "MARKED" in result.stderr
    assert not any(b"MARKED" in data for data in bots.contents("reports").values())


def test_a_draw(run_json):
    assert run_json("validate", bots.idle(), "--against", "idle.wasm", *SHORT)["outcome"] == "draw"


def test_a_broken_opponent_is_an_error_and_no_win(run):
    for opponent in (bots.trapping(), bots.write("text.wasm")):
        assert "is broken" in run("validate", "random", "--against", opponent, "--out", "report", status=1).stderr
    assert not Path("report").exists()


def test_private_mazes_are_reproduced_by_the_reported_seed(run, run_json):
    command = ("validate", bots.idle(), "--mazes", 3, *SHORT)
    report = run_json(*command)
    private = report["private"]
    assert private["low"] <= private["score"] <= private["high"] > private["low"]
    assert [sum(results.values()) for results in private["against"].values()] == [6] * 4
    assert report["reproduce"]["sha256"] == hashlib.sha256(Path("idle.wasm").read_bytes()).hexdigest()
    assert report | {"private": private | {"seed": None}} == run_json(*command, "--seed", private["seed"])
    assert private["seed"] not in run(*command).stdout


def test_names_cannot_lead_a_report_out_of_its_folder(run):
    bots.write("roster.csv", "name,bot\n../Ann,random\nann,random\n..,random")
    run("validate", "--roster", "roster.csv", "--out", "out/reports", "--max-ticks", 1)
    assert sorted(path.parent.name for path in Path("out/reports").glob("*/report.json")) == ["Ann", "ann-2", "bot"]


def test_many_entries_end_with_a_table_and_a_sheet(run):
    entries = bots.trapping("=sum"), "greedy-raider", "--against", "random", "--mazes", 1, "--seed", 1, *SHORT
    *_, heading, broken, sound, where = run("validate", *entries, "--out", "reports").stdout.splitlines()
    assert heading.split() == [
        "outcome",
        "sound",
        "won",
        "lost",
        "drawn",
        "forfeits",
        "peak",
        "fuel",
        "private",
        "name",
    ]
    assert broken.split()[:6] == ["forfeit", "no", "0", "0", "0", "2"] and broken.endswith("0.0%  =sum")
    assert sound.split()[:6] == ["win", "yes", "2", "0", "0", "0"] and sound.endswith("100.0%  greedy-raider")
    assert "summary.csv" in where
    rows = bots.sheet("summary.csv", "reports")
    assert [(row["name"], row["reason"], row["wins"], row["private_score"], row["suite_score"]) for row in rows] == [
        ("'=sum", "trap", "0", "0.0", ""),
        ("greedy-raider", rows[1]["reason"], "2", "1.0", ""),
    ]
    assert "unreachable" in rows[0]["problem"] and not rows[1]["problem"]
    assert json.loads(Path("reports", rows[1]["report"]).read_text())["reason"] == rows[1]["reason"]
