"""The report that `foray validate` writes about one entry. Its keys are a stored format."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.maps import rng_seed_text
from foray.game.basics import Team
from foray.game.outcome import Result
from foray.league.points import Results
from foray.league.stored_setup import StoredMap, StoredSetup
from foray.outputs import FileKind, starts_like
from foray.pool.jobs import Fixture
from foray.pool.outcome import Outcome, PlayedMatch
from foray.sandbox.own_files import REPORT_START

REPORT_VERSION = 1
REPORT_FILE = FileKind("a validation report", starts_like(REPORT_START))


class Fate(StrEnum):
    """How a match went for the entry."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    FORFEIT = "forfeit"
    UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class FuelReport:
    peak: int
    total: int
    ceiling: int
    headroom: float
    """The share of the ceiling that the heaviest tick left."""

    @staticmethod
    def of(outcome: Outcome, team: Team, limits: Limits) -> "FuelReport":
        peak, ceiling = outcome.peak_fuel.of(team), limits.fuel_per_tick
        return FuelReport(peak, outcome.total_fuel.of(team), ceiling, round(1 - peak / ceiling, 6))


@dataclass(slots=True)
class MatchReport:
    """A match on the public maze. `reason` is the ground of the verdict, or the kind of the entry's forfeit."""

    opponent: str
    outcome: Fate
    reason: str | None
    detail: str = ""
    result: Result | None = None
    fuel: FuelReport | None = None
    replay: str | None = None


@dataclass(slots=True)
class FailedMatch:
    """A match that a bot forfeited. `detail` has any traceback, and `replay` is where the replay was saved."""

    opponent: str
    team: Team
    map: str
    seed: str
    tick: int
    reason: Reason
    detail: str
    replay: str | None = None

    @staticmethod
    def of(fixture: Fixture, match: PlayedMatch, team: Team) -> "FailedMatch | None":
        if (forfeit := match.outcome.forfeit_of(team)) is None:
            return None
        maze = fixture.setup.map.id, rng_seed_text(fixture.setup.rng_seed)
        return FailedMatch(fixture.of(team.other).name, team, *maze, forfeit.tick, forfeit.reason, forfeit.detail)


@dataclass(slots=True)
class PrivateReport:
    """The entry's share of the points on the private mazes, with its 95% interval. Only finished mazes count."""

    seed: str | None = None
    """The secret seed, if it was drawn at random and so is known nowhere else."""
    mazes: int = 0
    score: float | None = None
    low: float | None = None
    high: float | None = None
    forfeits: int = 0
    unfinished: int = 0
    against: dict[str, Results] = field(default_factory=dict)
    reasons: dict[str, int] = field(default_factory=dict)
    """How many of the forfeits had each reason."""
    forfeited: list[FailedMatch] = field(default_factory=list)
    """The entry's author is not given these. They name the mazes, and a bot could describe one in its error."""


@dataclass(frozen=True, slots=True)
class SuiteReport:
    """The entry's score in the suite, from 0 to 100, with its 95% interval. Only finished mazes count."""

    name: str
    version: int
    seed: str | None
    """The secret seed, if it was drawn at random and so is known nowhere else."""
    refused: str | None = None
    """Why the entry was given no score, if it was not."""
    score: float | None = None
    low: float | None = None
    high: float | None = None
    mazes: int = 0
    forfeits: int = 0
    unfinished: int = 0
    against: dict[str, Results] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Conditions:
    """Everything that a report depends on, apart from the secret seed."""

    sha256: str
    python_build: str | None
    """Only a report from Foray 0.1.0 names a build. Results no longer depend on one."""
    opponents: dict[str, str | None]
    setup: StoredSetup
    maps: list[StoredMap]
    limits: Limits
    tiebreak: Tiebreak
    versions: dict[str, str]


@dataclass(frozen=True, slots=True)
class ValidationReport:
    """`outcome`, `reason` and `detail` are those of the first match, which is the official one."""

    version: int
    name: str
    outcome: Fate
    reason: str | None
    detail: str
    sound: bool | None = field(default=None, kw_only=True)
    """Whether the entry got through every match without a forfeit. It is None if that is not known."""
    matches: list[MatchReport]
    as_blue: MatchReport | None = field(default=None, kw_only=True)
    private: PrivateReport | None
    suite: SuiteReport | None = field(default=None, kw_only=True)
    reproduce: Conditions

    @property
    def public_matches(self) -> list[MatchReport]:
        return [*self.matches, *filter(None, [self.as_blue])]

    @property
    def is_complete(self) -> bool:
        is_missing_one = any(match.outcome is Fate.UNFINISHED for match in self.public_matches)
        return not is_missing_one and not any(part and part.unfinished for part in (self.private, self.suite))

    def for_its_author(self, public_opponents: set[str]) -> "ValidationReport":
        """The report without the secret seed, the private mazes, or a hash that could confirm a guess at a bot."""
        hashes = {name: key if name in public_opponents else None for name, key in self.reproduce.opponents.items()}
        private = self.private and replace(self.private, seed=None, forfeited=[])
        suite = self.suite and replace(self.suite, seed=None)
        return replace(self, private=private, suite=suite, reproduce=replace(self.reproduce, opponents=hashes))
