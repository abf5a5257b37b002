"""Queen against each reference bot, on both sides of mazes that it was not tuned on. No figure is a timing."""

from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.timing import Row
from foray.artifacts.bots import REFERENCES
from foray.loading.opening import open_bot

# It was tuned on seeds from 5000 up. Keep these for measuring.
SEEDS = range(1, 101)


def measure(folder: Path) -> Iterator[Row]:
    queen = open_bot("queen")
    for name in REFERENCES:
        opponent = open_bot(name)
        games = [(foray.Team.RED, foray.play(queen, opponent, seed=seed).record) for seed in SEEDS]
        games += [(foray.Team.BLUE, foray.play(opponent, queen, seed=seed).record) for seed in SEEDS]
        won = [record for team, record in games if record.verdict.winner is team]
        swept = sum(record.result.ended == "swept" for record in won)
        forfeits = sum(forfeit.team is team for team, record in games for forfeit in record.forfeits)
        fuel = [record.fuel.of(team).total / record.result.ticks / 1e6 for team, record in games]
        peak = max(record.fuel.of(team).peak for team, record in games) / 1e6

        detail = f"won {len(won)} of {len(games)}, {swept} of them by a sweep"
        yield Row(f"v {name}: games not won", 100 * (1 - len(won) / len(games)), "%", 5, detail)
        yield Row(f"v {name}: forfeits", forfeits, "games", 0)
        detail = f"{sum(fuel) / len(fuel):.2f}M in the mean game; the dearest tick took {peak:.1f}M"
        yield Row(f"v {name}: fuel a tick, in the dearest game", max(fuel), "M", 1, detail)
