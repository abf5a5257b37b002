"""Adding up a tournament's matches into its standings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from foray.formats.compiled.judgement import Ground
from foray.game.basics import Team
from foray.league.points import Results, half_points
from foray.league.public import PublicMatch, PublicResults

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
        verdict = match.verdict
        self.add(verdict, team)
        self.against[match.participants.of(team.other)].add(verdict, team)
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


def standings_of(names: Sequence[str], results: PublicResults) -> list[Standing]:
    """The standings, best first. Entries with the same rating share a rank, and those with none come last."""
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
    ranked: list[Standing] = []
    for standing, fitted in sorted(zip(rated, ratings, strict=True), key=lambda pair: -pair[1].rating):
        standing.rating, standing.low, standing.high = fitted.rating, fitted.low, fitted.high
        standing.rank = ranked[-1].rank if ranked and ranked[-1].rating == standing.rating else len(ranked) + 1
        ranked.append(standing)
    return ranked + [standing for standing in standings.values() if not standing.matches]
