"""Counting wins, losses and draws. A win is worth a point, and a draw half of one."""

from dataclasses import dataclass

from foray.formats.compiled.judgement import Verdict
from foray.game.basics import Team


@dataclass(slots=True)
class Results:
    """A count of matches from one bot's point of view."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    def add(self, verdict: Verdict, team: Team) -> None:
        self.wins += verdict.winner is team
        self.losses += verdict.winner is team.other
        self.draws += verdict.winner is None

    @property
    def matches(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def score(self) -> float:
        """The bot's share of the points, from 0 to 1."""
        return (self.wins + self.draws / 2) / self.matches if self.matches else 0.0

    def __str__(self) -> str:
        return f"{self.wins:,} won, {self.losses:,} lost, {self.draws:,} drawn"


def half_points(verdict: Verdict, team: Team) -> int:
    """What a team gets from a match, doubled so that it is a whole number."""
    return 1 if verdict.winner is None else 2 * (verdict.winner is team)
