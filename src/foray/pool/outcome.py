"""What a pool gives back for a match: its outcome and its moves, or the reason why it has none."""

import zlib
from dataclasses import dataclass, field

import msgspec

from foray.formats.compiled.judgement import Tiebreak, Verdict, judge
from foray.formats.compiled.limits import Limits
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import Tally, Team
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.match.play import Match


@dataclass(frozen=True, slots=True)
class Outcome:
    """A match record without the logs and the fuel of each tick."""

    result: Result
    verdict: Verdict
    forfeits: list[Forfeit]
    peak_fuel: Tally
    total_fuel: Tally

    def judged(self, tiebreak: Tiebreak) -> Verdict:
        return judge(self.result.winner, self.result.ended, self.total_fuel, tiebreak)

    def forfeit_of(self, team: Team) -> Forfeit | None:
        return next((forfeit for forfeit in self.forfeits if forfeit.team is team), None)


@dataclass(frozen=True, slots=True)
class PlayedMatch:
    outcome: Outcome
    packed_moves: bytes = field(repr=False)
    """A replay's moves, compressed by zlib."""
    is_metered: bool = True
    """False if a side was a function, which burns no fuel. Such a match is never stored."""
    packed_record: bytes = field(default=b"", repr=False)
    """The match record as JSON, compressed by zlib, if the job asked for it."""

    @staticmethod
    def of(match: Match, keeps_record: bool = False) -> "PlayedMatch":
        record = match.record
        red, blue = record.fuel.red, record.fuel.blue
        peaks, totals = Tally(red.peak, blue.peak), Tally(red.total, blue.total)
        outcome = Outcome(record.result, record.verdict, record.forfeits, peaks, totals)
        is_metered = match.replay.judgement is not None and match.replay.judgement.fuel is not None
        packed_record = zlib.compress(msgspec.json.encode(record), 1) if keeps_record else b""
        return PlayedMatch(outcome, zlib.compress(match.replay.moves, 1), is_metered, packed_record)

    def replay(
        self, setup: Setup, participants: Participants, limits: Limits, tiebreak: Tiebreak, results_version: int | None
    ) -> Replay:
        """The replay, with the verdict that this tiebreak gives."""
        return Replay.of(
            setup,
            participants,
            zlib.decompress(self.packed_moves),
            self.outcome.result,
            forfeits=self.outcome.forfeits,
            fuel=self.outcome.total_fuel if self.is_metered else None,
            tiebreak=tiebreak,
            limits=limits,
            results_version=results_version,
        )


@dataclass(frozen=True, slots=True)
class Unfinished:
    """A match that has no result. The cause lies with the machine, so another try may finish it."""

    cause: str
