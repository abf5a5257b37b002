"""Opponents and advisers of every kind, in batches and on threads."""

import ast
import inspect
from collections import Counter
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from types import ModuleType, UnionType
from typing import TypeVar

import numpy as np
import pytest

import foray
from foray import ForayError, Limits, Map, MazeParameters, Rules, Simulation
from foray.artifacts.bots import reference_path
from foray.bots import greedy_raider
from foray.env import PolicyController, TeamEnv, TeamVectorEnv, VectorEnv
from foray.env.compiled.native_side import NATIVE_BOTS
from foray.match.replaying import world_at

SMALL = Map("small", MazeParameters(12, 6, 3, 1, 1, 1))
WIDE = Map("wide", MazeParameters(96, 12))


def finished_replays(env, steps, choose):
    seen, _ = env.reset(seed=11)
    for _ in range(steps):
        seen, _, terminated, truncated, _ = env.step(choose(seen))
        yield from ((index, env.replay(index)) for index in np.flatnonzero(terminated | truncated).tolist())


@pytest.mark.parametrize("bot", NATIVE_BOTS)
@pytest.mark.parametrize("options", [{"team": "red"}, {"team": "blue", "fog": True}, {"team": "blue", "map": WIDE}])
def test_a_native_bot_makes_the_moves_that_it_makes_in_the_sandbox(bot, options):
    native, sandboxed = (
        TeamVectorEnv(3, bot, limits=limits, max_ticks=250, copy=False, **options) for limits in (None, Limits())
    )
    played = [list(finished_replays(env, 502, lambda _, env=env: env.ask("queen"))) for env in (native, sandboxed)]
    assert played[0] == played[1] and len(played[0]) >= 6


def may_change(value):
    if isinstance(value, tuple | frozenset):
        return any(map(may_change, value))
    if is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen:
        return any(may_change(getattr(value, field.name)) for field in fields(value))
    is_plain = isinstance(value, int | float | str | bytes | range | Enum | ModuleType | TypeVar | UnionType | None)
    return not (is_plain or callable(value))


def test_a_native_side_keeps_every_global_that_its_bot_can_change():
    """A global that `NativeSide` does not put in place for each turn would be shared by all the slots."""
    names, changing = [f"foray.bots.{bot.replace('-', '_')}" for bot in NATIVE_BOTS], set()
    for name in names:
        module = import_module(name)
        for node in ast.walk(ast.parse(inspect.getsource(module))):
            if isinstance(node, ast.Global):
                changing |= {f"{name}.{variable}" for variable in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module.startswith(("foray.bots", "foray.sdk")):
                names += {node.module} - set(names)
        variables = {key: value for key, value in vars(module).items() if not key.startswith("__")}
        changing |= {f"{name}.{key}" for key, value in variables.items() if may_change(value)}
    queens = {f"foray.bots.queen.{name}" for name in ("dice", "last_score", "last_scored_at", "long_walks")}
    # `_ranges` only remembers what a function gives, which is the same for every side.
    assert changing == {*queens, "foray.bots.random.dice", "foray.sdk.maze._recent", "foray.bots.danger._ranges"}


def test_threads_change_nothing_whoever_the_opponents_are():
    forward = PolicyController(lambda seen: np.full((len(seen), 3), 2), "forward", observe="centred", batched=True)
    opponents = ["queen", reference_path("fuel-probe"), greedy_raider.tick, forward, "random", "random"]
    played = []
    for threads in (1, 3):
        env = TeamVectorEnv(12, opponents, threads=threads, map=SMALL, max_ticks=9, autoreset_mode="same_step")
        played.append(list(finished_replays(env, 180, lambda _, env=env: env.ask("border-soldier"))))
    assert played[0] == played[1]
    drawn = Counter(replay.participants.blue for _, replay in played[0])
    assert len(drawn) == 5 and drawn.most_common(1)[0][0] == "random"
    assert len({replay.participants.blue for index, replay in played[0] if index == 0}) > 2
    for _, replay in played[0][:24]:
        name = replay.participants.blue
        opponent = {"tick": greedy_raider.tick, "forward": forward, reference_path("fuel-probe").stem: "fuel-probe"}
        clock, rng_seed = Simulation(max_ticks=9), replay.setup.rng_seed
        match = foray.play("border-soldier", opponent.get(name, name), map=SMALL, seed=rng_seed, simulation=clock)
        assert [blue for _, blue in match.replay.actions()] == [blue for _, blue in replay.actions()]


def test_a_sandboxed_opponent_forfeits_on_any_thread():
    env = TeamVectorEnv(4, "greedy-raider", threads=2, limits=Limits(fuel_per_tick=1000))
    env.reset()
    for _ in range(2):
        with pytest.warns(UserWarning, match="forfeits by fuel") as warned:
            assert env.step(np.full((4, 3), 4))[2].all() and len(warned) == 4
        assert env.replay(3).judgement.forfeits[0].reason == "fuel"
        assert not env.step(np.full((4, 3), 4))[2].any()


def test_a_batched_policy_is_called_once_in_a_step_and_sees_its_own_side():
    shown = []

    def policy(seen):
        shown.append(seen)
        return seen["action_mask"].argmax(-1)

    keys = ["centred", "action_mask"]
    env = TeamVectorEnv(5, PolicyController(policy, observe=keys, batched=True), seed=4, fog=True)
    both = VectorEnv(5, seed=4, fog=True, observe=keys)
    env.reset()
    seen, _ = both.reset()
    for step in range(20):
        env.step(np.full((5, 3), 2))
        assert len(shown) == step + 1
        np.testing.assert_equal(shown[-1], {key: seen[key][:, 3:] for key in keys})
        seen, *_ = both.step(np.hstack([np.full((5, 3), 2), seen["action_mask"][:, 3:].argmax(-1)]))
    with pytest.raises(ForayError, match=r"shape \(1, 3\), not \(3,\)"):
        foray.play(PolicyController(lambda seen: [0, 0, 0], batched=True), "random")


@pytest.mark.parametrize("bot", ["queen", "random", "random.wasm", greedy_raider.tick])
def test_following_a_bots_advice_plays_its_match(bot):
    bot = reference_path("random") if bot == "random.wasm" else bot
    env, rules = TeamEnv("fuel-probe", team="blue", fog=True, max_ticks=100), Rules(fog=True)
    seen, _ = env.reset(seed=8)
    info = {}
    while not info:
        advice = env.ask(bot)
        assert np.array_equal(advice, env.ask(bot)) and seen["action_mask"][range(3), advice].all()
        seen, *_, info = env.step(advice)
    match = foray.play("fuel-probe", bot, seed=8, rules=rules, simulation=Simulation(max_ticks=100))
    assert info["result"] == match.record.result
    assert world_at(env.replay(), 99, foray.Team.BLUE) == world_at(match.replay, 99, foray.Team.BLUE)
    assert env.ask(bot).tolist() == [4, 4, 4]


def test_a_policy_can_be_asked_for_what_the_environment_does_not_observe():
    env = VectorEnv(2, seed=1)
    env.reset()
    env.step(np.full((2, 6), 4))
    to_seeds = PolicyController(lambda seen: seen[:, 22:26].argmax(-1), observe="centred")
    assert np.array_equal(env.ask(to_seeds)[:, :3], env.ask("greedy-raider")[:, :3])
    assert np.array_equal(env.ask(to_seeds)[:, :3], env.ask(to_seeds)[:, 3:])


def test_an_adviser_that_fails_is_an_error_and_ends_no_episode():
    env = TeamVectorEnv(2, "random")
    env.reset()
    with pytest.raises(ForayError, match="fails in slot 0 by invalid_action"):
        env.ask(lambda world: "nonsense")
    assert not env.step(env.ask("random"))[2].any()
