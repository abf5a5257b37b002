"""A game to be played, and what is kept of one that has been."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from foray.formats.compiled.judgement import Ground, Tiebreak, Verdict
from foray.formats.compiled.limits import Limits
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import Tally, Team
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.league.entries import Entry
from foray.match.play import Match


@dataclass(frozen=True, slots=True)
class Job:
    """A game as a worker gets it. The sides are keys of contents."""

    red: str
    blue: str
    setup: Setup
    limits: Limits


@dataclass(frozen=True, slots=True)
class Fixture:
    """A game between two entrants. `number` is its place in the run."""

    number: int
    red: Entry
    blue: Entry
    setup: Setup

    def of(self, team: Team) -> Entry:
        return self.red if team is Team.RED else self.blue

    def job(self, limits: Limits) -> Job:
        return Job(self.red.content.key, self.blue.content.key, self.setup, limits)

    @property
    def participants(self) -> Participants:
        return Participants(self.red.name, self.blue.name)


def both_sides(number: int, first: Entry, second: Entry, setup: Setup) -> Iterator[Fixture]:
    """The unit of evidence: two games on one maze, in which `first` is Red and then Blue."""
    yield Fixture(number, first, second, setup)
    yield Fixture(number + 1, second, first, setup)


@dataclass(frozen=True, slots=True)
class Outcome:
    """A match record without the logs and the fuel of each tick."""

    result: Result
    verdict: Verdict
    forfeits: list[Forfeit]
    peak_fuel: Tally
    total_fuel: Tally

    def judged(self, tiebreak: Tiebreak) -> Verdict:
        level = tiebreak is Tiebreak.DRAW and self.verdict.by is Ground.EFFICIENCY
        return Verdict(None, Ground.DRAW) if level else self.verdict

    def forfeit_of(self, team: Team) -> Forfeit | None:
        return next((forfeit for forfeit in self.forfeits if forfeit.team is team), None)


@dataclass(frozen=True, slots=True)
class PlayedMatch:
    outcome: Outcome
    packed_moves: bytes = field(repr=False)
    """A replay's moves, compressed by zlib."""

    @staticmethod
    def of(match: Match) -> "PlayedMatch":
        record = match.record
        red, blue = record.fuel.red, record.fuel.blue
        peaks, totals = Tally(red.peak, blue.peak), Tally(red.total, blue.total)
        outcome = Outcome(record.result, record.verdict, record.forfeits, peaks, totals)
        return PlayedMatch(outcome, zlib.compress(match.replay.moves, 1))

    def replay(self, setup: Setup, participants: Participants) -> Replay:
        return Replay.of(setup, participants, zlib.decompress(self.packed_moves), self.outcome.result)


@dataclass(frozen=True, slots=True)
class Unfinished:
    """A game that has no result, through a cause that may not arise on another run."""

    cause: str


@dataclass(slots=True)
class Results:
    """A count of games from one bot's point of view."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    def add(self, verdict: Verdict, team: Team) -> None:
        self.wins += verdict.winner is team
        self.losses += verdict.winner is team.other
        self.draws += verdict.winner is None

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games if self.games else 0.0

    def __str__(self) -> str:
        return f"{self.wins:,} won, {self.losses:,} lost, {self.draws:,} drawn"


def half_points(verdict: Verdict, team: Team) -> int:
    return 1 if verdict.winner is None else 2 * (verdict.winner is team)
