"""`foray play`, through its server."""

import json
import os
import signal
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import foray
from foray.match.replaying import world_lines
from tests.env.test_system_calls import TICK as EXITS_AT_TICK_2
from tests.live.playing import playing
from tests.sandbox.test_system import EVERYTHING
from tests.viewer.test_commands import run
from tests.wat import save

COUNTING_BOT = """
from foray.sdk import Action
ticks = []
def tick(world):
    ticks.append(world.tick)
    print("seen", ticks == list(range(world.tick + 1)))
    return Action()
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name="play-1.json"):
    replay = foray.load_replay(name)
    assert foray.verify(replay).ok
    return replay


def worlds_of(replay, team):
    return [world for world in map(json.loads, b"".join(world_lines(replay)).splitlines()) if world["team"] == team]


@pytest.mark.parametrize("team", ["red", "blue"])
def test_under_fog_the_server_gives_away_only_the_teams_own_worlds(tmp_path, team):
    with playing(tmp_path, f"--fog --team {team} --against queen --max-ticks 60 --seed 7") as match:
        page = match.request("GET", match.root)[1]
        updates = [match.send("HandBack")]
        while not updates[-1]["ended"]:
            assert match.request("GET", f"{match.root}replay.json")[0] == 404
            updates.append(match.send("Tick"))
        assert match.request("GET", f"{match.root}replay.json") == (200, Path("play-1.json").read_bytes())
    assert b'"match":null' in page
    for update, world in zip(updates[:-1], worlds_of(saved(), team), strict=True):
        assert update.pop("heading").keys() == {"map", "participants", "rules", "team"}
        assert update == {
            "tick": world["tick"],
            "worlds": [world],
            "steered": None,
            "routes": [None] * 3,
            "ended": None,
        }
    bots = ["fuel-probe", "queen"][:: 1 if team == "red" else -1]
    terms = {"rules": foray.Rules(fog=True), "simulation": foray.Simulation(max_ticks=60)}
    assert saved().moves == foray.play(*bots, seed=7, **terms).replay.moves


def test_an_opponents_system_clock_keeps_game_time(tmp_path):
    timed = save(tmp_path, "timed", EXITS_AT_TICK_2, extra=EVERYTHING)
    with playing(tmp_path, f"--against {timed}") as match:
        while not match.send("Tick")["ended"]:
            pass
    assert (saved().result.ticks, saved().result.winner) == (2, "red")


def test_the_server_takes_commands_only_from_its_own_page(tmp_path):
    with playing(tmp_path) as match:
        own, address, tick = f"http://{match.host}", f"{match.root}command", '{"type": "Tick"}'
        refused = [
            (404, "/command", tick, {"Origin": own}),
            (404, f"/{'x' * (len(match.root) - 2)}/command", tick, {"Origin": own}),
            (403, address, tick, {}),
            (403, address, tick, {"Origin": "null"}),
            (403, address, tick, {"Origin": "http://127.0.0.1:1"}),
            (403, address, tick, {"Origin": "http://elsewhere.invalid", "Host": "elsewhere.invalid"}),
            (400, address, '{"type": "Choose", "ant": 3}', {"Origin": own}),
            (400, address, '{"type": "Send", "tile": [-1, 0]}', {"Origin": own}),
            (400, address, "{", {"Origin": own}),
            (400, address, None, {"Origin": own, "Content-Length": "99999"}),
        ]
        for status, path, body, headers in refused:
            assert match.request("POST", path, body, **headers)[0] == status, (path, body, headers)
        assert [match.request("GET", path)[0] for path in ("/", address, match.root)] == [404, 404, 200]
        assert match.send("Look")["tick"] == 0
        assert "nothing was saved" in match.stop()
    assert list(tmp_path.iterdir()) == []


def test_the_browser_is_not_given_the_secret_on_its_command_line(tmp_path):
    Path("browser.py").write_text("import sys; print('opened', sys.argv[1])")
    with playing(tmp_path, env=os.environ | {"BROWSER": f"{sys.executable} browser.py %s"}) as match:
        door = Path(urlsplit(match.process.stdout.readline().removeprefix("opened ").strip()).path)
        assert match.root not in str(door) and match.url in door.read_text()
        assert door.parent.stat().st_mode & 0o077 == 0
        match.stop()
    assert not door.exists()


def test_a_level_match_is_a_draw_and_a_long_pause_costs_no_bot_its_match(tmp_path):
    with playing(tmp_path, "--max-ticks 3 --against queen --record record.json") as match:
        match.send("Tick")
        time.sleep(1.5)  # Long enough for the watchdog's thread to retire.
        match.send("Tick")
        assert match.send("Tick")["ended"]["note"] == "Saved as play-1.json."
        assert "a draw" in match.stop()
    judgement = saved().judgement
    assert (judgement.verdict.by, judgement.fuel, judgement.forfeits) == ("draw", None, [])
    run("verify play-1.json --record record.json")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_match_that_is_stopped_is_saved_and_can_be_resumed(tmp_path, number):
    with playing(tmp_path, "--against random --team blue") as match:
        match.send("Send", tile=[16, 8])
        *_, last = (match.send("Tick") for _ in range(12))
        resume = match.stop(number).partition("resume:  foray play ")[2]
    assert [(forfeit.team, forfeit.reason) for forfeit in saved().judgement.forfeits] == [("blue", "resigned")]
    with playing(tmp_path, resume) as match:
        assert match.send("Look")["worlds"][-1] == last["worlds"][-1]
        match.send("Tick")
        match.stop()
    resumed = saved("play-2.json")
    assert (resumed.ticks, resumed.moves[:-6], resumed.participants) == (13, saved().moves, saved().participants)


def test_a_match_that_cannot_be_saved_can_still_be_downloaded(tmp_path):
    with playing(tmp_path, "--max-ticks 1 --out out.json") as match:
        Path("out.json").write_text("somebody's notes")
        assert "exists already" in match.send("Tick")["ended"]["note"]
        Path("kept.json").write_bytes(match.request("GET", f"{match.root}replay.json")[1])
        match.process.send_signal(signal.SIGINT)
        assert match.process.wait() == 1
    assert (saved("kept.json").ticks, Path("out.json").read_text()) == (1, "somebody's notes")


def test_a_helper_that_fails_forfeits_as_in_any_match(tmp_path):
    with playing(tmp_path, f"--with {save(tmp_path, 'broken', 'unreachable')}") as match:
        assert match.send("Look")["ended"]
        assert "red at tick 0, trap" in match.stop()


def test_the_same_bots_go_on_as_they_did(fogged):
    fogged.replay.save("replay.json")
    run("play --from replay.json --tick 120 --hands-off --no-open")
    assert (saved().moves, saved().participants) == (fogged.replay.moves, fogged.replay.participants)
    assert saved().judgement.fuel is None


def test_another_bot_is_shown_every_world_and_moves_only_from_the_tick():
    match = foray.play("fuel-probe", "greedy-raider", seed=7, simulation=foray.Simulation(max_ticks=50))
    match.replay.save("replay.json")
    Path("still.py").write_text(COUNTING_BOT)
    printed = run("play --from replay.json --tick 30 --against still.py --hands-off --no-open --record record.json")
    assert "blue (greedy-raider, then still)" in printed
    assert saved().moves[: 30 * 6] == match.replay.moves[: 30 * 6]
    assert {blue for _, blue in list(saved().actions())[30:]} == {foray.Action()}
    assert {log.text for log in foray.load_record("record.json").logs.blue.ticks} == {"seen True\n"}


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--tick 3", 2, "need a replay"),
        ("--from replay.json", 1, "say where to take over: --tick 0 to 297"),
        ("--from replay.json --tick 298", 1, "choose one from 0 to 297"),
        ("--from replay.json --tick 3 --fog", 2, "--fog cannot go with --from"),
        ("--from replay.json --tick 3 --out replay.json", 1, "the same file as the input"),
        ("--from replay.json --tick 3 --against broken.wasm", 1, "blue's bot fails at tick 0, before the takeover"),
        ("--from replay.json --tick 3 --fuel-per-tick 10", 1, "red's bot fails at tick 0"),
        ("--from renamed.json --tick 3", 1, "'broken.wasm', which is not a shipped bot. Name its bot with --against"),
        ("--from forged.json --tick 3", 1, "forged.json: does not verify"),
        ("--out broken.wasm", 1, "exists already"),
        ("--against nobody", 1, "nobody"),
    ],
)
def test_it_refuses_before_play(match, tmp_path, options, status, message):
    match.replay.save("replay.json")
    save(tmp_path, "broken", "unreachable")
    text = Path("replay.json").read_text()
    Path("renamed.json").write_text(text.replace("greedy-raider", "broken.wasm"))
    Path("forged.json").write_text(text.replace('"ticks":298', '"ticks":297'))
    assert message in run(f"play --no-open {options}", status)
    assert not Path("play-1.json").exists()
