import json
import re
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from foray.league.store_file import updating
from foray.pool.outcome import Unfinished
from foray.pool.runner import Runner
from tests.league import bots
from tests.league.bots import REFERENCES, SMALL, sheet


def test_a_round_robin(run_json):
    report = run_json("tournament", "random", "fuel-probe", "greedy-raider", *SMALL, "--seed", 1)
    assert report["matches"] == 12
    assert [(bot["name"], bot["wins"], bot["losses"], bot["draws"]) for bot in report["standings"]] == [
        ("fuel-probe", 8, 0, 0),
        ("greedy-raider", 4, 4, 0),
        ("random", 0, 8, 0),
    ]
    assert all(bot["low"] < bot["rating"] < bot["high"] for bot in report["standings"])
    assert [float(row["rating"]) for row in sheet("standings.csv")] == [bot["rating"] for bot in report["standings"]]
    assert len({(row["red"], row["blue"], row["seed"]) for row in sheet("games.csv")}) == 12


def test_only_what_is_new_is_played(run):
    def played(*more):
        return run("tournament", "random", "greedy-raider", "idle.wasm", *SMALL, *more).stderr

    bots.idle()
    assert "Playing 12 of 12" in played()
    assert "Playing 0 of 12" in played("--tiebreak", "draw")
    assert "Playing 12 of 24" in played("fuel-probe")
    assert "Playing 6 of 18" in played("--mazes", 3)
    bots.idle(waste=1)
    assert "Playing 8 of 12" in played()
    for change in (["--classic"], ["--seed", 1], ["--max-ticks", 5], ["--fuel-per-tick", 10**7]):
        assert "Playing 12 of 12" in played(*change)


def test_another_results_version_plays_everything_again(run, monkeypatch):
    run("tournament", "random", "greedy-raider", *SMALL)
    monkeypatch.setattr("foray.league.store.RESULTS_VERSION", 999)
    assert "Playing 4 of 4" in run("tournament", "random", "greedy-raider", *SMALL).stderr


def test_wins_on_fuel_and_by_forfeit_are_counted_apart(run_json):
    entries = (bots.idle("lean"), bots.idle("hungry", waste=3), bots.trapping(), "missing.py")
    lean, hungry, *broken = run_json("tournament", *entries, *SMALL)["standings"]
    assert (lean["name"], lean["wins"], lean["efficiency_wins"], lean["forfeit_wins"]) == ("lean", 12, 4, 8)
    assert [bot["forfeits"] for bot in (hungry, *broken)] == [0, 12, 12]
    level = run_json("tournament", *entries, *SMALL, "--tiebreak", "draw")["standings"][:2]
    assert [(bot["wins"], bot["draws"], bot["efficiency_wins"]) for bot in level] == [(8, 4, 0)] * 2


def test_a_gauntlet_and_sampled_pairings(run_json):
    report = run_json("tournament", *REFERENCES, "--gauntlet", "random", *SMALL)
    assert report["matches"] == 12
    assert all("random" in (row["red"], row["blue"]) for row in sheet("games.csv"))
    field = [bots.idle(f"bot{number}", number) for number in range(9)]
    report = run_json("tournament", *field, "--sample", 2, *SMALL)
    assert [bot["wins"] + bot["losses"] for bot in report["standings"]] == [8] * 9


@pytest.mark.parametrize("map", [bots.DRAWN_MAP, 'id = "small"\nwidth = 16\nheight = 12'], ids=["drawn", "recipe"])
def test_a_match_comes_out_with_the_command_that_plays_it_again(run, run_json, map):
    settings = ("--map", bots.write("map.toml", map), "--classic", "--rule", "light_load=1", "--fuel-per-tick", 10**7)
    run("tournament", bots.idle("it's mine"), "greedy-raider", *SMALL, *settings)
    Path("map.toml").unlink()
    id = sheet("games.csv")[-1]["game"]
    game = run_json("game", "league", id, "--out", "taken.json")
    again = run_json(*shlex.split(game["command"])[1:], "--out", "again.json")
    assert Path("again.json").read_bytes() == Path("taken.json").read_bytes()
    assert (again["fuel"]["red"]["total"], again["limits"]["fuel_per_tick"]) == (game["total_fuel"]["red"], 10**7)
    bots.idle("it's mine", waste=1)
    assert "is no longer what it was" in run("game", "league", id).stderr
    assert "has no match" in run("game", "league", "g0", status=1).stderr


def test_names_stay_text(run):
    names = ["=1+1", "<script>alert(1)</script>", "\x1b[2J'; DROP TABLE games; --"]
    bots.write("roster.csv", "name,bot\n" + "".join(f"{name},random\n" for name in names))
    assert "\x1b" not in run("tournament", "--roster", "roster.csv", *SMALL).stdout
    for written in ({row["name"] for row in sheet("standings.csv")}, {row["red"] for row in sheet("games.csv")}):
        assert written == {"'=1+1", *names[1:]}
    assert not any("<script>alert" in page.read_text("utf-8") for page in Path("league").rglob("*.html"))
    assert "&lt;script&gt;alert" in Path("league/site/index.html").read_text("utf-8")


def test_a_file_that_is_not_ours_or_is_in_use_is_left_alone(run):
    command = ("tournament", "random", "greedy-raider", *SMALL)
    path = bots.write("league/results.sqlite", "precious " * 100)
    assert "is not a tournament's store" in run(*command, status=1).stderr
    assert path.read_text().startswith("precious")
    path.unlink()
    run(*command)
    with updating(Path("league")):
        assert "another command is using it" in run(*command, status=1).stderr
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format version 99" in run(*command, status=1).stderr


def test_unfinished_matches_are_shown_as_missing_and_tried_again(run, monkeypatch):
    entries = (bots.idle(), "random", "fuel-probe", *SMALL)
    play = Runner.play

    def failing(runner, fixtures):
        for fixture, match in play(runner, fixtures):
            yield (
                fixture,
                Unfinished("no room in /MARKED") if "idle" in (fixture.red.name, fixture.blue.name) else match,
            )

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "play", failing)
        assert re.search(r"- +- +-( +0){6} +idle", run("tournament", *entries, status=1).stdout)
        result = run("tournament", *entries, "--json", status=1)
    report = json.loads(result.stdout)
    assert (report["matches"], report["unfinished"]) == (4, 8)
    assert result.stderr.count("no room") == 1 and "8 of the 12 matches did not finish" in result.stderr
    assert [(bot["rank"], bot["unfinished"]) for bot in report["standings"]] == [(1, 4), (2, 4), (None, 8)]
    assert [(row["rank"], row["rating"]) for row in sheet("standings.csv")][-1] == ("", "")
    index = Path("league/site/index.html").read_text()
    assert "incomplete: 8" in index and "no rank" in index
    assert all("Missing matches" in page.read_text() for page in Path("league/site/bots").iterdir())
    assert not any(b"MARKED" in data for data in bots.contents("league").values())
    assert "Playing 8 of 12" in run("tournament", *entries).stderr
    assert 'id="missing"' not in Path("league/site/index.html").read_text()


def test_when_no_match_beats_the_clock_nobody_has_a_rank(run):
    hopeless = ("--fuel-per-tick", 10**15, "--game-seconds", 0.2, "--mazes", 1)
    result = run("tournament", bots.spinning(), "random", *SMALL, *hopeless, "--json", status=1)
    assert [(bot["rank"], bot["rating"]) for bot in json.loads(result.stdout)["standings"]] == [(None, None)] * 2
    assert Path("league/site/index.html").read_text().count("no rank") == 2


def test_tied_bots_share_a_place_everywhere(run, run_json):
    command = ("tournament", "greedy-raider", bots.idle("ann"), bots.idle("bob"), bots.trapping(), *SMALL)
    places = ["1", "2", "2", "4"]
    assert [str(bot["rank"]) for bot in run_json(*command)["standings"]] == places
    assert [line.split()[0] for line in run(*command).stdout.splitlines()[1:5]] == places
    assert [row["rank"] for row in sheet("standings.csv")] == places
    index = Path("league/site/index.html").read_text()
    for pattern in (r'<td class="rank.*?">(\d)<', r'"row"><a.*?<small>(\d)<', r'"col"><a.*?<small>(\d)<'):
        assert re.findall(pattern, index + Path("league/site/cross-table/c1-1.html").read_text()) == places
    assert sum("Joint number 2 of 4" in page.read_text() for page in Path("league/site/bots").iterdir()) == 2


def test_every_match_is_one_click_from_the_viewer(run, browser):
    run("tournament", "fuel-probe", "random", "greedy-raider", *SMALL)
    run("tournament", "fuel-probe", "random", bots.trapping(), *SMALL)
    assert sorted(path.stem for path in Path("league/site/games").iterdir()) == sorted(
        g["game"] for g in sheet("games.csv")
    )
    assert len(list(Path("league/site/bots").iterdir())) == 3
    with browser.new_page(offline=True) as page:
        page.goto(Path("league/site/index.html").absolute().as_uri())
        assert page.locator("#leaderboard a").all_inner_texts() == ["fuel-probe", "random", "trapping"]
        page.click("#leaderboard >> text=trapping")
        expect(page.locator("#matches .watch")).to_have_count(8)
        assert page.locator("#forfeits").inner_text().startswith("It crashed in 8 matches")
        page.locator("#matches .watch").first.click()
        page.wait_for_selector("#match:visible")
        expect(page).to_have_title(re.compile("trapping"))


def test_a_missing_dask_is_reported_before_anything_is_written(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "foray.pool.cluster", raising=False)
    result = run("tournament", "random", "greedy-raider", *SMALL, "--scheduler", "unused", status=1)
    assert "--scheduler needs the extra `cluster`" in result.stderr
    assert not Path("league").exists()


def test_the_site_names_the_settings_that_were_changed(run):
    def pages(*options):
        run("tournament", "fuel-probe", "greedy-raider", "--out", "league", "--mazes", 1, *options)
        return [path.read_text() for path in (Path("league/site/index.html"), *Path("league/site/bots").iterdir())]

    for page in pages("--fog", "--rule", "light_load=5", "--max-ticks", 7, "--tiebreak", "draw"):
        assert all(words in page for words in ("fog=true", "--rule light_load=5", "--max-ticks 7", "--tiebreak draw"))
    assert not any("Changed settings" in page for page in pages())
