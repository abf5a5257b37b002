"""The SDK's network and observation, on CPython."""

from math import exp, inf, nan

import numpy as np
import pytest

from foray.game.observation.planes import Plane
from foray.networks.converting import convert
from foray.sdk import Action, Dir, Model, Rules, Team, World
from foray.sdk.network import Network
from foray.sdk.observation import Observation
from tests.networks.graphs import Graph

PICTURE = """
R..#...B
.a.#.x..
b.....yz
"""
KEYS = ("observation", "features", "action_mask", "centred", "flat")


@pytest.fixture
def scoring(tmp_path):
    """Makes a network that gives each ant these scores, and has the ants' columns as a second output."""

    def network(scores):
        g = Graph()
        features = g.key("features")
        all_scores = g.Add(g.Mul(g.Slice(features, [0], [1], [2]), 0.0), np.array(scores, np.float32))
        path = g.save(tmp_path / "policy.onnx", columns=g.Gather(features, 1, axis=2), scores=all_scores)
        return Network(convert(path, None, scores_only=False))

    return network


def test_the_best_move_is_one_that_the_mask_allows_and_is_mirrored_for_blue(scoring):
    network, world = scoring([1, 2, 3, 4, 0]), World.from_text(PICTURE)
    assert network.run(world).best() == Action(Dir.W, Dir.E, Dir.E)
    for answer in (network.run(Model.of(world), Team.BLUE), network.run(World.from_text(PICTURE, team=Team.BLUE))):
        assert answer.best() == Action(Dir.E, Dir.E, Dir.W)
        assert answer.output("columns") == [2, 1, 0]


def test_an_answer_keeps_its_numbers_while_the_network_runs_on(scoring):
    network, model = scoring([0] * 5), Model.of(World.from_text(PICTURE))
    model.step(Action())
    first, second = network.run(model), network.run(model.after(Action(Dir.E)))
    assert (first.output("columns"), second.output("columns")) == ([1, 0, 0], [2, 0, 0])


@pytest.mark.parametrize(
    ("scores", "weights"),
    [
        ([1, 9, 2, 9, 3], [exp(1), exp(2), exp(3)]),
        ([0.125, 0.25, 0.25, 0.375, 0], [1, 2, 0]),
        ([inf, 0, inf, 0, 5], [1, 1, 0]),
        ([-inf, 0, nan, 0, nan], [0, 0, 1]),
    ],
    ids=["logits", "chances", "infinite", "none"],
)
def test_the_chances_are_shared_among_the_allowed_moves(scoring, scores, weights):
    answer = scoring(scores).run(World.from_text(PICTURE))
    expected = dict(zip([Dir.N, Dir.E, Dir.STOP], np.divide(weights, sum(weights)), strict=True))
    assert answer.chances(1) == pytest.approx(expected)
    drawn = [list(answer.sample(lambda step=step: step / 300))[1] for step in range(300)]
    assert {move: drawn.count(move) / 300 for move in expected} == pytest.approx(expected, abs=0.01)


def test_a_model_is_seen_as_the_world_that_it_would_show():
    model = Model.of(World.from_text(PICTURE, carrying={"x": 2}))
    of_model, of_world = Observation(), Observation()
    for team in (Team.RED, Team.BLUE, Team.RED):
        model.step(Action(Dir.S, Dir.E), Action(Dir.W))
        of_model.update(model, team)
        of_world.update(model.world(team))
        assert [of_model.numbers(key) for key in KEYS] == [of_world.numbers(key) for key in KEYS]
    assert [len(of_model.numbers(key)) for key in KEYS] == [9 * 24, 48, 15, 3 * 209, 9 * 24 + 48]


def test_fog_hides_enemies_from_a_world_even_after_a_model_has_shown_them():
    world = Model.of(World.from_text("R.............oB"), Rules(fog=True)).world(Team.RED)
    observation = Observation()
    for position, enemies in ((Model.of(world), 3), (world, 0)):
        observation.update(position)
        assert np.reshape(observation.numbers("observation"), (9, -1))[Plane.ENEMIES].sum() == enemies


def test_a_slip_is_explained(scoring, tmp_path):
    network, world = scoring([0] * 5), World.from_text(PICTURE)
    with pytest.raises(ValueError, match="outputs are columns, scores"):
        network.run(world).output("value")
    with pytest.raises(ValueError, match="use a Model"):
        network.run(world, Team.BLUE)
    with pytest.raises(ValueError, match=r"-o policy\.net"):
        Network((tmp_path / "policy.onnx").read_bytes())
    with pytest.raises(ValueError, match="call update"):
        Observation().numbers("flat")
