import json
from collections import Counter
from dataclasses import replace
from statistics import median

import jsonschema
import pytest

import foray
from foray.artifacts.bots import SHIPPED_BOTS
from foray.bots import border_soldier, fuel_probe
from foray.formats.schemas import schema_text
from foray.game.fog import readings, steps_apart
from foray.game.observer import Observer
from foray.game.picture import read_picture
from foray.game.tick import play_tick
from foray.game.world import world_of
from foray.match.replaying import world_lines
from foray.sdk import Action, Dir, Maze, Model, Rules, Team, Tracker
from foray.typed.json import encode

FOG = Rules(fog=True)
SHORT = foray.Simulation(max_ticks=300)


def corridor(distance):
    """Red's ants at the west end, and Blue's ant 0 that far from them."""
    row = list("R" + "." * 58 + "B")
    row[distance] = "x"
    return read_picture("".join(row)).position(FOG, {}, {})


def lines(replay):
    return b"".join(world_lines(replay)).splitlines()


def without_fog(replay):
    return replace(replay, setup=replace(replay.setup, rules=Rules()))


@pytest.mark.parametrize(("distance", "seen"), [(1, [0]), (5, [0]), (6, []), (30, [])])
def test_sight_reaches_five_tiles(distance, seen):
    world = world_of(Observer(corridor(distance)), Team.RED)
    assert [enemy.id for enemy in world.enemies] == seen
    assert sorted(seen + [enemy.id for enemy in world.unseen]) == [0, 1, 2]


def test_noise_is_even_and_independent():
    state, errors = corridor(20), []
    for state.tick in range(6760):
        errors.append([reading - 20 for reading in readings(state, state.blue.ants[0], 7)])
    for one, other in ((0, 1), (1, 2), (0, 2)):
        pairs = Counter((error[one], error[other]) for error in errors)
        assert set(pairs) == {(a, b) for a in range(-6, 7) for b in range(-6, 7)}
        assert 15 < min(pairs.values()) <= max(pairs.values()) < 70


@pytest.mark.parametrize("seed", [0, 0xC0FFEE, -1])
def test_knowing_the_seed_leaves_thirteen_distances(seed):
    states = [corridor(distance) for distance in range(6, 59)]
    alike = Counter(readings(state, state.blue.ants[0], seed)[0] for state in states)
    assert set(list(alike.values())[1:-1]) == {13}


def test_a_world_holds_nothing_of_a_hidden_enemy_but_its_readings():
    worlds = {}
    for distance in range(6, 59):
        state = corridor(distance)
        state.blue.ants[0].immune_ticks = distance
        text = encode(world_of(Observer(state), Team.RED))
        assert worlds.setdefault(readings(state, state.blue.ants[0], 0), text) == text
    assert len(worlds) < 15


def test_a_match_shows_only_what_is_near(engine):
    shown = []

    def red(world):
        shown.append(encode(world))
        return fuel_probe.tick(world)

    match = foray.play(red, border_soldier.tick, rules=FOG, simulation=SHORT, seed=2**64 - 5)
    assert match.record.fog
    assert shown == lines(match.replay)[::2]
    sightings = 0
    for fogged, clear in zip(lines(match.replay), lines(without_fog(match.replay)), strict=True):
        assert b"fog" not in clear
        fogged, clear = json.loads(fogged), json.loads(clear)
        assert list(fogged) == [*clear, "fog"]
        distances = [
            [steps_apart((enemy["x"], enemy["y"]), (ant["x"], ant["y"])) for ant in clear["my_agents"]]
            for enemy in clear["enemies"]
        ]
        near = [enemy for enemy in clear["enemies"] if min(distances[enemy["id"]]) <= 5]
        assert fogged == {**clear, "enemies": near, "fog": fogged["fog"]}
        assert len(near) + len(fogged["fog"]) == 3
        for unseen in fogged["fog"]:
            assert all(abs(a - b) <= 6 for a, b in zip(unseen["distances"], distances[unseen["id"]], strict=True))
        sightings += len(near)
    assert sightings
    jsonschema.validate(json.loads(shown[0]), json.loads(schema_text("world")))


@pytest.mark.parametrize("name", SHIPPED_BOTS)
def test_a_shipped_bot_copes(name):
    assert not foray.play(name, "border-soldier", rules=FOG, simulation=SHORT).record.forfeits


def test_the_seed_decides_the_noise():
    first, again, other = [foray.Game(seed=seed, rules=FOG).world("red").fog for seed in (1, 1, 2)]
    assert first == again != other


def test_a_replay_names_fog_only_when_it_is_on(tmp_path):
    replay = foray.play("fuel-probe", "random", rules=FOG, simulation=SHORT).replay
    replay.save(tmp_path / "fog.json")
    loaded = foray.load_replay(tmp_path / "fog.json")
    assert loaded.setup.rules == FOG
    assert foray.verify(loaded).ok
    assert b"fog" not in b"".join(without_fog(replay).json_parts())


@pytest.mark.parametrize("team", Team)
def test_the_sdk_guesses_where_the_unseen_are(team):
    game, tracker = foray.Game(rules=FOG, simulation=SHORT), Tracker()
    while game.result is None:
        world, truth = game.world(team), game.world(team.other).my_agents
        for model in (tracker.update(world), Model.of(world)):
            guessed = model.agents(team.other)
            assert model.world(team).my_agents == world.my_agents
            assert all(guessed[enemy.id].tile == enemy.tile for enemy in world.enemies)
            for unseen in world.unseen if game.tick % 10 == 0 else []:
                assert {guessed[unseen.id].tile, truth[unseen.id].tile} <= {*Maze.of(world).whereabouts(world, unseen)}
        game.step(fuel_probe.tick(game.world("red")), border_soldier.tick(game.world("blue")))


@pytest.mark.parametrize(("seed", "first_tick"), [(1, 0), (2, 0), (3, 45)])
def test_a_tracker_narrows_the_unseen_down_and_never_loses_them(seed, first_tick):
    rules = replace(FOG, large_seed_drift_ticks=7, jelly_respawn_ticks=30)
    game, trackers = foray.Game(seed=seed, rules=rules, simulation=SHORT), {team: Tracker(rules) for team in Team}
    tracked, read = [], []
    while game.result is None:
        worlds = {team: game.world(team) for team in Team}
        for team, tracker in trackers.items() if game.tick >= first_tick and game.tick != 99 else []:
            tracker.update(worlds[team])
            assert all(ant.tile in tracker.whereabouts(ant.id) for ant in worlds[team.other].my_agents)
            for unseen in worlds[team].unseen if game.tick % 10 == 0 else []:
                tracked.append(len(tracker.whereabouts(unseen.id)))
                read.append(len(Maze.of(worlds[team]).whereabouts(worlds[team], unseen)))
        game.step(fuel_probe.tick(worlds[Team.RED]), border_soldier.tick(worlds[Team.BLUE]))
    assert sum(game.result.kills.of(team) for team in Team) > 0
    assert 3 * median(tracked) < median(read)


def test_a_vanished_seed_gives_a_raider_away():
    state = read_picture("a" + "." * 18 + "ox" + "." * 38 + "B").position(FOG, {}, {})
    state.tick, tracker = 5, Tracker()
    observer = Observer(state)
    tracker.update(world_of(observer, Team.RED))
    play_tick(state, Action(), Action(Dir.W))
    model = tracker.update(world_of(observer, Team.RED))
    assert tracker.whereabouts(0) == [(19, 0)] and model.ants(Team.BLUE)[0].load == 1
