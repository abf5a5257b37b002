"""A bot that `foray build` makes of a network, in matches. check_entries.py has the longer tests."""

import pytest

import foray
from foray import Rules, Simulation, Team
from tests.networks.graphs import convolutional_policy
from tests.networks.matches import assert_plays_its_best, built, played


def test_an_entry_makes_the_moves_that_onnx_runtime_scores_highest(tmp_path):
    network, clock = convolutional_policy(tmp_path / "policy.onnx"), Simulation(max_ticks=150)
    bot, made = built(network, "--max-ticks", "150"), 0
    for team, fog in [(Team.RED, False), (Team.BLUE, True)]:
        match = played(bot, team, rules=Rules(fog=fog), simulation=clock)
        made += assert_plays_its_best(network, match, team, clock.max_ticks)
    assert made.all()

    [forfeit] = foray.play(bot, "greedy-raider", map="sprawl-64x32").record.forfeits
    assert "is for mazes of 32 by 16 tiles, and this one is 64 by 32" in forfeit.detail


@pytest.mark.parametrize("module", ["network", "observation"])
def test_a_plain_bot_is_told_to_compile(module, tmp_path):
    (tmp_path / "bot.py").write_text(f"import foray.sdk.{module}")
    with pytest.raises(foray.ForayError, match="more fuel than a plain bot has; use `foray build`"):
        foray.play(tmp_path / "bot.py", "greedy-raider")
