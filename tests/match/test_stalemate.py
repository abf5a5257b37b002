"""The stalemate rule in matches, replays, environments and the model."""

import json

import foray
from foray.env import TeamEnv
from foray.sdk import Action, Dir, Model, World

RULES = foray.Rules(stalemate_ticks=30)


def idle(world):
    return Action()


def test_a_stalemate_is_saved_and_verified(tmp_path):
    match = foray.play(idle, idle, rules=RULES)
    assert (match.replay.result.ticks, match.replay.result.ended) == (30, "time_limit")
    match.replay.save(tmp_path / "replay.json")
    replay = foray.load_replay(tmp_path / "replay.json")
    assert replay.setup.rules == RULES and foray.verify(replay).ok


def test_a_replay_without_the_rule_does_not_name_it(tmp_path):
    foray.play(idle, idle, simulation=foray.Simulation(max_ticks=3)).replay.save(tmp_path / "replay.json")
    assert "stalemate_ticks" not in json.loads((tmp_path / "replay.json").read_text())["rules"]


def test_a_stalemate_truncates_an_episode():
    env = TeamEnv("random", rules=foray.Rules(stalemate_ticks=3))
    env.reset(seed=1)
    assert [env.step([0, 0, 0])[3] for _ in range(3)] == [False, False, True]


def test_a_model_and_its_copies_count_from_the_last_bank():
    model = Model.of(World.from_text("R...a.oB", carrying={"a": 1}), foray.Rules(stalemate_ticks=2))
    model = model.after(Action(Dir.W)).after(Action())
    assert not model.over and model.after(Action()).over
