"""`foray check`, and what `validate`, `compare` and `debug` tell an author."""

import json
from pathlib import Path

import pytest

from foray.formats.replay_reader import load_replay
from tests.authoring.test_commands import in_pdb

RED_ONLY = """
    def tick(world):
        return [{"red": eval("'N'")}[world.team]] * 3
"""
ANYTIME = """
    import time
    from foray.sdk import COMPASS, Action, World, fuel_left

    START = fuel_left()

    def tick(world: World) -> Action:
        steps = START
        while {}:
            steps += 1
        return Action(COMPASS[steps % 4], COMPASS[steps // 4 % 4])
"""


def test_check_finds_a_forfeit_as_blue_with_its_traceback_and_replay(run, write):
    write(RED_ONLY)
    shown = run("check bot.py --max-ticks 20 -j 1", status=1)
    assert "trap, as blue against border-soldier at tick 0, and in 3 more matches" in shown
    assert 'File "bot.py", line 2, in tick' in shown and "it does not compile" in shown
    assert len(list(Path("forfeits").iterdir())) == 4
    debug = next(line for line in shown.splitlines() if line.startswith("debug:")).partition("foray ")[2]
    assert "KeyError at bot.py:2" in run(debug)


def test_check_of_a_sound_bot_reports_fuel_walls_and_compiling_and_leaves_no_replay(run, write):
    write(RED_ONLY)
    run("check bot.py --max-ticks 1 --mazes 1 -j 1", status=1)
    write("from foray.sdk import *\ndef tick(world: World) -> Action:\n    return Action(Dir.N)")
    report = json.loads(run("check bot.py --max-ticks 40 --mazes 1 --json -j 1").splitlines()[-1])
    assert (report["sound"], report["compiles"], report["forfeits"]) == (True, True, [])
    assert sum(report["results"].values()) == 2 and 0.5 < report["fuel"]["headroom"] < 1
    walls = report["into_walls"]
    assert 40 < walls["count"] <= 80 < walls["moves"] and (walls["first"]["ant"], walls["first"]["move"]) == (0, "N")
    assert list(Path("forfeits").iterdir()) == []
    assert "no move led into a wall" in run("check greedy-raider --mazes 1 -j 1")


def test_check_shortens_the_matches_of_a_bot_that_burns_much_fuel(run, write, monkeypatch):
    monkeypatch.setattr("foray.league.checking.FUEL_A_MATCH", 100_000_000)
    write(ANYTIME.format("fuel_left() > 49_000_000"))
    assert "in at most 100 ticks each" in run("check bot.py --mazes 1 -j 1")


def test_check_fails_a_bot_that_does_not_load(run, write):
    write("import numpy", "ann/Bot.py")
    assert "rename that to bot.py" in run("check ann --mazes 1 -j 1", status=1)


def test_validate_shows_a_private_forfeit_to_the_organiser_and_only_its_reason_to_the_author(run, write):
    write("def tick(world):\n    assert world.team == 'red', 'a clue'\n    return 'NNN'")
    shown = run("validate bot.py --against random --mazes 2 --seed 0x5EC2E7 --max-ticks 2 --out out -j 1")
    assert "forfeits: 2 by trap" in shown and "replay: out/private/forfeit-1.json" in shown
    assert "forfeit at tick 0 (as-blue.json), trap: AssertionError at bot.py:2: a clue" in shown
    seeds = {load_replay(path).setup.rng_seed for path in Path("out/private").iterdir()}
    assert len(seeds) == 2 and 0x5EC2E7 not in seeds
    private = json.loads(Path("out/report.json").read_text())["private"]
    assert (private["reasons"], private["forfeited"]) == ({"trap": 2}, [])


def test_compare_says_how_matches_ended_and_how_long_they_took(run):
    shown = run("compare random random --games 4 --max-ticks 7 -j 1")
    assert "ended:   4 at the time limit\nticks:   median 7, mean 7, from 7 to 7\n" in shown
    result = json.loads(run("compare greedy-raider random --games 4 --json -j 1").splitlines()[-1])
    assert sum(result["endings"].values()) == 4 and result["endings"]["swept"] > 0
    assert result["ticks"]["shortest"] < result["ticks"]["longest"]


@pytest.mark.parametrize(
    ("condition", "way"),
    [
        ("fuel_left() > 200_000", ""),
        ("time.time() % 0.016 < 0.012", ""),
        ("fuel_left() > 200_000", "--compile"),
    ],
)
def test_debug_follows_a_bot_that_watches_its_fuel(run, write, condition, way):
    write(ANYTIME.format(condition))
    run(f"simulate --red bot.py --blue random --max-ticks 8 --fuel-per-tick 8000000 --out replay.json {way}")
    assert "no move differs" in run(f"debug replay.json --as red bot.py {way}")
    assert "no move differs" in in_pdb(f"replay.json --as red bot.py --tick 7 {way}", "continue\n")
    assert "differs: first" in run(f"debug replay.json --as red bot.py --fuel-per-tick 9000000 {way}")


def test_debug_keeps_a_bot_in_the_sandbox_and_shows_where_its_fuel_ran_out(run, write):
    write("""
        def tick(world):
            try:
                open("escaped.txt", "w")
            except PermissionError:
                print("kept in")
            while True: pass
    """)
    run("simulate --red bot.py --blue random --out replay.json")
    shown = run("debug replay.json --as red bot.py")
    assert "0  red   kept in" in shown and "fuel of one tick at bot.py:6" in shown
    assert not Path("escaped.txt").exists()


def test_debug_shows_only_what_fog_let_the_bot_see(run):
    run("simulate --red random --blue greedy-raider:FULL_LOAD=2 --fog --max-ticks 3 --out replay.json")
    shown = run("debug replay.json --as blue greedy-raider:FULL_LOAD=2 --tick 0")
    board = "".join(line for line in shown.splitlines() if line.startswith("#") and " " not in line)
    assert "x" in board and "a" not in board
    assert "as blue saw it through the fog" in shown and "a  red 0: unseen, at about" in shown


def test_check_removes_the_replays_of_an_earlier_run_but_no_copy_of_one(run, write):
    write(RED_ONLY)
    check = "check bot.py --mazes 1 --max-ticks 1 -j 1"
    run(check, status=1)
    for name in ("forfeit-2.json", "forfeit-1-keep.json"):
        Path("forfeits", name).write_bytes(Path("forfeits/forfeit-1.json").read_bytes())
    run(check, status=1)
    assert {path.name for path in Path("forfeits").iterdir()} == {"forfeit-1.json", "forfeit-1-keep.json"}


def test_check_leaves_out_no_opponent_in_silence(run):
    assert "a maze of its own" in run("check random --mazes 1 --against random --against queen", status=2)
