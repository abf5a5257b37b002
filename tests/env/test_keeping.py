"""What a caller keeps: arrays that must not change, and copies that must go on alike."""

import copy
import pickle
import threading
from functools import partial

import numpy as np
import pytest

from foray import Limits, Map, MazeParameters
from foray.artifacts.bots import reference_path
from foray.env import Feature, TeamEnv, TeamVectorEnv, VectorEnv, parallel_env
from foray.env.matches import LEAST_SLOTS_TO_COPY_IN_SHARDS

SMALL = Map("small", MazeParameters(10, 5, 2, 1, 1, 1))
KEYS = ["observation", "features", "action_mask", "centred", "flat"]
WAYS_TO_KEEP = {
    "all": lambda step, seen, *outcome: [*seen.values(), *outcome],
    "a view": lambda step, seen, *outcome: [seen["observation"][1].T, seen["action_mask"][..., 0]],
    "a buffer": lambda step, seen, *outcome: [memoryview(seen["features"])],
    "now and then": lambda step, seen, *outcome: [seen[KEYS[step % 5]]] if step % 7 < 3 else [],
}
WAYS_TO_COPY = [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


@pytest.mark.parametrize("way", WAYS_TO_KEEP)
@pytest.mark.parametrize(("kind", "ants"), [(VectorEnv, 6), (TeamVectorEnv, 3)])
def test_arrays_that_are_held_never_change(kind, ants, way):
    options = {"seed": 1, "map": SMALL, "max_ticks": 25, "observe": KEYS, "threads": 2}
    lending, copying = kind(3, copy=False, **options), kind(3, copy=True, **options)
    kept, expected = [], []
    lending.reset()
    copying.reset()
    for step, actions in enumerate(np.random.default_rng(0).integers(4, size=(90, 3, ants))):
        lent, copied = lending.step(actions)[:4], copying.step(actions)[:4]
        np.testing.assert_equal(lent, copied)
        kept += WAYS_TO_KEEP[way](step, *lent)
        expected += WAYS_TO_KEEP[way](step, *copied)
    lending.reset()
    del lending
    assert all(np.array_equal(one, other) for one, other in zip(kept, expected, strict=True))


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
@pytest.mark.parametrize(
    ("make", "ants"), [(VectorEnv, 6), (TeamVectorEnv, 3), (partial(TeamVectorEnv, team="blue", fog=True), 3)]
)
def test_a_large_batch_gives_whole_copies_that_the_caller_may_write_on(make, ants, mode):
    slots, options = LEAST_SLOTS_TO_COPY_IN_SHARDS + 1, {"map": SMALL, "max_ticks": 25, "autoreset_mode": mode}
    lending, copying = make(slots, copy=False, **options), make(slots, copy=True, threads=3, **options)
    np.testing.assert_equal(lending.reset(seed=1), copying.reset(seed=1))
    kept = []
    for actions in np.random.default_rng(0).integers(4, size=(60, slots, ants)):
        lent, copied = lending.step(actions)[0], copying.step(actions)[0]
        np.testing.assert_equal(lent, copied)
        copied["observation"][...] = 7
        kept.append(copied["observation"])
    copying.reset()
    assert (np.array(kept) == 7).all()


def test_closing_straight_after_a_step_plays_no_further_tick():
    for _ in range(5):
        before = set(threading.enumerate())
        with VectorEnv(256, seed=0, threads=2, observe=["features", "centred"]) as env:
            started = set(threading.enumerate()) - before
            env.reset()
            seen, *_ = env.step(np.zeros((256, 6), int))
        for thread in started:
            thread.join()
        assert len(np.unique(seen["features"][..., Feature.TICKS_LEFT])) == 1
        assert env.replay(255).ticks == 1


def test_memory_that_nobody_refers_to_is_used_again():
    env, places = VectorEnv(2), set()
    first = [env.reset()[0] for _ in range(5)]
    for _ in range(30):
        seen, *_ = env.step(np.zeros((2, 6), int))
        places.add(seen["observation"].ctypes.data)
    assert len(places) == 2 and not places & {seen["observation"].ctypes.data for seen in first}


@pytest.mark.parametrize("duplicate", WAYS_TO_COPY)
@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_a_copy_goes_on_alike_into_later_episodes(duplicate, mode):
    # Each of these remembers something: its dice.
    opponents = ["random", "queen", reference_path("random")]
    env = TeamVectorEnv(6, opponents, team="blue", map=SMALL, max_ticks=30, autoreset_mode=mode, reward="result")
    env.reset(seed=3)
    actions = np.random.default_rng(1).integers(4, size=(100, 6, 3))
    for moves in actions[:45]:
        env.step(moves)
    twin = duplicate(env)
    ahead = [(twin.step(moves)[:4], twin.opponent(0)) for moves in actions[45:]]
    np.testing.assert_equal([(env.step(moves)[:4], env.opponent(0)) for moves in actions[45:]], ahead)
    assert all(env.replay(index) == twin.replay(index) for index in range(6))


def test_a_copy_of_a_plain_bots_episode_remembers_what_the_bot_did(tmp_path):
    (tmp_path / "dice.py").write_text("import random\ndef tick(world):\n    return random.choices('NSEW', k=3)\n")
    env = TeamEnv(tmp_path / "dice.py")
    env.reset(seed=1)
    for _ in range(5):
        env.step([2, 2, 2])
    twin = copy.deepcopy(env)
    for _ in range(5):
        np.testing.assert_equal(twin.step([2, 2, 2]), env.step([2, 2, 2]))
    assert twin.replay() == env.replay()


def test_a_copy_of_an_episode_that_was_forfeited_is_over():
    env = TeamVectorEnv(1, "greedy-raider", limits=Limits(fuel_per_tick=1000))
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="forfeits"):
        env.step([[4, 4, 4]])
    twin = copy.deepcopy(env)
    assert twin.replay(0) == env.replay(0)
    np.testing.assert_equal(twin.step([[4, 4, 4]]), env.step([[4, 4, 4]]))


@pytest.mark.parametrize("duplicate", WAYS_TO_COPY)
def test_copies_of_a_parallel_env(duplicate):
    env = parallel_env(fog=True, observe="flat", render_mode="ansi")
    unseeded = [duplicate(env).reset()[0]["red_0"] for _ in range(2)]
    assert not np.array_equal(*unseeded)
    env.reset(seed=2)
    for _ in range(10):
        env.step(env.ask("greedy-raider"))
    twin, actions = duplicate(env), env.ask("greedy-raider")
    assert twin.render() == env.render() and np.array_equal(twin.state(), env.state())
    np.testing.assert_equal(twin.step(actions), env.step(actions))
