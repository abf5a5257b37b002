"""Adding up a tournament's matches into its standings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypeVar

from foray.formats.compiled.judgement import Ground, Verdict
from foray.game.basics import Team
from foray.league.points import Results, half_points
from foray.league.public import PublicMatch, PublicResults
from foray.pool.outcome import Outcome

COLUMNS = (
    *("rank", "name", "rating", "low", "high", "wins", "losses", "draws"),
    *("efficiency_wins", "forfeit_wins", "forfeits", "mean_fuel", "peak_fuel"),
)


@dataclass(slots=True)
class Standing(Results):
    """How one entry did. An entry with no finished match has no rank and no rating.

    `wins` includes `efficiency_wins` and `forfeit_wins`. `peak_fuel` and `mean_fuel` are for one tick.
    """

    name: str = ""
    rank: int | None = None
    rating: float | None = None
    low: float | None = None
    high: float | None = None
    efficiency_wins: int = 0
    forfeit_wins: int = 0
    forfeits: int = 0
    unfinished: int = 0
    peak_fuel: int = 0
    total_fuel: int = 0
    ticks: int = 0
    against: dict[str, Results] = field(default_factory=lambda: defaultdict(Results))

    def note(self, match: PublicMatch, team: Team) -> None:
        self.against[match.participants.of(team.other)].add(match.verdict, team)
        self.count(match, match.verdict, team)

    def count(self, match: PublicMatch | Outcome, verdict: Verdict, team: Team) -> None:
        """Add a match to all of the figures but `against`."""
        self.add(verdict, team)
        self.efficiency_wins += verdict.winner is team and verdict.by is Ground.EFFICIENCY
        self.forfeit_wins += verdict.winner is team and verdict.by is Ground.FORFEIT
        self.forfeits += match.forfeit_of(team) is not None
        self.peak_fuel = max(self.peak_fuel, match.peak_fuel.of(team))
        self.total_fuel += match.total_fuel.of(team)
        self.ticks += match.result.ticks + bool(match.forfeits)

    @property
    def mean_fuel(self) -> int:
        return self.total_fuel // max(1, self.ticks)

    def row(self) -> dict[str, object]:
        return {column: getattr(self, column) for column in COLUMNS}


AnyStanding = TypeVar("AnyStanding", bound=Standing)


def ranked(standings: Iterable[AnyStanding]) -> list[AnyStanding]:
    """Sort them and set their ranks. Entries with the same rating share a rank, and those with none come last."""
    ordered = sorted(standings, key=lambda each: (each.rating is None, -(each.rating or 0)))
    for index, each in enumerate(ordered):
        is_joint = index > 0 and ordered[index - 1].rating == each.rating
        each.rank = None if each.rating is None else ordered[index - 1].rank if is_joint else index + 1
    return ordered


def standings_json(standings: Iterable[Standing], matches: int, unfinished: int) -> dict[str, object]:
    """What `tournament --json` prints, and a contest's server gives."""
    rows = [standing.row() | {"unfinished": standing.unfinished} for standing in standings]
    return {"matches": matches, "unfinished": unfinished, "standings": rows}


def standings_of(names: Sequence[str], results: PublicResults) -> list[Standing]:
    """The standings, best first."""
    # NumPy is slow to import, and `foray game` reads this module without needing it.
    from foray.league.ratings import Meetings, fit_ratings

    standings = {name: Standing(name=name) for name in sorted(names)}
    meetings: dict[tuple[str, str], Meetings] = defaultdict(Meetings)
    for _, on_one_maze in groupby(results.matches(), lambda match: match.number // 2):
        points = []
        for match in on_one_maze:
            red, blue = match.participants.red, match.participants.blue
            standings[red].note(match, Team.RED)
            standings[blue].note(match, Team.BLUE)
            points.append(half_points(match.verdict, Team.RED if red < blue else Team.BLUE) / 2)
        meetings[min(red, blue), max(red, blue)].add(len(points), sum(points))
    for missing in results.missing():
        for team in Team:
            standings[missing.participants.of(team)].unfinished += 1

    rated = [standing for standing in standings.values() if standing.matches]
    numbers = {standing.name: number for number, standing in enumerate(rated)}
    ratings = fit_ratings(len(rated), {(numbers[a], numbers[b]): met for (a, b), met in meetings.items()})
    for standing, fitted in zip(rated, ratings, strict=True):
        standing.rating, standing.low, standing.high = fitted.rating, fitted.low, fitted.high
    return ranked(standings.values())
