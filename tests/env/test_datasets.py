import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import foray
from foray import ForayError, Map, MazeParameters, Simulation
from foray.cli import main
from foray.env import TeamEnv, dataset, datasets, replays

KEYS = ["observation", "features", "action_mask", "centred", "flat"]
STORED = Path(__file__).parents[1] / "formats" / "stored"


def short_match(red="greedy-raider", blue="random", **options):
    return foray.play(red, blue, simulation=Simulation(max_ticks=30), **options).replay


@pytest.mark.parametrize(("team", "fog"), [("red", False), ("blue", True)])
def test_a_dataset_is_what_the_environment_showed(team, fog, monkeypatch):
    monkeypatch.setattr(datasets, "ROWS_PER_CALL", 16)
    env = TeamEnv("random", team=team, fog=fog, max_ticks=150, observe=KEYS)
    seen, steps, info = env.reset(seed=6)[0], [], {}
    while not info:
        actions = env.ask("fuel-probe")
        # A step that the mask forbids is played as stop, so it is recorded as one.
        blocked = np.where(seen["action_mask"][:, 0] == 0, 0, 4)
        following, reward, *_, info = env.step(np.where(actions == 4, blocked, actions))
        steps.append((seen, actions, reward))
        seen = following
    observations, actions, rewards = zip(*steps, strict=True)
    for every in (1, 7):
        data = dataset(env.replay("me"), bot="me", observe=KEYS, every=every)
        np.testing.assert_equal(data.observations, {key: [one[key] for one in observations[::every]] for key in KEYS})
        assert np.array_equal(data.actions, actions[::every]) and (data.outcomes == 1).all()
        assert np.array_equal(data.rewards, np.add.reduceat(rewards, range(0, len(rewards), every)))
        assert data.rewards.sum() > 0


def test_files_folders_and_both_sides(tmp_path):
    replay = short_match()
    (tmp_path / "more").mkdir()
    replay.save(tmp_path / "first.json")
    replay.save(tmp_path / "more" / "second.json.gz")
    (tmp_path / "notes.json").write_text("{}")
    data = dataset([tmp_path, str(tmp_path / "first.json")])
    assert len(data) == 180 and data.episodes.tolist() == np.repeat(range(6), 30).tolist()
    assert np.array_equal(data.actions[30:60], dataset(replay, bot="random").actions)


def test_a_tournament_of_today_and_one_of_version_1(tmp_path):
    command = ["tournament", "random", "greedy-raider", "--max-ticks", "20", "--mazes", "2", "--jobs", "1"]
    assert CliRunner().invoke(main, [*command, "--out", str(tmp_path / "new")]).exit_code == 0
    assert len(dataset(tmp_path / "new", bot="random", observe="centred")) == 4 * 20
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as old:
        old.executescript((STORED / "tournament-1.sql").read_text())
        (played,) = old.execute("SELECT count(DISTINCT game) FROM fixtures").fetchone()
    assert len(list(replays(tmp_path))) == played > 0
    assert len(dataset(tmp_path)) == 2 * sum(replay.ticks for replay in replays(tmp_path))


def test_what_is_refused(tmp_path, monkeypatch):
    replay, small = short_match(), short_match(map=Map("small", MazeParameters(10, 5)))
    assert len(dataset([replay, small], observe="centred")) == 2 * (replay.ticks + small.ticks)
    for sources, options, message in [
        ([replay, small], {}, "boards differ in size"),
        (replay, {"bot": "queen"}, "no side is called 'queen'; the names are 'greedy-raider', 'random'"),
        (replay, {"every": 0}, "every must be from 1"),
        (replace(replay, moves=replay.moves * 2), {}, "does not verify"),
        (tmp_path, {}, "no replay"),
        (tmp_path / "missing.json", {}, "missing.json"),
        (7, {}, "7 is not a replay"),
    ]:
        with pytest.raises(ForayError, match=message):
            dataset(sources, **options)
    monkeypatch.setattr(datasets, "MAX_DATASET_BYTES", 100_000)
    with pytest.raises(ForayError, match="a larger `every`"):
        dataset(replay)
