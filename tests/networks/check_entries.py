"""Bots with networks over whole matches, and a compiled bot that searches with one."""

import numpy as np
import pytest
import wasmtime

from foray import Rules, Simulation, Team
from foray.artifacts.bots import reference_path
from foray.networks.building import build_plan
from foray.sandbox.cpython.in_process import InProcessBot
from tests.networks.graphs import convolutional_policy, dense_policy
from tests.networks.matches import assert_plays_its_best, built, played, scored_turns

SEARCHER = """
from foray.sdk import Model, Random, data
from foray.sdk.network import Network
from foray.sdk.observation import Observation

network, observation, rng = Network(data("policy.net")), Observation(), Random(1)

def tick(world):
    model, answer = Model.of(world), network.run(world)
    theirs = network.run(model, world.team.other).best()
    tries = [answer.best(), answer.sample(rng.random)]
    values = [network.run(model.after(mine, theirs)).output("value")[0] for mine in tries]
    observation.update(model)
    sums = [sum(observation.numbers(key)) for key in ("observation", "features", "action_mask", "centred", "flat")]
    print(values, list(answer.chances(1).values()), sums)
    return tries[values[1] > values[0]]
"""


@pytest.mark.parametrize("policy", [dense_policy, convolutional_policy])
def test_over_whole_matches_an_entry_makes_the_moves_that_onnx_runtime_scores_highest(policy, tmp_path):
    network = policy(tmp_path / "policy.onnx")
    bot, made = built(network), 0
    for seed, (team, fog) in enumerate([(Team.RED, True), (Team.BLUE, False)]):
        match = played(bot, team, "queen", seed=seed, rules=Rules(fog=fog))
        made += assert_plays_its_best(network, match, team)
    assert made.all()


def test_a_sampling_entry_draws_each_move_as_often_as_its_chance_on_any_maze(tmp_path):
    network = dense_policy(tmp_path / "policy.onnx")
    bot, clock = built(network, "--sample"), Simulation(max_ticks=500)
    match = played(bot, Team.BLUE, map="meadow", simulation=clock)
    scores, moves = map(np.array, zip(*scored_turns(network, match, Team.BLUE), strict=True))
    chances = np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)
    is_drawn = moves[..., None] == range(5)
    assert chances[is_drawn].all()
    for is_counted in (True, chances < 0.25, chances == chances.max(axis=-1, keepdims=True)):
        surplus, variance = (is_drawn - chances) * is_counted, chances * (1 - chances) * is_counted
        assert (abs(surplus.sum(axis=(0, 1))) <= 4 * np.sqrt(variance.sum(axis=(0, 1)))).all()
    again = played(bot, Team.BLUE, map="meadow", simulation=clock)
    assert again.replay.moves == match.replay.moves


def test_a_search_gets_the_same_numbers_compiled_and_on_cpython(tmp_path, capsys):
    (tmp_path / "policy.net").write_bytes(build_plan(dense_policy(tmp_path / "policy.onnx", widths=[8])))
    source, clock = tmp_path / "searcher.py", Simulation(max_ticks=8)
    source.write_text(SEARCHER)
    match = played(built(source), Team.BLUE, seed=3, simulation=clock)
    same = played(InProcessBot(source, Team.BLUE, 3), Team.BLUE, seed=3, simulation=clock)
    assert same.replay.moves == match.replay.moves
    assert "".join(entry.text for entry in match.record.logs.blue.ticks) == capsys.readouterr().out


def test_a_bot_without_a_network_has_no_simd():
    config = wasmtime.Config()
    config.wasm_relaxed_simd = config.wasm_simd = False
    wasmtime.Module.validate(wasmtime.Engine(config), reference_path("greedy-raider").read_bytes())
