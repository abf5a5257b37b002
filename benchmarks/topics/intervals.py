"""How often the 95% intervals miss the truth, in simulated fields whose true strengths are known."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.timing import Row
from foray.league import pairings
from foray.league.ratings import MEAN_RATING, Meetings, fit_ratings

SPREADS = (100, 300, 600, 1000)
MOST_MISSES = 7
INTERVALS_A_CASE = 300


@dataclass(frozen=True)
class Field:
    """`opponents` is as for `--sample`, and `challengers` is how many are named by `--gauntlet`."""

    bots: int
    mazes: int
    opponents: int | None = None
    challengers: int = 0

    def pairs(self) -> Sequence[tuple[int, int]]:
        names = list(map(str, range(self.bots)))
        if self.challengers:
            pairs = pairings.gauntlet(names, names[: self.challengers])
        else:
            pairs = pairings.sampled(names, self.opponents or self.bots)
        return [(int(first), int(second)) for first, second in pairs]

    def __str__(self) -> str:
        kind = f"gauntlet of {self.challengers}" if self.challengers else "round robin"
        return f"{self.bots:,} bots, {f'sample {self.opponents}' if self.opponents else kind}, mazes {self.mazes}"


FIELDS = (
    *(Field(bots, mazes) for bots in (2, 4, 12, 40) for mazes in (1, 3, 30)),
    *(Field(30, mazes, challengers=challengers) for challengers in (1, 3) for mazes in (1, 10)),
    *(Field(bots, mazes, opponents) for bots, opponents in ((30, 2), (100, 4), (200, 20)) for mazes in (1, 10)),
)


def simulated(
    field: Field, spread: float, agreement: float, chance: np.random.Generator
) -> tuple[np.ndarray, dict[tuple[int, int], Meetings]]:
    """True ratings, and results that follow from them. `agreement` is how often a maze decides both matches alike."""
    elos = chance.normal(0, spread, field.bots)
    meetings = {}
    for first, second in field.pairs():
        wins = chance.random((2, field.mazes)) < 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
        points = np.where(chance.random(field.mazes) < agreement, 2 * wins[0], wins.sum(axis=0))
        met = meetings[first, second] = Meetings()
        for scored in points.tolist():
            met.add(2, scored)
    return MEAN_RATING + elos - elos.mean(), meetings


def coverage(field: Field, spread: float, agreement: float, runs: int) -> tuple[float, float]:
    """The share of the intervals that hold the truth, and their mean half-width over the ratings' typical error."""
    chance, rows = np.random.default_rng([field.bots, field.mazes, int(spread)]), []
    for _ in range(runs):
        truths, meetings = simulated(field, spread, agreement, chance)
        fitted = zip(fit_ratings(field.bots, meetings), truths, strict=True)
        rows += [(bot.low <= truth <= bot.high, bot.high - bot.low, (bot.rating - truth) ** 2) for bot, truth in fitted]
    held, width, squared_error = np.mean(rows, axis=0)
    return held, width / 2 / np.sqrt(squared_error)


def measure(folder: Path) -> Iterator[Row]:
    for field in FIELDS:
        runs = max(INTERVALS_A_CASE // field.bots, 5)
        found = [[coverage(field, spread, agreement, runs) for agreement in (0, 0.5, 1)] for spread in SPREADS]
        means = np.mean(found, axis=1)
        cells = (f"{spread}: {share:.1%}, {width:.1f}" for spread, (share, width) in zip(SPREADS, means, strict=True))
        yield Row(str(field), 100 * (1 - means[:, 0].min()), "% missed", MOST_MISSES, "; ".join(cells))
    for field in (Field(1000, 5, 20), Field(1000, 1)):
        for spread in (300, 1000):
            meetings = simulated(field, spread, 0.5, np.random.default_rng(0))[1]
            began = time.process_time()
            fit_ratings(field.bots, meetings)
            yield Row(f"fitting {field}, spread {spread}", time.process_time() - began, "processor seconds")
