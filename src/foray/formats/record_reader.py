"""Reading a match record's file, and joining the record to its replay."""

from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

import msgspec

from foray.errors import ForayError
from foray.files import MIB, blaming, read_maybe_gzipped
from foray.formats.compiled.record_check import record_problem, unknown_record_version
from foray.formats.compiled.record_facts import RECORD_VERSION
from foray.formats.record import MatchRecord, match_sha256
from foray.formats.replay import Replay

MAX_RECORD_BYTES = 256 * MIB


def load_record(path: str | Path) -> MatchRecord:
    """Read a match record, gzipped or not, as `simulate --record` wrote it.

    >>> foray.play("greedy-raider", "random").record.save("record.json.gz")
    >>> foray.load_record("record.json.gz").verdict.winner.value
    'red'
    """
    with blaming(path):
        text = read_maybe_gzipped(Path(path), MAX_RECORD_BYTES).removeprefix(BOM_UTF8)
        try:
            record = msgspec.json.decode(text, type=MatchRecord)
        except (ValueError, RecursionError) as error:
            raise ForayError(f"not a match record: {error}") from None
        if record.version != RECORD_VERSION:
            raise ForayError(unknown_record_version(record.version))
        return record


def with_record(replay: Replay, record: MatchRecord) -> Replay:
    """The replay, with the record's judgement if it has none of its own. Another match's record raises ForayError."""
    if problem := record_problem(record, replay.without_ticks(), match_sha256(replay)):
        raise ForayError(problem)
    return replay if replay.judgement is not None else replace(replay, judgement=record.judgement())
