"""A submission's official score, and its score on private mazes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count, islice

from foray.errors import ForayError
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, Tiebreak, Verdict
from foray.formats.maps import rng_seed_text
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.game.basics import Team
from foray.game.outcome import Result
from foray.league.entries import Entry
from foray.league.matches import Results, half_points
from foray.league.mazes import Mazes
from foray.league.statistics import mean_score, score_interval
from foray.pool.jobs import Fixture, both_sides
from foray.pool.outcome import PlayedMatch, Unfinished
from foray.pool.runner import Played, Runner
from foray.versions import versions

REPORT_VERSION = 1
OPPONENTS = ("border-soldier", "greedy-raider", "fuel-probe", "random")
"""The match against the first is the official one."""


class Fate(StrEnum):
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


@dataclass(slots=True)
class MatchReport:
    """A public match, in which the submission is Red. `reason` is the verdict's ground, or that of its forfeit."""

    opponent: str
    outcome: Fate
    reason: Ground | Reason | None
    detail: str = ""
    result: Result | None = None
    fuel: FuelReport | None = None
    replay: str | None = None


@dataclass(slots=True)
class PrivateReport:
    """The share of the points over all opponents, with its 95% interval. Only mazes that were finished count."""

    seed: str
    mazes: int = 0
    score: float | None = None
    low: float | None = None
    high: float | None = None
    forfeits: int = 0
    unfinished: int = 0
    against: dict[str, Results] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Report:
    """`outcome`, `reason` and `detail` are those of the first match."""

    version: int
    name: str
    outcome: Fate
    reason: Ground | Reason | None
    detail: str
    matches: list[MatchReport]
    private: PrivateReport | None
    reproduce: dict[str, object]

    @property
    def is_complete(self) -> bool:
        unfinished = any(match.outcome is Fate.UNFINISHED for match in self.matches)
        return not unfinished and not (self.private and self.private.unfinished)


class Validation:
    """The public matches are on the first map's own maze. `mazes.seed` picks the private ones."""

    def __init__(
        self, opponents: Sequence[Entry], mazes: Mazes, private: int, runner: Runner, tiebreak: Tiebreak
    ) -> None:
        self._opponents = opponents
        self._mazes = mazes
        self._per_recipe = private
        self._venue = runner
        self._tiebreak = tiebreak
        self._public = next(replace(mazes, seed=None).setups())
        self._private_mazes = mazes.count(private) if private else 0
        self.games_each = len(opponents) * (1 + 2 * self._private_mazes)

    def run(
        self, submissions: Sequence[Entry], progress: Callable[[int], None]
    ) -> Iterator[tuple[Report, list[Replay | None]]]:
        """Each submission's report as soon as it is ready, with the replays of its public matches."""
        with closing(self._venue.play_in_order(self._fixtures(submissions))) as played:
            games = (self._checked(*game, progress) for game in played)
            for submission in submissions:
                public = list(islice(games, len(self._opponents)))
                matches = [self._match_report(*game) for game in public]
                private = self._private_report(submission, games) if self._private_mazes else None
                official = matches[0].outcome, matches[0].reason, matches[0].detail
                report = Report(REPORT_VERSION, submission.name, *official, matches, private, self._terms(submission))
                yield report, [_replay(*game) for game in public]

    def _fixtures(self, submissions: Sequence[Entry]) -> Iterator[Fixture]:
        for index, submission in enumerate(submissions):
            start = index * self.games_each
            for number, opponent in enumerate(self._opponents, start):
                yield Fixture(number, submission, opponent, self._public)
            numbers = count(start + len(self._opponents), 2)
            # Maze 0 is the seed's own, which could be the public one.
            for setup in self._mazes.setups(self._per_recipe, first=1):
                for opponent in self._opponents:
                    yield from both_sides(next(numbers), submission, opponent, setup)

    def _checked(self, fixture: Fixture, game: PlayedMatch | Unfinished, progress: Callable[[int], None]) -> Played:
        """A win over a broken opponent would be no score."""
        progress(fixture.number + 1)
        forfeits = game.outcome.forfeits if isinstance(game, PlayedMatch) else []
        for forfeit in forfeits:
            side = fixture.of(forfeit.team)
            is_opponent = any(side is opponent for opponent in self._opponents)
            if is_opponent and (forfeit.reason is Reason.LOAD or len(forfeits) == 1):
                raise ForayError(f"the opponent {side.name} is broken, so there is no score: {_explained(forfeit)}")
        return fixture, game

    def _match_report(self, fixture: Fixture, game: PlayedMatch | Unfinished) -> MatchReport:
        if isinstance(game, Unfinished):
            return MatchReport(fixture.blue.name, Fate.UNFINISHED, None, game.cause)
        outcome, ceiling = game.outcome, self._venue.limits.fuel_per_tick
        peak, verdict = outcome.peak_fuel.red, outcome.judged(self._tiebreak)
        fuel = FuelReport(peak, outcome.total_fuel.red, ceiling, round(1 - peak / ceiling, 6))
        if forfeit := outcome.forfeit_of(Team.RED):
            return MatchReport(fixture.blue.name, Fate.FORFEIT, forfeit.reason, forfeit.detail, outcome.result, fuel)
        fate = (Fate.LOSS, Fate.DRAW, Fate.WIN)[half_points(verdict, Team.RED)]
        return MatchReport(fixture.blue.name, fate, verdict.by, "", outcome.result, fuel)

    def _private_report(self, submission: Entry, games: Iterator[Played]) -> PrivateReport:
        assert self._mazes.seed is not None
        report, games_a_maze = PrivateReport(rng_seed_text(self._mazes.seed)), 2 * len(self._opponents)
        counts = [0] * (2 * games_a_maze + 1)
        for _ in range(self._private_mazes):
            finished = [
                (fixture, game) for fixture, game in islice(games, games_a_maze) if isinstance(game, PlayedMatch)
            ]
            if len(finished) < games_a_maze:
                report.unfinished += 1
                continue
            points = 0
            for fixture, game in finished:
                team = Team.RED if fixture.red is submission else Team.BLUE
                verdict = game.outcome.judged(self._tiebreak)
                if game.outcome.forfeit_of(team):
                    report.forfeits += 1
                    verdict = Verdict(team.other, Ground.FORFEIT)
                report.against.setdefault(fixture.of(team.other).name, Results()).add(verdict, team)
                points += half_points(verdict, team)
            counts[points] += 1
            report.mazes += 1
        if report.mazes:
            report.score, report.low, report.high = (round(x, 4) for x in (mean_score(counts), *score_interval(counts)))
        return report

    def _terms(self, submission: Entry) -> dict[str, object]:
        """All that the report depends on."""
        return {
            "sha256": submission.key,
            "opponents": {opponent.name: opponent.key for opponent in self._opponents},
            "setup": self._public,
            "maps": self._mazes.maps,
            "limits": self._venue.limits,
            "tiebreak": self._tiebreak,
            "versions": versions(),
        }


def _replay(fixture: Fixture, game: PlayedMatch | Unfinished) -> Replay | None:
    return game.replay(fixture.setup, fixture.participants) if isinstance(game, PlayedMatch) else None


def _explained(forfeit: Forfeit) -> str:
    return f"it forfeits at tick {forfeit.tick}, {forfeit.reason}: {forfeit.detail}"
