"""The match record: what the host knows of a match that its replay does not hold."""

from dataclasses import dataclass, field
from enum import StrEnum

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.limits import Limits
from foray.formats.logs import Logs
from foray.game.basics import Team
from foray.game.outcome import Result
from foray.game.replay import Participants

RECORD_VERSION = 1


class Ground(StrEnum):
    """What decided a match."""

    SWEPT = "swept"
    TIME_LIMIT = "time_limit"
    EFFICIENCY = "efficiency"
    FORFEIT = "forfeit"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class Verdict:
    """Who is credited with the match. A level one goes to the side that burned less fuel."""

    winner: Team | None
    by: Ground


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
    """A match's result, with the verdict, the forfeits, the fuel and the logs that only the host knows."""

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
