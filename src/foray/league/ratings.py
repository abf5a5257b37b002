"""Bradley-Terry ratings on the Elo scale, fitted to all games at once, with 95% intervals."""

import math
from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from foray.league.statistics import Z_95

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_PRECISION = (ELO_PER_LOGIT / 700) ** 2
"""Before any game, strengths are taken to spread by 700 Elo. That keeps an unbeaten bot's finite."""
BORROWED_MAZES = 4
"""A pairing's scatter is mixed with this many mazes' worth of the whole field's, as few mazes say little of it."""
MAX_STEPS = 200
TOLERANCE = 1e-9

Floats = NDArray[np.float64]


@dataclass(slots=True)
class Meetings:
    """Sums over the mazes on which two bots met. The points are the first one's."""

    mazes: int = 0
    games: int = 0
    points: float = 0
    games_squared: int = 0
    points_squared: float = 0
    games_by_points: float = 0

    def add(self, games: int, points: float) -> None:
        self.mazes += 1
        self.games += games
        self.points += points
        self.games_squared += games * games
        self.points_squared += points * points
        self.games_by_points += games * points


@dataclass(frozen=True, slots=True)
class Rating:
    """`margin` is half the width of the interval, which is for the distance from the field's mean."""

    rating: float
    margin: float


def fit_ratings(bots: int, meetings: Mapping[tuple[int, int], Meetings]) -> list[Rating]:
    """The bots are numbered from 0."""
    first, second = np.array(list(meetings), dtype=np.intp).reshape(-1, 2).T
    sums = np.array([*map(astuple, meetings.values())], dtype=np.float64).reshape(-1, 6)
    mazes, games, points, games_squared, points_squared, games_by_points = sums.T

    def by_bot(weights: Floats) -> Floats:
        """The matrix that these weights on the pairings make, together with the prior."""
        matrix = np.zeros((bots, bots))
        np.add.at(matrix, (first, second), -weights)
        matrix += matrix.T
        np.fill_diagonal(matrix, PRIOR_PRECISION - matrix.sum(axis=1))
        return matrix

    strengths = np.zeros(bots)
    for _ in range(MAX_STEPS):
        expected = (1 + np.tanh((strengths[first] - strengths[second]) / 2)) / 2
        variance = games * expected * (1 - expected)
        surplus = points - games * expected
        slope = np.bincount(first, surplus, bots) - np.bincount(second, surplus, bots) - PRIOR_PRECISION * strengths
        step = np.linalg.solve(by_bot(variance), slope)
        if (longest := np.abs(step).max()) < TOLERANCE:
            break
        # Newton's method can overshoot from afar.
        strengths += step / max(1, longest)

    # The two games on a maze are not independent, so the error is taken from how the mazes' totals scatter.
    scatter = points_squared - 2 * expected * games_by_points + expected**2 * games_squared
    inverse = np.linalg.inv(by_bot(variance))
    leverage = variance * (inverse[first, first] + inverse[second, second] - 2 * inverse[first, second])
    # The fit has used up part of the scatter. With little to go on, assume the worst: that a maze's games always agree.
    dispersion = (scatter.sum() + 2) / ((variance * (1 - leverage / mazes)).sum() + 1)
    spread = (mazes * scatter + BORROWED_MAZES * dispersion * variance) / (mazes - leverage + BORROWED_MAZES)
    centred = inverse - inverse.mean(axis=0)
    errors = np.sqrt(((centred @ by_bot(spread)) * centred).sum(axis=1))
    return [
        Rating(round(MEAN_RATING + ELO_PER_LOGIT * float(strength), 1), round(Z_95 * ELO_PER_LOGIT * float(error), 1))
        for strength, error in zip(strengths, errors, strict=True)
    ]
