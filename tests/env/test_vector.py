import gc
import threading
from dataclasses import replace

import numpy as np
import pytest

import foray
from foray import Dir, ForayError, Map, MazeParameters, Rules, Simulation, Team
from foray.env import MOVES, Feature, Plane, VectorEnv, parallel_env
from foray.formats.setup import new_setup

SMALL = Map("small", MazeParameters(10, 5, 2, 1, 1, 1))
LIVELY = Rules(jelly_immunity_ticks=6, jelly_respawn_ticks=20, large_seed_drift_ticks=9, light_load=1)


def random_actions(steps, games, seed=0):
    return np.random.default_rng(seed).choice(5, size=(steps, games, 6), p=[0.2, 0.2, 0.3, 0.25, 0.05])


def action(numbers, team):
    mirror = {Dir.E: Dir.W, Dir.W: Dir.E} if team is Team.BLUE else {}
    return foray.Action(*(mirror.get(MOVES[number], MOVES[number]) for number in numbers))


def expected(world, max_ticks):
    """A team's planes, features and masks, worked out afresh from the world that a bot would get."""
    board, red = world.board, world.team is Team.RED
    planes = np.zeros((len(Plane), board.height, board.width), np.uint8)
    planes[Plane.HOME, :, slice(board.border_x) if red else slice(board.border_x, None)] = 1
    counted = {
        Plane.WALLS: board.walls,
        Plane.SEEDS: world.seeds,
        Plane.LARGE_SEEDS: [seed.tile for seed in world.large_seeds],
        Plane.JELLY: [node.tile for node in world.jelly],
        Plane.ALLIES: [ant.tile for ant in world.my_agents],
        Plane.ENEMIES: [ant.tile for ant in world.enemies],
    }
    for plane, tiles in counted.items():
        for x, y in tiles:
            planes[plane, y, x] += 1
    planes[Plane.SEEDS] -= planes[Plane.LARGE_SEEDS]
    for enemy in world.enemies:
        for plane, value in ((Plane.ENEMY_LOAD, enemy.load), (Plane.ENEMY_IMMUNITY, enemy.immune_ticks)):
            planes[plane, enemy.y, enemy.x] = max(value, planes[plane, enemy.y, enemy.x])
    planes = planes if red else planes[..., ::-1]
    floor = np.pad(planes[Plane.WALLS] == 0, 1)
    features, masks = [], []
    for ant in world.my_agents:
        x, readings = ant.x if red else board.width - 1 - ant.x, {one.id: one.distances[ant.id] for one in world.unseen}
        left = world.seeds_remaining.blue_half if red else world.seeds_remaining.red_half
        features.append(
            [
                *(ant.id, x, ant.y, ant.role == "raider"),
                *(ant.load, ant.carrying_large, ant.immune_ticks, ant.can_move_this_tick),
                *(world.score.of(world.team), world.score.of(world.team.other), left, max_ticks - world.tick),
                *(readings.get(enemy, -1) for enemy in range(3)),
                len(world.enemies),
            ]
        )
        masks.append([ant.can_move_this_tick and floor[ant.y + 1 + d.dy, x + 1 + d.dx] for d in MOVES[:4]] + [True])
    return planes, features, masks


@pytest.mark.parametrize(("map", "fog"), [(SMALL, False), (Map("wide", MazeParameters(16, 6, 3, 1, 1, 1)), True)])
def test_it_shows_what_the_worlds_show_and_nothing_else(map, fog):
    count, ticks, rules = 3, 200, replace(LIVELY, fog=fog)
    env = VectorEnv(count, seed=5, map=map, rules=LIVELY, fog=fog, max_ticks=ticks)
    env.reset()
    kinds, planes_used = set(), np.zeros(len(Plane), bool)
    games = [foray.Game(map, 5 + index, rules, Simulation(max_ticks=ticks)) for index in range(count)]
    for actions in random_actions(700, count):
        seen, rewards, terminated, truncated, _ = env.step(actions)
        planes, features, masks = seen.values()
        for index, game in enumerate(games):
            gain = 0
            if game.result:
                game = games[index] = foray.Game(map, env.maze_seed(index), rules, Simulation(max_ticks=ticks))
            else:
                events = game.step(action(actions[index, :3], Team.RED), action(actions[index, 3:], Team.BLUE))
                gain = sum(e.amount * (1 if e.team is Team.RED else -1) for e in events if e.kind == "bank")
                kinds |= {event.kind for event in events}
            ended = game.result and game.result.ended
            assert (terminated[index], truncated[index]) == (ended == "swept", ended == "time_limit")
            assert rewards[index].tolist() == [gain] * 3 + [-gain] * 3
            for side, team in enumerate(Team):
                shown = planes[index, side], features[index, 3 * side :][:3], masks[index, 3 * side :][:3]
                assert all(map_equal(shown, expected(game.world(team), ticks)))
        planes_used |= planes.any(axis=(0, 1, 3, 4))
    assert kinds >= {"bank", "tag", "jelly"}
    assert planes_used.all()


def map_equal(ones, others):
    return (np.array_equal(one, other) for one, other in zip(ones, others, strict=True))


def test_the_vector_the_single_one_and_a_match_agree():
    moves = random_actions(400, 4, seed=1)
    vector, single = VectorEnv(4, seed=20, max_ticks=400), parallel_env(max_ticks=400)
    vector.reset()
    single.reset(seed=22)
    for actions in moves:
        many, rewards, *_ = vector.step(actions)
        one, reward, *_ = single.step(dict(zip(single.agents, actions[2], strict=True)))
        assert list(reward.values()) == rewards[2].tolist()
        for ant, seen in enumerate(one.values()):
            assert np.array_equal(seen["observation"], many["observation"][2, ant // 3])
            assert np.array_equal(seen["features"], many["features"][2, ant])
            assert np.array_equal(seen["action_mask"], many["action_mask"][2, ant])

    def red(world):
        return action(moves[world.tick, 2, :3], Team.RED)

    def blue(world):
        return action(moves[world.tick, 2, 3:], Team.BLUE)

    match = foray.play(red, blue, seed=22, simulation=Simulation(max_ticks=400))
    assert match.replay == vector.replay(2) == single.replay()
    assert match.record.result == vector.result(2)


def test_both_sides_see_the_same_while_they_play_the_same():
    env = VectorEnv(8, seed=1, map=SMALL, max_ticks=80)
    env.reset()
    for actions in random_actions(300, 8):
        seen, *_ = env.step(np.tile(actions[:, :3], 2))
        assert np.array_equal(seen["observation"][:, 0], seen["observation"][:, 1])
        assert np.array_equal(seen["features"][:, :3], seen["features"][:, 3:])


@pytest.mark.parametrize("threads", [2, 3, 200])
def test_threads_change_nothing(threads):
    one, many = (VectorEnv(100, seed=2**64 - 9, threads=count, max_ticks=7) for count in (1, threads))
    one.reset()
    many.reset()
    for actions in random_actions(20, 100):
        first, second = one.step(actions), many.step(actions)
        assert all(map_equal((*first[0].values(), *first[1:4]), (*second[0].values(), *second[1:4])))
    assert one.replay(99) == many.replay(99)


def test_dropping_an_environment_ends_its_threads():
    before = set(threading.enumerate())
    env = VectorEnv(4, threads=3)
    env.reset()
    started = set(threading.enumerate()) - before
    assert len(started) == 2
    del env
    gc.collect()
    for thread in started:
        thread.join(10)
        assert not thread.is_alive()


def test_the_result_alone_as_reward_and_replays_that_verify(tmp_path):
    env = VectorEnv(16, seed=3, map=SMALL, max_ticks=150, reward="result", fog=True)
    env.reset()
    outcomes = set()
    for actions in random_actions(320, 16):
        _, rewards, terminated, truncated, _ = env.step(actions)
        assert not rewards[~(terminated | truncated)].any()
        for index in np.flatnonzero(terminated | truncated):
            result = env.result(index)
            assert rewards[index, 0] == -rewards[index, 5] == {"red": 1, "blue": -1, None: 0}[result.winner]
            assert foray.verify(env.replay(index)).result == result
            outcomes |= {result.winner, result.ended}
    assert outcomes == {"red", "blue", None, "swept", "time_limit"}
    assert env.result(0) is None
    env.replay(0, "a", "b").save(tmp_path / "unfinished.json")
    saved = foray.load_replay(tmp_path / "unfinished.json")
    assert foray.verify(saved).ok and saved.setup.rules.fog


def test_a_large_reward_is_exact():
    env = VectorEnv(1, map=Map("one", MazeParameters(8, 4, 0, 1, 0, 0)), rules=Rules(large_seed_value=999_999))
    env.reset(seed=0)
    rewards = {env.step(actions)[1][0, 0].item() for actions in random_actions(20_000, 1)}
    assert rewards == {0, 999_999, -999_999}


def walls(env, **seeding):
    return env.reset(**seeding)[0]["observation"][:, 0, Plane.WALLS].tobytes()


def test_seeding():
    env = VectorEnv(2, seed=7)
    first, second = walls(env), walls(env)
    assert first != second
    assert (walls(env, seed=np.int64(7)), walls(env)) == (first, second)
    assert walls(VectorEnv(2)) != walls(VectorEnv(2))
    fixed = VectorEnv(1, maze_seed=7)
    assert walls(fixed) == walls(fixed, seed=1) == first[: len(first) // 2]


def test_a_drawn_map_starts_afresh_each_time():
    env = VectorEnv(2, map=Map("drawn", SMALL.layout(4)), copy=True)
    opening, _ = env.reset()
    for actions in random_actions(100, 2):
        env.step(actions)
    assert all(map_equal(opening.values(), env.reset()[0].values()))


def test_it_passes_over_just_the_mazes_that_a_match_refuses():
    dense = Map("dense", MazeParameters(12, 6, wall_density_tenths=8))
    env = VectorEnv(60, seed=0, map=dense)
    env.reset()
    passed_over = [index for index in range(60) if env.maze_seed(index) != index]
    assert passed_over
    for index in range(60):
        new_setup(dense, env.maze_seed(index))
    for seed in passed_over:
        with pytest.raises(ForayError, match="cannot be reached"):
            new_setup(dense, seed)


def test_a_caller_cannot_write_to_the_arrays():
    env = VectorEnv(2)
    env.reset()
    seen, *_ = env.step(np.zeros((2, 6), np.uint8))
    for array in seen.values():
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
    features = seen["features"]
    seen.clear()
    assert len(env.step(np.zeros((2, 6), int))[0]) == 3
    del env
    gc.collect()
    assert features[0, 4, Feature.ID] == 1


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (np.zeros((2, 5), int), r"shape \(2, 6\), not \(2, 5\)"),
        (np.zeros(6, int), r"not \(6,\)"),
        ([[0] * 6, [0]], "rows differ"),
        (np.zeros((2, 6)), "integers, not float64"),
        (np.zeros((2, 6), bool), "integers, not bool"),
        (None, "integers"),
        ([[0] * 6, [0, 0, 5, 0, 0, 0]], r"from 0 to 4, but actions\[1, 2\] is 5"),
        (np.full((2, 6), -1, np.int8), "is -1"),
        (np.full((2, 6), 256), "is 256"),
    ],
)
def test_bad_actions_leave_the_games_as_they_were(actions, message):
    env = VectorEnv(2, seed=0)
    env.reset()
    env.step(np.ones((6, 2), ">i2").T)
    before = env.replay(1)
    with pytest.raises(ForayError, match=message):
        env.step(actions)
    assert env.replay(1) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_envs": 0}, "num_envs must be from 1"),
        ({"num_envs": 10**9}, "num_envs must be from 1"),
        ({"threads": 1.5}, "threads must be a whole number"),
        ({"seed": -1}, "seed must be"),
        ({"max_ticks": 0}, "max_ticks must be from 1"),
        ({"reward": "wins"}, "reward must be"),
        ({"max_tick": 5}, "no setting 'max_tick'"),
        ({"map": 7}, "map must be"),
        ({"maze_seed": 1.5}, "seed must be"),
        ({"fog": "no"}, "fog must be True or False"),
        ({"copy": None}, "copy must be True or False"),
        ({"rules": {"fog": True}}, "rules must be a foray.Rules"),
        ({"rules": Rules(light_load=2.5)}, "light_load must be of the type int"),
        ({"observe": []}, "observe must be one of"),
        ({"observe": ["flat", "centered"]}, "'centred'"),
        ({"autoreset_mode": "disabled"}, "autoreset_mode must be"),
        ({"map": "nowhere.toml"}, "nowhere.toml"),
        ({"map": Map("solid", MazeParameters(wall_density_tenths=10))}, "cannot be reached"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ForayError, match=message):
        VectorEnv(**{"num_envs": 1} | options)


def test_calls_out_of_turn():
    stop = np.full((2, 6), 4)
    with VectorEnv(2, threads=2) as env:
        for call in (lambda: env.step(stop), lambda: env.replay(0)):
            with pytest.raises(ForayError, match=r"call reset\(\)"):
                call()
        env.reset()
        with pytest.raises(ForayError, match="no replay yet"):
            env.replay(0)
        with pytest.raises(ForayError, match="index must be from 0 to 1"):
            env.replay(2)
    for call in (lambda: env.step(stop), env.reset):
        with pytest.raises(ForayError, match="closed"):
            call()
