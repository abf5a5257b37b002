"""Files as each version of their format was first written. They are never regenerated: every release opens them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import foray
from foray.formats.record_reader import with_record
from foray.league.store import FILE_NAME, open_store

STORED = Path(__file__).with_name("stored")


def test_replay_and_record_version_1():
    replay, record = foray.load_replay(STORED / "replay-1.json"), foray.load_record(STORED / "record-1.json")
    assert replay.setup.rules.fog
    assert (replay.participants.red, replay.ticks) == ("chatty", 12)
    assert foray.verify(replay).ok
    assert record.result == foray.verify(replay).result
    assert [entry.tick for entry in record.logs.red.ticks] == list(range(12))


@pytest.mark.parametrize(
    ("name", "alone", "by_record"),
    [
        ("1", None, "efficiency"),
        ("level-1", None, "efficiency"),
        ("forfeit-1", "forfeit", "forfeit"),
        ("judged-1", "efficiency", "efficiency"),
    ],
)
def test_a_stored_record_still_belongs_to_its_replay(name, alone, by_record):
    replay, record = (
        foray.load_replay(STORED / f"replay-{name}.json"),
        foray.load_record(STORED / f"record-{name}.json"),
    )
    assert (replay.verdict and replay.verdict.by) == alone
    verification = foray.verify(with_record(replay, record))
    assert (verification.ok, verification.verdict, record.verdict.by) == (True, record.verdict, by_record)


@pytest.mark.parametrize("name", ["1", "level-1", "forfeit-1", "judged-1"])
def test_a_stored_replay_is_saved_again_whole(name, tmp_path):
    foray.load_replay(STORED / f"replay-{name}.json").save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(
        (STORED / f"replay-{name}.json").read_bytes()
    )


def test_tournament_version_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript((STORED / "tournament-1.sql").read_text())
    with open_store(tmp_path, create=False) as store:
        replays = [store.replay(game) for game in store.games()]
    assert sorted(replay.participants.red for replay in replays) == ["greedy-raider", "random"]
    assert all(foray.verify(replay).ok for replay in replays)
