"""Adding a tournament's games up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from foray.formats.compiled.judgement import Ground, Tiebreak
from foray.game.basics import Team
from foray.league.matches import Results, half_points
from foray.league.ratings import Meetings, fit_ratings
from foray.league.store import StoredMatch
from foray.pool.outcome import Outcome


@dataclass(slots=True)
class Standing(Results):
    """`wins` includes `efficiency_wins` and `forfeit_wins`. The fuel is that of one tick."""

    name: str = ""
    rating: float = 0
    low: float = 0
    high: float = 0
    efficiency_wins: int = 0
    forfeit_wins: int = 0
    forfeits: int = 0
    peak_fuel: int = 0
    total_fuel: int = 0
    ticks: int = 0
    against: dict[str, Results] = field(default_factory=lambda: defaultdict(Results))

    def note(self, outcome: Outcome, team: Team, opponent: str, tiebreak: Tiebreak) -> None:
        verdict, forfeited = outcome.judged(tiebreak), outcome.forfeit_of(team) is not None
        self.add(verdict, team)
        self.against[opponent].add(verdict, team)
        self.efficiency_wins += verdict.winner is team and verdict.by is Ground.EFFICIENCY
        self.forfeit_wins += verdict.winner is team and verdict.by is Ground.FORFEIT
        self.forfeits += forfeited
        self.peak_fuel = max(self.peak_fuel, outcome.peak_fuel.of(team))
        self.total_fuel += outcome.total_fuel.of(team)
        self.ticks += outcome.result.ticks + bool(outcome.forfeits)

    @property
    def mean_fuel(self) -> int:
        return self.total_fuel // max(1, self.ticks)

    def row(self) -> dict[str, object]:
        return {column: getattr(self, column) for column in COLUMNS}


COLUMNS = (
    *("name", "rating", "low", "high", "wins", "losses", "draws"),
    *("efficiency_wins", "forfeit_wins", "forfeits", "mean_fuel", "peak_fuel"),
)


def standings_of(names: Sequence[str], games: Iterable[StoredMatch], tiebreak: Tiebreak) -> list[Standing]:
    """Best first."""
    standings = {name: Standing(name=name) for name in sorted(names)}
    numbers = {name: number for number, name in enumerate(standings)}
    meetings: dict[tuple[int, int], Meetings] = defaultdict(Meetings)
    for _, on_one_maze in groupby(games, lambda game: game.number // 2):
        points = []
        for game in on_one_maze:
            red, blue = game.participants.red, game.participants.blue
            standings[red].note(game.outcome, Team.RED, blue, tiebreak)
            standings[blue].note(game.outcome, Team.BLUE, red, tiebreak)
            points.append(half_points(game.outcome.judged(tiebreak), Team.RED if red < blue else Team.BLUE) / 2)
        meetings[numbers[min(red, blue)], numbers[max(red, blue)]].add(len(points), sum(points))
    for standing, fitted in zip(standings.values(), fit_ratings(len(names), meetings), strict=True):
        standing.rating = fitted.rating
        standing.low, standing.high = round(fitted.rating - fitted.margin, 1), round(fitted.rating + fitted.margin, 1)
    return sorted(standings.values(), key=lambda standing: -standing.rating)
