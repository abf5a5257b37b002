"""What a replay records besides its set-up and its moves: who played, and the result."""

from dataclasses import dataclass

from foray.game.basics import Tally, Team
from foray.game.outcome import Ending


@dataclass(frozen=True, slots=True)
class Participants:
    """The names of the two bots."""

    red: str
    blue: str

    def of(self, team: Team) -> str:
        return self.red if team is Team.RED else self.blue


@dataclass(frozen=True, slots=True)
class RecordedResult:
    """The outcome that a replay claims. `kills` is compared only if it is there."""

    winner: Team | None
    score: Tally
    ended: Ending
    ticks: int
    kills: Tally | None = None
