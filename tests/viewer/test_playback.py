"""playback.wasm, as any host sees it."""

import json
import random
from codecs import BOM_UTF8

import msgspec
import pytest
import wasmtime

from foray.errors import ForayError
from foray.formats.replay_reader import parse_replay
from foray.game.state import start
from foray.game.tick import play_tick
from foray.match.replaying import events, world_lines
from foray.viewer.bundle import playback_path
from foray.viewer.compiled.frames import frame_of
from tests.damage import damaged
from tests.recorded import replay_json, vector
from tools import viewer_types


@pytest.fixture(scope="module")
def compiled_module():
    engine = wasmtime.Engine()
    return engine, wasmtime.Module.from_file(engine, playback_path())


class Host:
    def __init__(self, engine, module):
        self.store = wasmtime.Store(engine)
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)

    def load(self, replay):
        text = replay if isinstance(replay, bytes) else json.dumps(replay).encode()
        address = self.exports["alloc"](self.store, len(text))
        if text:
            self.exports["memory"].write(self.store, text, address)
        return self.exports["replay_load"](self.store, address, len(text))

    def ask(self, name, *arguments):
        region = self.exports[f"replay_{name}"](self.store, *arguments)
        if not region:
            return None
        address, size = divmod(region, 1 << 32)
        return json.loads(self.exports["memory"].read(self.store, address, address + size))


@pytest.fixture
def host(compiled_module):
    return Host(*compiled_module)


def test_replay_step_gives_each_frame_in_turn_and_then_0(host):
    replay, drawn = replay_json(), vector("matches/00-greedy-raider-vs-random.json")["map"]
    assert host.ask("step") is None
    assert host.load(BOM_UTF8 + json.dumps(replay, indent=2).replace("\n", "\r\n").encode()) == 1
    board = host.ask("board")
    for key in ("id", "width", "height", "border_x", "walls", "red_nest", "blue_nest"):
        assert board[key] == drawn[key]
    assert board["jelly_nodes"] == sorted(drawn["red_jelly"] + drawn["blue_jelly"])

    frames = list(iter(lambda: host.ask("step"), None))
    assert [frame["tick"] for frame in frames] == list(range(1, replay["result"]["ticks"] + 1))
    assert [frame["result"] for frame in frames] == [None] * (len(frames) - 1) + [replay["result"]]
    assert frames[0]["seeds"] == sorted(drawn["red_seeds"] + drawn["blue_seeds"])
    assert frames[0]["agents"][0].keys() >= {"id", "team", "x", "y", "role", "carrying", "immune_ticks"}
    assert host.ask("step") is None


def test_replay_reset_goes_back_to_tick_0_from_anywhere(host):
    host.ask("reset")
    assert host.ask("step") is None
    host.load(replay_json())
    opening = [host.ask("step") for _ in range(3)]
    for tick in (0, 1, 200, 1 << 30):
        host.ask("seek", tick)
        host.ask("reset")
        assert [host.ask("step") for _ in range(3)] == opening
    host.load(replay_json())
    assert host.ask("step") == opening[0]


def test_replay_step_goes_on_from_a_seek_and_ends_a_forfeited_match_with_its_result(host):
    replay = replay_json()
    result = {"winner": "blue", "score": {"red": 0, "blue": 0}, "ended": "forfeit", "ticks": 5}
    assert host.load(replay | {"ticks": replay["ticks"][:5], "result": result}) == 1
    host.ask("seek", 3)
    before, last, after = (host.ask("step") for _ in range(3))
    assert (before["tick"], before["result"], after) == (4, None, None)
    assert last["result"].items() >= result.items()


def test_the_declarations_of_the_page_are_those_of_the_python_types():
    assert viewer_types.PATH.read_text("utf-8") == viewer_types.declarations(), "run python -m tools.viewer_types"


@pytest.mark.parametrize("name", ["matches/33-48x20-brawl-mixed.json", "symmetric/34-8x4-race-hoard.json"])
def test_any_seek_gives_the_position_of_playing_straight_through(host, name):
    replay = parse_replay(json.dumps(replay_json(name)).encode())
    state = start(replay.setup.layout, replay.setup.rules, replay.setup.simulation)
    frames = [frame_of(state)]
    for actions in replay.actions():
        play_tick(state, *actions)
        frames.append(frame_of(state))

    def position(frame):
        return frame | {"events": None, "agents": [ant | {"facing": None, "order": None} for ant in frame["agents"]]}

    host.load(replay_json(name))
    for tick in random.Random(1).sample(range(len(frames)), len(frames)):
        assert position(host.ask("seek", tick)) == position(json.loads(msgspec.json.encode(frames[tick])))
    assert (host.ask("seek", -5)["tick"], host.ask("seek", 1 << 30)["tick"]) == (0, replay.ticks)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (b"", "it is not JSON"),
        (b'{"version": 1, "map": "cut sh', "it is not JSON"),
        (b"[]", "no `version`"),
        (b'{"version": 1}', "no `map`"),
        (b'{"version": 2}', "version 2"),
        ({"version": 3}, "version 3"),
        ({"participants": 5}, "wrong type"),
        ({"board": {"width": 1 << 40}}, "width"),
        ({"ticks": [{"red": {}}]}, "ticks[0]"),
    ],
)
def test_what_cannot_be_played_is_refused_with_a_reason(host, change, reason):
    assert host.load(replay_json()) == 1
    assert host.load(change if isinstance(change, bytes) else replay_json() | change) == 0
    assert reason in host.ask("error")
    assert host.ask("board") is None


@pytest.mark.parametrize("name", ["34-8x4-race-hoard", "25-hand-tiny-mixed-jelly"])
def test_it_shows_the_same_damaged_replays_as_the_commands_read(host, name):
    replay = replay_json(f"matches/{name}.json")
    for text in damaged(json.dumps(replay | {"ticks": replay["ticks"][:2]}).encode()):
        host.load(text)
        try:
            parse_replay(text)
        except ForayError:
            assert host.ask("board") is None, text
        else:
            assert host.ask("board") is not None, text


def test_a_drifting_replay_gives_0_and_can_still_be_shown(host):
    replay = replay_json()
    assert host.load(replay | {"ticks": replay["ticks"][:100]}) == 0
    assert "the moves stop at tick 100" in host.ask("error")
    assert host.ask("seek", 500)["tick"] == 100


def test_only_movement_is_interpolated_and_a_tagged_ant_does_not_slide_home(host, match):
    host.load(b"".join(match.replay.json_parts()))

    def fixtures(scene):
        return [stamp for stamp in scene["stamps"] if stamp[0] in ("seed", "large-seed", "jelly", "jelly-spent")]

    moved = 0
    for tick in range(match.replay.ticks):
        early, late = host.ask("scene", tick, 0), host.ask("scene", tick, 15)
        assert (early["frame"], fixtures(early)) == (late["frame"], fixtures(late))
        for (x, y), (later_x, later_y) in zip(early["places"], late["places"], strict=True):
            moved += (x, y) != (later_x, later_y)
            assert max(abs(later_x - x), abs(later_y - y)) < 24
    assert moved > 1000
    nest = host.ask("board")["blue_nest"]
    assert [[ant["x"], ant["y"]] for ant in host.ask("seek", 28)["agents"][3:]] == [nest] * 3


@pytest.mark.parametrize("team", ["red", "blue"])
def test_on_every_tick_a_teams_view_holds_nothing_that_its_world_does_not(host, fogged, team):
    host.load(b"".join(fogged.replay.json_parts()))
    lines = b"".join(world_lines(fogged.replay)).splitlines()
    worlds = [world for world in map(json.loads, lines) if world["team"] == team]
    other, first_enemy = ("blue", 3) if team == "red" else ("red", 0)
    seen = [{ant["id"]: ant for ant in world["enemies"]} for world in worlds]
    happened = {(event.tick, event.kind, event.team, event.ant) for event in events(fogged.replay)}
    shown_events = set()
    for tick, world in enumerate(worlds):
        scene = host.ask("team_scene", tick, 0, team == "blue")
        frame, stamps = scene["frame"], [name for name, _, _ in scene["stamps"]]
        mine, theirs = ([ant for ant in frame["agents"] if ant["team"] == side] for side in (team, other))
        assert all(ant.items() >= known.items() for ant, known in zip(mine, world["my_agents"], strict=True))
        for ant, known in zip(theirs, world["enemies"], strict=True):
            assert ant == known | {"team": other, "can_move_this_tick": None, "order": None, "facing": ant["facing"]}
            if tick == 0 or ant["id"] not in seen[tick - 1]:
                assert ant["facing"] == {"red": "E", "blue": "W"}[other]
        assert sorted(frame["seeds"] + frame["large_seeds"]) == world["seeds"]
        assert (frame["score"], frame["kills"], frame["result"]) == (world["score"], None, None)
        for unseen in world["fog"]:
            index = first_enemy + unseen["id"]
            assert (scene["places"][index], scene["sight"]["readings"][index]) == (None, unseen["distances"])
        assert sum(name.startswith((f"soldier-{other}", f"raider-{other}")) for name in stamps) == len(theirs)
        assert f"nest-{other}" not in stamps
        for event in frame["events"]:
            assert event["team"] == team or event["ant"] in seen[event["tick"] - 1]
            shown_events.add((event["tick"], event["kind"], event["team"], event["ant"]))
    assert {event for event in happened if event[2] == team and event[0] < len(worlds)} <= shown_events <= happened

    listed = [event for event in host.ask("team_events", team == "blue") if event["tick"] < len(worlds)]
    for event in listed:
        assert event["team"] == team or event["ant"] in seen[event["tick"] - (event["kind"] == "tag")]
    assert any(event["team"] == other for event in listed)
