"""What anybody may know about a tournament. The site and the sheets are made from these types alone.

None of them has a place for source, the detail of a forfeit, a print, a path, a hash of code or the secret seed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from foray.formats.compiled.judgement import PublicForfeit, Tiebreak, Verdict
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import Tally, Team
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.pool.outcome import Outcome


@dataclass(frozen=True, slots=True)
class PublicMatch:
    """A played match. `number` is its place in the run, and `verdict` follows the run's tiebreak."""

    number: int
    id: str
    participants: Participants
    setup: Setup
    result: Result
    verdict: Verdict
    forfeits: list[PublicForfeit]
    peak_fuel: Tally
    total_fuel: Tally

    @staticmethod
    def of(
        number: int, id: str, participants: Participants, setup: Setup, outcome: Outcome, tiebreak: Tiebreak
    ) -> "PublicMatch":
        forfeits = [PublicForfeit(forfeit.team, forfeit.reason) for forfeit in outcome.forfeits]
        facts = outcome.result, outcome.judged(tiebreak), forfeits, outcome.peak_fuel, outcome.total_fuel
        return PublicMatch(number, id, participants, setup, *facts)

    def forfeit_of(self, team: Team) -> PublicForfeit | None:
        return next((forfeit for forfeit in self.forfeits if forfeit.team is team), None)


@dataclass(frozen=True, slots=True)
class MatchLine:
    """What a list of matches shows of one. `rng_seed` is None while the maze is secret."""

    id: str
    participants: Participants
    map: str
    rng_seed: int | None
    verdict: Verdict
    score: Tally
    ticks: int
    forfeits: Sequence[PublicForfeit] = ()
    peak_fuel: Tally | None = None
    note: str = ""

    @staticmethod
    def of(match: PublicMatch) -> "MatchLine":
        setup, result = match.setup, match.result
        facts = match.verdict, result.score, result.ticks, match.forfeits, match.peak_fuel
        return MatchLine(match.id, match.participants, setup.map.id, setup.rng_seed, *facts)

    def team_of(self, name: str) -> Team:
        return Team.RED if self.participants.red == name else Team.BLUE


@dataclass(frozen=True, slots=True)
class MissingMatch:
    """A match that has no result yet. Its maze stays secret until it has."""

    participants: Participants
    map: str


class PublicResults(Protocol):
    """The public side of a run. With `of`, a method gives only the matches of the entry of that name."""

    def matches(self, of: str | None = None) -> Iterator[PublicMatch]: ...

    def missing(self, of: str | None = None) -> Iterator[MissingMatch]: ...

    def lists(self, id: str) -> bool:
        """Whether the run has a played match with this id."""

    def replay(self, match: PublicMatch) -> Replay: ...
