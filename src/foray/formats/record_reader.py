"""Reading a match record's file."""

from codecs import BOM_UTF8
from pathlib import Path

import msgspec

from foray.errors import ForayError
from foray.files import MIB, blaming, read_maybe_gzipped
from foray.formats.record import RECORD_VERSION, MatchRecord

MAX_RECORD_BYTES = 256 * MIB


def load_record(path: str | Path) -> MatchRecord:
    """Read a match record, gzipped or not, as `simulate --record` wrote it."""
    with blaming(path):
        text = read_maybe_gzipped(Path(path), MAX_RECORD_BYTES).removeprefix(BOM_UTF8)
        try:
            record = msgspec.json.decode(text, type=MatchRecord)
        except (ValueError, RecursionError) as error:
            raise ForayError(f"not a match record: {error}") from None
        if record.version != RECORD_VERSION:
            raise ForayError(f"it is a record of version {record.version}, and only {RECORD_VERSION} can be read")
        return record
