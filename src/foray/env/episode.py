"""An episode as far as it has been played, and its replay."""

from dataclasses import dataclass, replace

from foray.errors import ForayError
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import Setup
from foray.game.basics import ANTS_PER_TEAM, Tally, Team
from foray.game.observation.moves import MOVE_COUNT, action_of
from foray.game.outcome import Ending, Result
from foray.game.packed_moves import append_tick
from foray.game.replay import Participants, RecordedResult
from foray.match.replaying import verify
from foray.versions import RESULTS_VERSION


@dataclass(frozen=True)
class Episode:
    setup: Setup
    move_codes: bytes
    """Red's and Blue's code for each tick."""
    result: Result | None
    failure: Failure | None
    """Why the opponent forfeited, if it did."""
    draw: int

    def moves(self) -> bytes:
        """The moves as a replay holds them."""
        ticks = zip(self.move_codes[::2], self.move_codes[1::2], strict=True)
        return b"".join(_RED_LETTERS[red] + _BLUE_LETTERS[blue] for red, blue in ticks)

    def replay(self, participants: Participants, limits: Limits) -> Replay:
        """An episode that is not over becomes a match whose time ran out here."""
        setup, moves, result = self.setup, self.moves(), self.result
        if result is None:
            if not moves:
                raise ForayError("the episode has only just begun, so it has no replay yet")
            unplayed = Replay(setup, participants, moves, RecordedResult(None, Tally(0, 0), Ending.TIME_LIMIT, 0))
            setup = replace(setup, simulation=replace(setup.simulation, max_ticks=unplayed.ticks))
            result = verify(replace(unplayed, setup=setup)).result
            assert result is not None
        forfeits = []
        if self.failure and result.winner:
            forfeits = [Forfeit(result.winner.other, result.ticks, self.failure.reason, self.failure.detail)]
        return Replay.of(
            setup, participants, moves, result, forfeits=forfeits, limits=limits, results_version=RESULTS_VERSION
        )


def _letters(team: Team) -> list[bytes]:
    """The letters of a replay for each of a team's codes."""
    letters = []
    for code in range(MOVE_COUNT**ANTS_PER_TEAM):
        both = bytearray()
        append_tick(both, action_of(code, team), action_of(code, team))
        letters.append(bytes(both[:ANTS_PER_TEAM]))
    return letters


_RED_LETTERS, _BLUE_LETTERS = map(_letters, Team)
