"""The match record: the private details of a match, which its replay does not hold."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from foray.files import write_maybe_gzipped
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Tiebreak, Verdict
from foray.formats.compiled.limits import Limits
from foray.formats.logs import Logs
from foray.game.basics import Team
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.outputs import FileKind, claim_outputs, starts_like

RECORD_VERSION = 1
RECORD_FILE = FileKind("a match record", starts_like(rb'\s*\{\s*"version":.*"seed":\s*"\w+",\s*"(fog|participants)":'))


@dataclass(frozen=True, slots=True)
class Forfeit:
    """A bot's failure. `tick` is that of the world that it failed on."""

    team: Team
    tick: int
    reason: Reason
    detail: str


@dataclass(frozen=True, slots=True)
class FuelUse:
    """One side's fuel. `total` is `loading` plus all of `ticks`, which includes a tick that ended in a forfeit."""

    peak: int
    total: int
    loading: int
    ticks: list[int]


@dataclass(frozen=True, slots=True)
class Fuel:
    """The fuel that each side burned."""

    red: FuelUse
    blue: FuelUse

    def of(self, team: Team) -> FuelUse:
        return self.red if team is Team.RED else self.blue


@dataclass(frozen=True, slots=True)
class MatchRecord:
    """A match's result, with the detail of its forfeits, the fuel of each tick and the bots' logs.

    `match_sha256` binds it to the set-up and the moves of its replay. A record from Foray 0.1.0 has none.
    """

    version: int
    map: str
    seed: str
    fog: bool = field(default=False, kw_only=True)
    participants: Participants
    limits: Limits
    result: Result
    verdict: Verdict
    forfeits: list[Forfeit]
    fuel: Fuel
    logs: Logs
    tiebreak: Tiebreak | None = None
    match_sha256: str | None = None

    def save(self, path: str | Path) -> None:
        """Write the record, gzipped if the name ends in `.gz`. It replaces an earlier record, and no other file."""
        claim_outputs((Path(path), RECORD_FILE))
        write_maybe_gzipped(Path(path), [msgspec.json.encode(self), b"\n"])
