"""Reading a match record's file, and joining the record to its replay."""

from dataclasses import replace
from pathlib import Path

import msgspec

from foray.errors import ForayError
from foray.files import MIB, blaming, gunzipped, read_file, text_of
from foray.formats.compiled.record_check import record_problem, unknown_record_version
from foray.formats.compiled.record_facts import RECORD_VERSION
from foray.formats.record import MatchRecord, match_sha256
from foray.formats.replay import Replay
from foray.formats.replay_reader import load_replay

MAX_RECORD_BYTES = 256 * MIB


def load_record(path: str | Path) -> MatchRecord:
    """Read a match record, gzipped or not, as `simulate --record` wrote it.

    >>> foray.play("greedy-raider", "random").record.save("record.json.gz")
    >>> foray.load_record("record.json.gz").verdict.winner.value
    'red'
    """
    with blaming(path):
        text = text_of(gunzipped(read_file(Path(path), MAX_RECORD_BYTES), MAX_RECORD_BYTES))
        try:
            record = msgspec.json.decode(text, type=MatchRecord)
        except (ValueError, RecursionError) as error:
            raise ForayError(f"not a match record: {error}") from None
        if record.version != RECORD_VERSION:
            raise ForayError(unknown_record_version(record.version))
        return record


def load_match(replay_path: Path, record_path: Path | None) -> tuple[Replay, MatchRecord | None]:
    """Read a replay, and its record if one is named. They are joined as by `with_record`."""
    replay = load_replay(replay_path)
    if record_path is None:
        return replay, None
    record = load_record(record_path)
    with blaming(record_path):
        return with_record(replay, record), record


def with_record(replay: Replay, record: MatchRecord) -> Replay:
    """The replay, with the record's judgement if it has none of its own. Another match's record raises ForayError."""
    if problem := record_problem(record, replay.without_ticks(), match_sha256(replay)):
        raise ForayError(problem)
    return replay if replay.judgement is not None else replace(replay, judgement=record.judgement())
