"""Files as each version of their format was first written. They are never regenerated: every release opens them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import foray
from foray.formats.record_reader import with_record
from foray.league.store_file import FILE_NAME
from foray.league.stored_match import take_out
from foray.league.validation_report import ValidationReport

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


def restore(script, folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript(script.read_text())


def test_tournament_version_1(tmp_path):
    restore(STORED / "tournament-1.sql", tmp_path)
    replays = [take_out(tmp_path, id).replay for id in ("g4faa9ae0e819abd", "gb0e574e3a732656")]
    assert [replay.participants.red for replay in replays] == ["greedy-raider", "random"]
    assert [(replay.verdict.winner, replay.verdict.by) for replay in replays] == [
        ("blue", "efficiency"),
        ("red", "efficiency"),
    ]
    assert all(foray.verify(replay).ok for replay in replays)


def test_tournament_version_2(tmp_path):
    restore(STORED / "tournament-2.sql", tmp_path)
    forfeited, level, of_knockout = (
        take_out(tmp_path, id).replay for id in ("g14063afbec36d63", "g8f8c9aba96ebd26", "ge8b78f705857532")
    )
    assert (forfeited.participants.red, forfeited.verdict.winner, forfeited.verdict.by) == ("bad", "blue", "forfeit")
    assert (level.participants.blue, level.ticks, level.verdict.by) == ("idle", 12, "efficiency")
    assert of_knockout.setup.rng_seed != level.setup.rng_seed
    assert all(foray.verify(replay).ok for replay in (forfeited, level, of_knockout))


def test_validation_report_version_1():
    text = (STORED / "report-1" / "report.json").read_bytes()
    report = msgspec.json.decode(text, type=ValidationReport)
    expected = json.loads(text) | {"sound": None, "as_blue": None, "suite": None}
    expected["reproduce"]["setup"]["rules"]["stalemate_ticks"] = 0
    expected["private"] |= {"reasons": {}, "forfeited": []}
    assert json.loads(msgspec.json.encode(report)) == expected
    replay = foray.load_replay(STORED / "report-1" / report.matches[0].replay)
    assert replay.setup == report.reproduce.setup.setup()
    assert foray.verify(replay).result == report.matches[0].result
