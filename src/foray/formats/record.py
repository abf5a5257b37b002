"""The match record: the private details of a match, which its replay does not hold."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from foray.files import write_maybe_gzipped
from foray.formats.compiled.record_facts import Forfeit, Fuel, FuelUse, RecordFacts
from foray.formats.logs import Logs
from foray.outputs import FileKind, claim_outputs, starts_like

__all__ = ["RECORD_FILE", "Forfeit", "Fuel", "FuelUse", "MatchRecord"]

RECORD_FILE = FileKind("a match record", starts_like(rb'\s*\{\s*"version":.*"seed":\s*"\w+",\s*"(fog|participants)":'))


@dataclass(frozen=True, slots=True)
class MatchRecord(RecordFacts):
    """A match's result, with the detail of its forfeits, the fuel of each tick and the bots' logs."""

    logs: Logs = field(kw_only=True)

    def save(self, path: str | Path) -> None:
        """Write the record, gzipped if the name ends in `.gz`. It replaces an earlier record, and no other file."""
        claim_outputs((Path(path), RECORD_FILE))
        write_maybe_gzipped(Path(path), [msgspec.json.encode(self), b"\n"])
