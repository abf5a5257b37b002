"""The knockout, the copy check and compiling what compiles, as `foray tournament` does them."""

import shlex
from pathlib import Path

from foray.pool.outcome import Unfinished
from foray.pool.runner import Runner
from tests.league import bots
from tests.league.bots import sheet

BRIEF = ("--out", "league", "--mazes", 1, "--max-ticks", 2)
OWN = (Path(__file__).parents[2] / "examples/look_ahead.py").read_text()


def field():
    return [bots.idle("ann"), bots.idle("bob", 1), bots.idle("cat", 2), "--knockout", 8, "--knockout-mazes", 1]


def test_a_knockout_follows_the_standings_and_leaves_them_alone(run, run_json):
    report = run_json("tournament", *field(), *BRIEF)
    (bye, semi), (final,) = (round["pairings"] for round in report["knockout"]["rounds"])
    assert (bye["first"], bye["second"], bye["winner"]) == ({"seed": 1, "name": "ann"}, None, "ann")
    assert (semi["winner"], semi["wins"], final["winner"], report["knockout"]["champion"]) == ("bob", 2, "ann", "ann")
    assert report["matches"] == len(sheet("games.csv")) == 6 and report["standings"][0]["wins"] == 4
    assert run_json("game", "league", final["matches"][0])["participants"] == {"red": "ann", "blue": "bob"}
    assert len(list(Path("league/site/games").iterdir())) == 10
    assert "ann beats bob, 0 to 0, by seeding" in run("tournament", *field(), *BRIEF, "--tiebreak", "draw").stdout
    run("tournament", *field()[:3], *BRIEF)
    assert not Path("league/site/knockout.html").exists() and len(list(Path("league/site/games").iterdir())) == 6


def test_a_knockout_stops_at_an_unfinished_match_and_goes_on_from_there(run, monkeypatch):
    run("tournament", *field()[:3], *BRIEF)
    play, tried, failing = Runner.play, [], ["ann"]

    def watched(runner, fixtures):
        for fixture, match in play(runner, fixtures):
            tried.append(fixture.red.name)
            yield fixture, Unfinished("no room") if fixture.red.name in failing else match

    monkeypatch.setattr(Runner, "play", watched)
    assert "knockout did not finish" in run("tournament", *field(), *BRIEF, status=1).stderr
    assert "Champion" not in Path("league/site/knockout.html").read_text()
    tried.clear()
    failing.clear()
    assert "winner:  ann" in run("tournament", *field(), *BRIEF).stdout
    assert tried == ["ann"]


def test_copies_are_told_to_the_organiser_alone(run):
    entries = bots.write("ann.py", OWN), bots.write("bob/bot.py", f"# Mine.\n{OWN}").parent, "random"
    assert "bob has the same code as ann" in run("tournament", *entries, *BRIEF).stdout
    assert [(row["name"], row["other"], row["kind"]) for row in sheet("copies.csv")] == [("bob", "ann", "identical")]
    assert not any(
        b"identical" in data for path, data in bots.contents("league/site").items() if "viewer" not in path.name
    )
    assert "same code" not in run("tournament", *entries, *BRIEF, "--handout", "ann.py").stdout
    assert not Path("league/copies.csv").exists()


def test_what_does_not_compile_can_play_plain(run, run_json):
    still = "def tick(world: World) -> Action: return Action(Dir.STOP, Dir.STOP, Dir.STOP)"
    typed = bots.write("typed.py", f"from foray.sdk import Action, Dir, World\n{still}")
    loose = bots.write("loose.py", bots.PLAIN_ONLY)
    assert "loose does not compile, and plays plain" in run("tournament", typed, loose, *BRIEF, "--try-compile").stderr
    fuel = {row["name"]: int(row["mean_fuel"]) for row in sheet("standings.csv") if row["forfeits"] == "0"}
    assert 3 * fuel["typed"] < fuel["loose"]
    match = run_json("game", "league", sheet("games.csv")[0]["game"])
    again = run_json(*shlex.split(match["command"])[1:])
    assert {team: again["fuel"][team]["total"] for team in ("red", "blue")} == match["total_fuel"]
    assert [bot["forfeits"] for bot in run_json("tournament", typed, loose, *BRIEF, "--compile")["standings"]] == [0, 2]
