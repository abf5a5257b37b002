"""Every output tells the same result, and none takes the place of a file that is not Foray's own."""

import gzip
import json
import re
import shlex
from base64 import b64decode
from pathlib import Path

import pytest

import foray
from foray.pool.runner import Runner
from tests.league import bots
from tests.league.bots import SHORT, SMALL, sheet

TOURNAMENT = ("tournament", "random", "fuel-probe", *SMALL)
VALIDATE = ("validate", "random", "--out", "league", *SHORT)
COMPARE = ("compare", "random", "fuel-probe", "--games", 2, "--out", "league", *SHORT)


def on_the_site(id):
    packed = re.search('"(.*)"', Path(f"league/site/games/{id}.js").read_text())[1]
    return json.loads(gzip.decompress(b64decode(packed)))["replay"]["judgement"]


def test_a_match_has_one_verdict_wherever_it_is_shown(run, run_json):
    entries = bots.idle("lean"), bots.idle("hungry", waste=3), bots.trapping()
    for tiebreak, ground in (("fuel", "efficiency"), ("draw", "draw"), ("fuel", "efficiency")):
        run("tournament", *entries, *SMALL, "--mazes", 1, "--tiebreak", tiebreak)
        rows = {row["by"]: row for row in sheet("games.csv")}
        assert set(rows) == {ground, "forfeit"}
        assert sheet("games.csv") == sheet("games.csv", "league/site")
        for row in rows.values():
            match = run_json("game", "league", row["game"], "--out", "replay.json")
            judgement = json.loads(Path("replay.json").read_text())["judgement"]
            again = run_json(*shlex.split(match["command"])[1:])
            verdict = {"winner": row["winner"] or None, "by": row["by"]}
            assert verdict == match["verdict"] == judgement["verdict"] == again["verdict"]
            assert judgement == on_the_site(row["game"])
            assert judgement["fuel"] == {"red": int(row["red_fuel"]), "blue": int(row["blue_fuel"])}
            assert [forfeit["reason"] for forfeit in judgement["forfeits"]] == ["trap"] * (row["by"] == "forfeit")
        said = run("game", "league", rows[ground]["game"]).stdout
        assert ("(lean)" in re.search("winner:.*", said)[0]) == (tiebreak == "fuel")


@pytest.mark.parametrize(("tiebreak", "ground"), [("fuel", "efficiency"), ("draw", "draw")])
def test_the_replays_of_validate_and_compare_carry_the_verdict(run_json, tiebreak, ground):
    lean, hungry, options = bots.idle("lean"), bots.idle("hungry", waste=3), ("--tiebreak", tiebreak, *SHORT)
    report = run_json("validate", hungry, "--against", lean, "--out", "report", *options)
    assert report["reason"] == foray.load_replay("report/against-lean.json").verdict.by == ground
    losses = run_json("compare", hungry, lean, "--games", 2, "--out", "losses", *options)["losses"]
    assert [foray.load_replay(loss).verdict.by for loss in losses] == ["efficiency"] * 2 * (tiebreak == "fuel")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((TOURNAMENT, name) for name in ("standings.csv", "games.csv", "results.sqlite", "private/random.txt")),
        *((TOURNAMENT, name) for name in ("site/index.html", "site/viewer.html", "site/games.csv")),
        *((TOURNAMENT, name) for name in ("site", "site/games", "site/bots", "private", "")),
        *((TOURNAMENT, name) for name in ("copies.csv", "site/pairings", "site/assets/site.css")),
        *((VALIDATE, name) for name in ("report.json", "against-random.json", "as-blue.json", "")),
        *((COMPARE, name) for name in ("loss-2.json", "")),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else value,
)
def test_a_file_of_the_users_in_the_way_is_refused_before_any_match(run, monkeypatch, command, name):
    monkeypatch.delattr(Runner, "play")
    path = bots.write(Path("league", name), "my own work")
    assert "league" in run(*command, status=1).stderr
    assert bots.contents(".") == {path: b"my own work"}


def test_files_that_are_not_in_the_way_are_left_alone(run):
    names = ("index.html", "viewer.html", "games/mine.js", "bots/ann.html", "site/CNAME", "private/notes.txt")
    paths = [bots.write(Path("league", name), "my own work") for name in names]
    for _ in range(2):
        for command in (TOURNAMENT, VALIDATE, COMPARE):
            run(*command)
    assert all(path.read_text() == "my own work" for path in paths)


def test_an_input_is_neither_overwritten_nor_published(run):
    roster = bots.write("league/standings.csv", "name,bot\nann,random\n")
    assert "same file as the input" in run(*TOURNAMENT, "--roster", roster, status=1).stderr
    roster.unlink()
    assert "which is public" in run(*TOURNAMENT, bots.write("league/site/ann.py"), status=1).stderr


def test_a_sheet_with_a_column_of_the_users_is_not_replaced(run):
    run(*TOURNAMENT)
    path = Path("league/standings.csv")
    path.write_bytes(path.read_bytes().replace(b"peak_fuel", b"peak_fuel,mark"))
    assert "standings.csv: it exists already" in run(*TOURNAMENT, status=1).stderr


def test_neither_a_store_nor_a_replay_goes_where_it_would_do_harm(run):
    run(*TOURNAMENT)
    before, id = bots.contents("league"), sheet("games.csv")[0]["game"]
    assert "public site" in run(*TOURNAMENT, "--out", "league/site", status=1).stderr
    for name in ("results.sqlite", "games.csv"):
        assert "is not a replay" in run("game", "league", id, "--out", f"league/{name}", status=1).stderr
    assert bots.contents("league") == before
