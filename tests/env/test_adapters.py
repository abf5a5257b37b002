import pickle
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import foray
from foray import ForayError, Rules, Simulation
from foray.bots import greedy_raider
from foray.env import Plane, PolicyController, TeamEnv, TeamVectorEnv, VectorEnv, compare, parallel_env

STOP = [4, 4, 4]
ALL_KEYS = ["observation", "features", "action_mask", "centred", "flat"]


def wanderer(seed):
    """A policy that picks among the allowed moves, and leans toward the enemy."""
    random = np.random.default_rng(seed)
    return lambda seen: (seen["action_mask"] * random.random(seen["action_mask"].shape) * [2, 2, 3, 2, 1]).argmax(-1)


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.parametrize("fog", [False, True])
def test_pettingzoos_own_tests(fog):
    parallel_api_test(parallel_env(fog=fog, max_ticks=60), num_cycles=100)
    parallel_seed_test(lambda: parallel_env(fog=fog, max_ticks=60))
    api_test(parallel_to_aec(parallel_env(fog=fog, max_ticks=30)), num_cycles=50)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("team", "fog"), [("red", False), ("blue", True)])
def test_gymnasiums_checker(team, fog):
    check_env(gymnasium.make("Foray-v0", opponent="random", team=team, fog=fog).unwrapped)


def test_an_episode_through_pettingzoo():
    env = pickle.loads(pickle.dumps(parallel_env(max_ticks=2)))
    first, _ = env.reset(seed=1)
    stop = dict.fromkeys(env.agents, 4)
    for bad in ({"red_0": 1}, stop | {"red_3": 1}, [4] * 6, *(stop | {"blue_2": move} for move in (5, -1, 1.0, True))):
        with pytest.raises(ForayError, match="blue_2"):
            env.step(bad)
    env.step(stop)
    last, _, terminated, truncated, infos = env.step(stop)
    assert env.observation_space("red_0").contains(last["red_0"])
    assert not np.array_equal(first["red_0"]["features"], last["red_0"]["features"])
    assert all(truncated.values()) and not any(terminated.values()) and not env.agents
    assert infos["blue_1"]["result"].ticks == 2
    with pytest.raises(ForayError, match="reset"):
        env.step(stop)


def test_rendering_follows_the_game():
    text, picture = (parallel_env(render_mode=mode, maze_seed=3) for mode in ("ansi", "rgb_array"))
    for direction, number in ((foray.Dir.N, 0), (foray.Dir.S, 1)):
        game, frames = foray.Game(seed=3), []
        text.reset()
        picture.reset()
        for _ in range(3):
            for env in (text, picture):
                env.step(dict.fromkeys(env.agents, number))
            game.step(*[foray.Action(direction, direction, direction)] * 2)
            assert text.render() == f"tick {game.tick}, red 0, blue 0\n{game}\n"
            frames.append(picture.render())
    assert (frames[0].shape, frames[0].dtype) == ((256, 512, 3), np.uint8)
    with pytest.raises(ForayError, match="render_mode"):
        parallel_env(render_mode="human")


@pytest.mark.parametrize(
    ("team", "opponent", "fog"),
    [("red", "fuel-probe", True), ("blue", "fuel-probe", False), ("blue", greedy_raider.tick, True)],
)
def test_a_policy_sees_the_same_in_a_match_as_in_the_environment(team, opponent, fog):
    rules = Rules(fog=fog, stalemate_ticks=250)
    env = TeamEnv(opponent, team=team, rules=rules, max_ticks=300, observe=ALL_KEYS)
    policy, in_env, in_match, total, over = wanderer(0), [env.reset(seed=9)[0]], [], 0, False
    while not over:
        seen, reward, terminated, truncated, info = env.step(policy(in_env[-1]))
        in_env.append(seen)
        total, over = total + reward, terminated or truncated

    policy = wanderer(0)
    bot = PolicyController(lambda seen: in_match.append(seen) or policy(seen), "policy", rules, 300, ALL_KEYS)
    sides = (bot, opponent) if team == "red" else (opponent, bot)
    match = foray.play(*sides, seed=9, rules=rules, simulation=Simulation(max_ticks=300))
    assert match.replay == env.replay()
    assert match.record.result == info["result"]
    score = match.record.result.score
    assert total == (score.red - score.blue) * (1 if team == "red" else -1) != 0
    for one, other in zip(in_env[:-1], in_match, strict=True):
        assert all(np.array_equal(one[key], other[key]) for key in one)


def test_the_vector_environment_restarts_its_opponents():
    env = gymnasium.make_vec("Foray-v0", 2, opponent="random", max_ticks=20, maze_seed=1, render_mode="ansi")
    counted = RecordEpisodeStatistics(env)
    seen, _ = counted.reset(seed=0)
    replays = []
    for _ in range(41):
        assert env.observation_space.contains(seen)
        seen, _, _, truncated, info = counted.step([STOP, STOP])
        if truncated.any():
            assert info["episode"]["l"].tolist() == [20, 20]
            replays += [env.replay(0), env.replay(1)]
    assert len(replays) == 4 and all(replay == replays[0] for replay in replays)
    assert len(env.render()) == 2
    with pytest.raises(ForayError, match=r"shape \(2, 3\)"):
        env.step(np.zeros((2, 6), int))


@pytest.mark.parametrize(
    ("opponent", "reason"), [("greedy-raider", "fuel"), (lambda world: "nonsense", "invalid_action")]
)
def test_an_opponent_that_fails_forfeits(opponent, reason):
    env = TeamVectorEnv(1, opponent, limits=foray.Limits(fuel_per_tick=1000), reward="result")
    env.reset()
    with pytest.warns(UserWarning, match=f"forfeits by {reason}"):
        _, rewards, terminated, truncated, _ = env.step([STOP])
    assert (rewards[0], terminated[0], truncated[0]) == (1, True, False)
    assert env.result(0).ended == "forfeit"
    assert foray.verify(env.replay(0)).ok


def test_a_policy_in_a_comparison():
    idle = PolicyController(lambda seen: STOP, "idle")
    comparison = compare(idle, "greedy-raider", games=4, simulation=Simulation(max_ticks=200))
    assert (comparison.new.name, comparison.new.total.losses, comparison.old.blue.wins) == ("idle", 4, 2)
    assert comparison.elo().estimate < 0
    assert [replay.judgement.fuel for replay in comparison.worst_losses()] == [None] * 3
    with pytest.raises(ForayError, match="from 0 to 4"):
        foray.play(replace(idle, policy=lambda seen: [9, 0, 0]), "random")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"team": ["red"]}, "team must be"),
        ({"opponent": []}, "list of opponents is empty"),
        ({"opponent": ["random", None]}, "None is not a bot"),
        ({"limits": 1000}, "limits must be a foray.Limits"),
        ({"threads": 2}, "no setting 'threads'"),
        ({"render_mode": ["ansi"]}, "render_mode must be"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ForayError, match=message):
        TeamEnv(**options)


def test_make_vec_takes_a_limit_on_steps():
    env = gymnasium.make_vec("Foray-v0", 2, opponent="random", max_episode_steps=3)
    env.reset(seed=0)
    assert [env.step([STOP, STOP])[3].all() for _ in range(3)] == [False, False, True]
    with pytest.raises(ForayError, match="max_episode_steps must be from 1"):
        gymnasium.make_vec("Foray-v0", 2, max_episode_steps=0)


@pytest.mark.parametrize("make", [TeamEnv, lambda: TeamVectorEnv(3)])
def test_a_mask_can_be_handed_to_sample(make):
    env = make()
    env.action_space.seed(0)
    env.reset(seed=2)
    mask = env.step(np.full(env.action_space.shape, 4))[0]["action_mask"]
    assert not mask.all() and np.array_equal(env.action_masks().reshape(mask.shape), mask)
    for given in (mask, env.action_masks()):
        samples = np.array([env.action_space.sample(given) for _ in range(100)])
        assert samples[0] in env.action_space
        assert np.array_equal(np.eye(5, dtype=bool)[samples].any(axis=0), mask)
    with pytest.raises(ForayError, match="mask must have the shape"):
        env.action_space.sample(mask[..., :4])


@pytest.mark.parametrize("observe", ["flat", ALL_KEYS])
def test_same_step_autoreset_is_gymnasiums(observe):
    options = {"opponent": "fuel-probe", "team": "blue", "max_ticks": 4, "observe": observe}
    ours = TeamVectorEnv(2, autoreset_mode="same_step", **options)
    theirs = SyncVectorEnv([lambda: TeamEnv(**options)] * 2, autoreset_mode=AutoresetMode.SAME_STEP)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    for step in range(1, 10):
        actions = np.full((2, 3), step % 5)
        *arrays, info = ours.step(actions)
        *expected, expected_info = theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        assert arrays[0] in ours.observation_space
        assert info.keys() == expected_info.keys() and bool(info) == (step % 4 == 0)
        if info:
            np.testing.assert_equal(list(info["final_obs"]), list(expected_info["final_obs"]))
            np.testing.assert_equal(info["final_info"], expected_info["final_info"])
            assert ours.replay(1).ticks == ours.result(1).ticks == 4


def test_the_state_hides_nothing_under_fog():
    foggy, clear = parallel_env(fog=True, observe=ALL_KEYS), VectorEnv(1, observe=["flat", "centred"])
    foggy.reset(seed=3)
    clear.reset(seed=3)
    for _ in range(5):
        actions = foggy.ask("greedy-raider")
        seen, *_ = foggy.step(actions)
        red, blue = clear.step([list(actions.values())])[0]["flat"][0]
    assert not seen["red_0"]["observation"][Plane.ENEMIES].any()
    assert np.array_equal(foggy.state(), np.concatenate([red, blue[-48:]])) and foggy.state() in foggy.state_space
    assert all(seen[agent] in foggy.observation_space(agent) for agent in seen)
    assert [seen[f"blue_{ant}"]["flat"][-16] for ant in range(3)] == [0, 0.5, 1]
