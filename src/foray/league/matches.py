"""Counting the results of matches."""

from dataclasses import dataclass

from foray.formats.compiled.judgement import Verdict
from foray.game.basics import Team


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
