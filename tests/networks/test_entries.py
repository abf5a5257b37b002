"""Bots that `foray build` makes of networks, in matches."""

import pytest
import wasmtime
from click.testing import CliRunner

import foray
from foray import Rules, Simulation, Team
from foray.cli import main
from tests.networks.graphs import convolutional_policy, dense_policy
from tests.networks.matches import assert_plays_its_best, played

CLOCK = Simulation(max_ticks=400)


@pytest.fixture(scope="module", params=[dense_policy, convolutional_policy])
def network(request, tmp_path_factory):
    path = request.param(tmp_path_factory.mktemp("network") / "policy.onnx")
    result = CliRunner().invoke(main, ["build", str(path), "--max-ticks", "400"])
    assert result.exit_code == 0, result.output
    return path


def test_an_entry_makes_the_moves_that_onnx_runtime_scores_highest(network):
    bot = network.with_suffix(".wasm")
    assert wasmtime.Module(wasmtime.Engine(), bot.read_bytes()).imports == []
    made = 0
    for seed, (team, fog) in enumerate([(Team.RED, False), (Team.BLUE, False), (Team.BLUE, True)]):
        match = played(bot, team, seed=seed, rules=Rules(fog=fog), simulation=CLOCK)
        made += assert_plays_its_best(network, match, team, CLOCK.max_ticks)
    assert made.all()

    forfeits = foray.play(bot, "random", map="sprawl-64x32", simulation=Simulation(max_ticks=2)).record.forfeits
    if b"observation" in network.read_bytes():
        assert "is for mazes of 32 by 16 tiles, and this one is 64 by 32" in forfeits[0].detail
    else:
        assert not forfeits
