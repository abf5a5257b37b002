"""A result says one thing everywhere, and a false one is found out."""

import csv
import json
from contextlib import nullcontext
from pathlib import Path

import pytest

import foray
from foray.env import TeamEnv
from tests.cli.running import run
from tests.recorded import action_json
from tests.wat import ANSWER, save

STORED = Path(__file__).parents[1] / "formats" / "stored"
LOGS = '(func (export "foray_log") (result i64) (global.get $log))'
HUNGRY = f"(drop (i32.const 1)) {ANSWER}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "lean")
    save(tmp_path, "hungry", HUNGRY)
    save(tmp_path, "walker", answer=json.dumps(action_json("NNN")).encode())
    save(tmp_path, "trapping", "unreachable", extra=LOGS, log=b"\x1fa private error")


def simulate(red, blue, options="", name="match"):
    line = f"simulate --red {red}.wasm --blue {blue}.wasm --red-id a --blue-id b --max-ticks 4 {options}"
    return run(f"{line} --out {name}.json --record {name}.record")


def winner_line(output):
    return next(line for line in output.splitlines() if line.startswith("winner:"))


def edit(name, changes):
    """Set values in a JSON file. A key such as `a.b` is a path."""
    document = json.loads(Path(name).read_bytes())
    for path, value in changes.items():
        *parents, key = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = document
        for parent in parents:
            holder = holder[parent]
        holder[key] = value
    Path(name).write_text(json.dumps(document))


@pytest.mark.parametrize(
    ("red", "blue", "options", "winner", "unproved"),
    [
        ("hungry", "lean", "", "blue (b) on efficiency", ["verdict", "fuel"]),
        ("hungry", "lean", "--tiebreak draw", "none, a draw", ["verdict", "fuel"]),
        ("lean", "lean", "--fog --classic --map gates", "none, a draw", ["verdict", "fuel"]),
        ("lean", "trapping", "", "red (a) by forfeit", ["verdict", "forfeits", "fuel"]),
        ("lean", "hungry", "--fuel-per-tick 1", "none by forfeit", ["verdict", "forfeits", "fuel"]),
    ],
)
def test_every_command_gives_the_same_verdict(red, blue, options, winner, unproved):
    bots = f"--red {red}.wasm --blue {blue}.wasm {options if 'tiebreak' in options else ''}"
    outputs = [simulate(red, blue, options), run("inspect match.json"), run("verify match.json --record match.record")]
    outputs.append(run(f"verify match.json {bots}"))
    assert {winner_line(output) for output in outputs} == {f"winner:  {winner}"}
    assert ["cannot prove" in output for output in outputs[2:]] == [True, False]
    checked, proved = (json.loads(run(f"verify match.json --json {more}")) for more in ("", bots))
    assert (checked["unproved"], proved["unproved"]) == (unproved, [])
    assert checked["verdict"] == proved["verdict"] == json.loads(Path("match.record").read_bytes())["verdict"]


def test_a_record_that_powershell_saved_is_read():
    printed = simulate("hungry", "lean", "--json").splitlines()[-1]
    Path("saved.json").write_text(f"{printed}\r\n", "utf-16")
    assert foray.load_record("saved.json") == foray.load_record("match.record")


def test_a_replay_holds_the_kind_of_a_forfeit_and_not_its_detail():
    assert "a private error" in simulate("lean", "trapping")
    assert b"private" not in Path("match.json").read_bytes()
    assert "forfeit: blue at tick 0, trap\n" in run("inspect match.json")


def test_the_arcade_and_its_replay_agree():
    for bots, winner in [("hungry.wasm", "none, a draw"), ("trapping.wasm", "blue (lean) by forfeit")]:
        played = run(f"arcade play --red {bots} --blue lean.wasm --max-ticks 3 --out match.json")
        proved = run(f"verify match.json --red {bots} --blue lean.wasm --tiebreak draw")
        assert winner_line(played) == winner_line(proved) == f"winner:  {winner}"
    run("arcade play --red lean.wasm --blue lean.wasm --max-ticks 3 --silent red --silent-at 1 --out match.json")
    assert "forfeit: red at tick 1\n" in run("verify match.json")


def test_the_replay_of_an_episode_has_its_verdict():
    for opponent, expected in [("lean", "none, a draw"), ("trapping", "forfeit: blue at tick 0, trap")]:
        env = TeamEnv(opponent=f"{opponent}.wasm")
        env.reset(seed=1)
        with pytest.warns() if opponent == "trapping" else nullcontext():
            env.step([0, 0, 0])
        env.replay().save("episode.json")
        env.close()
        assert expected in run("verify episode.json")


@pytest.mark.parametrize(
    ("blue", "changes", "message"),
    [
        ("lean", {"verdict.winner": "red"}, "verdict: recorded red by efficiency, but"),
        ("lean", {"verdict.by": "swept"}, "verdict: recorded blue by swept, but"),
        ("lean", {"verdict": {"winner": None, "by": "draw"}}, "verdict: recorded none by draw, but"),
        ("lean", {"fuel.red": 0}, "the fuel totals give red by efficiency"),
        ("lean", {"fuel.blue": -1}, "a fuel total must be"),
        ("lean", {"fuel.red": 2**70}, "a fuel total must be"),
        ("lean", {"fuel": None}, "there are no fuel totals"),
        ("lean", {"tiebreak": "draw"}, "the fuel totals give none by draw"),
        ("lean", {"limits.fuel_per_tick": 0}, "fuel_per_tick must be"),
        ("lean", {"forfeits": [{"team": "red", "reason": "trap"}]}, "forfeits: recorded red, but"),
        ("trapping", {"forfeits.0.team": "red"}, "forfeits: recorded red, but"),
        ("trapping", {"forfeits": []}, "forfeits: recorded none, but"),
    ],
)
def test_a_judgement_that_contradicts_the_moves_or_itself_fails(blue, changes, message):
    simulate("hungry", blue)
    edit("match.json", {f"judgement.{path}": value for path, value in changes.items()})
    assert message in run("verify match.json", 1)
    assert "on efficiency" not in run("inspect match.json")


def test_a_consistent_lie_about_fuel_is_found_by_playing_the_bots():
    simulate("hungry", "lean")
    edit("match.json", {"judgement.fuel.red": 0, "judgement.verdict.winner": "red"})
    run("verify match.json")
    output = run("verify match.json --red hungry.wasm --blue lean.wasm", 1)
    assert "verdict: recorded red by efficiency, but the bots give blue by efficiency; fuel: recorded 0-" in output
    printed = json.loads(run("verify match.json --red hungry.wasm --blue lean.wasm --json", 1).splitlines()[0])
    assert (printed["ok"], printed["verdict"]) == (False, None)


@pytest.mark.parametrize("more", [{}, {"judgement.fuel": None}])
def test_the_loser_of_a_level_match_cannot_rewrite_it_as_a_draw(more):
    simulate("hungry", "lean")
    edit("match.json", {"judgement.tiebreak": "draw", "judgement.verdict": {"winner": None, "by": "draw"}} | more)
    output = run("verify match.json --red hungry.wasm --blue lean.wasm", 1)
    assert "recorded none by draw, but the bots give blue by efficiency" in output
    assert "The replay claims --tiebreak draw" in output
    assert "give both" in run("verify match.json --tiebreak draw", 2)


def test_an_invented_forfeit_is_found_by_playing_the_bots():
    simulate("trapping", "lean")
    output = run("verify match.json --red lean.wasm --blue lean.wasm", 1)
    assert "ended: recorded forfeit, but the bots give time_limit" in output
    edit("match.json", {"judgement.forfeits.0.reason": "fuel"})
    output = run("verify match.json --red trapping.wasm --blue lean.wasm", 1)
    assert "forfeits: recorded red (fuel), but the bots give red (trap)" in output


def test_another_bot_is_found_at_its_first_different_move():
    simulate("lean", "lean")
    output = run("verify match.json --red lean.wasm --blue walker.wasm", 1)
    assert "blue's moves at tick 0: recorded Stop Stop Stop, but its bot gives N N N" in output
    assert "give both" in run("verify match.json --red lean.wasm", 2)


def test_a_bot_that_did_not_load_is_proved_by_a_file_that_does_not_load():
    Path("broken.wasm").write_bytes(b"not a module")
    simulate("trapping", "lean")
    edit("match.json", {"judgement.forfeits.0.reason": "load", "judgement.fuel.red": 0})
    run("verify match.json --red broken.wasm --blue lean.wasm")
    assert "no such file" in run("verify match.json --red mistyped.wasm --blue lean.wasm", 1)
    assert "does not verify" in run("verify match.json --red lean.wasm --blue lean.wasm", 1)


def test_a_compiled_match_is_proved_with_compile():
    Path("bot.py").write_text("from foray.sdk import Action, World\ndef tick(world: World) -> Action: return Action()")
    bots = "--red bot.py --blue lean.wasm"
    run(f"simulate {bots} --compile --max-ticks 3 --out match.json")
    run(f"verify match.json {bots} --compile")
    assert "played with --compile, give that" in run(f"verify match.json {bots}", 1)


@pytest.mark.parametrize(
    ("red", "blue", "options", "part"),
    [
        ("lean", "hungry", "", "the judgement"),
        ("hungry", "walker", "", "the moves or the set-up"),
        ("hungry", "lean", "--rule light_load=1", "the moves or the set-up"),
        ("hungry", "lean", "--classic", "the moves or the set-up"),
        ("hungry", "lean", "--fuel-per-tick 999", "the limits"),
        ("hungry", "lean", "--tiebreak draw", "the judgement"),
    ],
)
def test_the_record_of_a_match_with_the_same_names_and_score_is_refused(red, blue, options, part):
    simulate("hungry", "lean")
    simulate(red, blue, options, name="other")
    for line in ("verify match.json", "export match.json -o page.html", "view match.json --no-open"):
        output = run(f"{line} --record other.record", 1)
        assert f"other.record: the record is of another match: it differs from the replay in {part}" in output


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("level", {"fog": True}, "in the fog"),
        ("level", {"result.kills.red": 1}, "in the result"),
        ("level", {"result.winner": "red"}, "in the result"),
        ("level", {"verdict.winner": "red"}, "contradicts itself: verdict"),
        ("level", {"verdict": {"winner": None, "by": "draw"}}, "contradicts itself: verdict"),
        ("level", {"fuel.red.total": 1, "verdict.winner": "red"}, "does not add up"),
        ("level", {"fuel.red.peak": 1}, "does not add up"),
        ("forfeit", {"forfeits.0.team": "blue"}, "contradicts itself: forfeits"),
        ("forfeit", {"forfeits.0.tick": 9}, "not at the last tick"),
    ],
)
def test_a_record_with_no_binding_is_held_to_all_that_it_states(name, changes, message):
    for kind in ("replay", "record"):
        Path(kind).write_bytes((STORED / f"{kind}-{name}-1.json").read_bytes())
    run("verify replay --record record")
    edit("record", changes)
    assert message in run("verify replay --record record", 1)


def test_the_bots_give_a_verdict_to_a_replay_that_holds_none():
    simulate("hungry", "lean")
    edit("match.json", {"judgement": None})
    assert winner_line(run("verify match.json")).startswith("winner:  not known")
    assert winner_line(run("verify match.json --red hungry.wasm --blue lean.wasm")).endswith("blue (b) on efficiency")
    assert foray.load_replay("match.json").verdict is None


@pytest.mark.parametrize("tiebreak", ["fuel", "draw"])
def test_the_bots_prove_every_match_of_a_tournament(tiebreak):
    Path("broken.wasm").write_bytes(b"not a module")
    run(f"tournament hungry.wasm lean.wasm broken.wasm --max-ticks 2 --tiebreak {tiebreak} --out league")
    rows = csv.DictReader(Path("league/games.csv").read_text("utf-8-sig").splitlines())
    pairings = {(row["red"], row["blue"]): row for row in rows}
    assert len(pairings) == 6
    for (red, blue), row in pairings.items():
        run(f"game league {row['game']} --out match.json")
        proved = json.loads(run(f"verify match.json --red {red}.wasm --blue {blue}.wasm --tiebreak {tiebreak} --json"))
        assert proved["verdict"] == {"winner": row["winner"] or None, "by": row["by"]}
