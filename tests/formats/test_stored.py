"""Files as each version of their format was first written. They are never regenerated: every release opens them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import foray
from foray.league.store import FILE_NAME, open_store

STORED = Path(__file__).with_name("stored")


def test_replay_and_record_version_1():
    replay, record = foray.load_replay(STORED / "replay-1.json"), foray.load_record(STORED / "record-1.json")
    assert replay.setup.rules.fog
    assert (replay.participants.red, replay.ticks) == ("chatty", 12)
    assert foray.verify(replay).ok
    assert record.result == foray.verify(replay).result
    assert [entry.tick for entry in record.logs.red.ticks] == list(range(12))


def test_tournament_version_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript((STORED / "tournament-1.sql").read_text())
    with open_store(tmp_path, create=False) as store:
        replays = [store.replay(game) for game in store.games()]
    assert sorted(replay.participants.red for replay in replays) == ["greedy-raider", "random"]
    assert all(foray.verify(replay).ok for replay in replays)
