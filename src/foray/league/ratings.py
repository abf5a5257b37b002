"""Bradley-Terry ratings on the Elo scale, fitted to all matches at once, with 95% intervals.

The best-fitting ratings and their standard errors mislead when many pairings are clean sweeps, because a sweep says
only that a gap is large. So this works out the whole range of strengths that the matches allow (the posterior), by
expectation propagation. How widely the field is spread is learnt from the matches too, and the doubt about that is
part of each interval.
"""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import NDArray

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
NARROWEST, WIDEST = math.log(150 / ELO_PER_LOGIT), math.log(1600 / ELO_PER_LOGIT)
"""The range of a field's spread: the logarithm of the standard deviation of its strengths."""
TAIL = 0.019
"""What an interval leaves out at each end. It is under 2.5% to make up for the approximations."""
BORROWED_VARIANCE = 2
"""A few mazes say little of how results scatter, so this much of a cautious guess is mixed with them."""
NEGLIGIBLE_LOG_WEIGHT = -3
MAX_STEPS = 100
TOLERANCE = 0.01
"""A fit has settled when no strength moves by more than this share of its own uncertainty."""
DAMPING = 0.8
MOST_NODES, FEWEST_NODES, NODES_IN_ALL = 24, 5, 200_000

Floats = NDArray[np.float64]


@dataclass(slots=True)
class Meetings:
    """Sums over the mazes on which two bots met. The points are the first bot's."""

    matches: int = 0
    points: float = 0
    paired_matches: int = 0
    """The matches on mazes where both were finished."""
    splits: float = 0
    """The product of the two bots' points on each such maze, which is 0 if one bot won both matches."""

    def add(self, matches: int, points: float) -> None:
        """Count the one or two matches of a maze."""
        self.matches += matches
        self.points += points
        if matches == 2:
            self.paired_matches += 2
            self.splits += points * (2 - points)


@dataclass(frozen=True, slots=True)
class Rating:
    """A rating and its 95% interval, in a field whose mean is 1500."""

    rating: float
    low: float
    high: float


def fit_ratings(bots: int, meetings: Mapping[tuple[int, int], Meetings]) -> list[Rating]:
    """Rate bots that are numbered from 0."""
    if not bots:
        return []
    fit = _Fit(bots, meetings)
    fit.settle(learns=True)
    log_weights, means, errors = map(np.array, zip(*_over_spreads(fit), strict=True))
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    columns = weights @ means, *(_quantile(share, weights, means, errors) for share in (TAIL, 1 - TAIL))
    rows = MEAN_RATING + ELO_PER_LOGIT * np.column_stack(columns)
    return [Rating(*(round(value, 1) for value in row)) for row in rows.tolist()]


class _Fit:
    """A normal approximation to the strengths, in logits, for one spread of the field.

    Each pairing's evidence about the gap between its bots is stood in for by `exp(pull * gap - firmness * gap**2 / 2)`.
    """

    def __init__(self, bots: int, meetings: Mapping[tuple[int, int], Meetings]) -> None:
        self.bots = bots
        self.first, self.second = np.array(list(meetings), dtype=np.intp).reshape(-1, 2).T
        sums = map(attrgetter("matches", "points", "paired_matches", "splits"), meetings.values())
        self.matches, self.points, self.paired, self.splits = np.array(list(sums), dtype=np.float64).reshape(-1, 4).T
        # With a great many pairings each one matters little, and a coarser integral will do.
        nodes, weights = hermegauss(min(max(NODES_IN_ALL // (len(meetings) + 1), FEWEST_NODES), MOST_NODES))
        self.nodes, self.log_node_weights = nodes[:, None], np.log(weights)[:, None]
        self.log_spread = (NARROWEST + WIDEST) / 2
        self.dispersion = 1.0
        """How many times more a maze's points vary than they would if its two matches were independent."""
        self.means = np.zeros(bots)
        self.variances = np.zeros_like(self.matches)
        """How much each pairing's points would vary if the matches on a maze were independent."""
        self.covariance: NDArray[np.floating] = np.zeros((bots, bots))
        self._start_at_best_fit()

    def settle(self, *, learns: bool = False) -> None:
        """Refine the stand-ins until they agree. With `learns`, the spread and the dispersion are fitted too."""
        for step in range(MAX_STEPS):
            earlier = self.means
            self.covariance = np.linalg.inv(self._precision(self.firmness))
            self.means = self.covariance @ self._by_bot(self.pull)
            self._refine()
            if learns:
                self._learn()
            # All strengths could shift together, which no match can show and no rating does.
            doubt = np.diag(self.covariance) - self.covariance.mean()
            if step and ((self.means - earlier) ** 2 <= TOLERANCE**2 * doubt).all():
                break

    def evidence_slope(self) -> float:
        """How fast the logarithm of the results' probability grows with `log_spread`."""
        return float((self.means @ self.means + self.covariance.trace()) * self._prior() - self.bots)

    def errors(self) -> Floats:
        """The standard deviation of each bot's distance from the mean, given how its own pairings scatter."""
        scatter = 2 * self.variances - self.splits + BORROWED_VARIANCE * self.dispersion
        ratios = np.maximum(scatter, BORROWED_VARIANCE) / (self.variances + BORROWED_VARIANCE) / self.dispersion
        centred = self.covariance - self.covariance.mean(axis=0)
        errors: Floats = np.sqrt(((centred @ self._precision(self.firmness * ratios)) * centred).sum(axis=1))
        return errors

    def _start_at_best_fit(self) -> None:
        for _ in range(MAX_STEPS):
            gaps = self.means[self.first] - self.means[self.second]
            expected = (1 + np.tanh(gaps / 2)) / 2
            self.firmness = self.matches * expected * (1 - expected)
            self.pull = self.points - self.matches * expected + self.firmness * gaps
            step = np.linalg.solve(self._precision(self.firmness), self._by_bot(self.pull)) - self.means
            # Newton's method can overshoot from afar.
            longest = np.abs(step[self.first] - step[self.second]).max(initial=0)
            self.means = self.means + step / max(1, longest / 2)
            if np.abs(step).max() < TOLERANCE:
                break

    def _refine(self) -> None:
        """Move each stand-in toward the one that gives its gap the mean and variance that its real evidence would."""
        first, second, covariance = self.first, self.second, self.covariance
        gap = self.means[first] - self.means[second]
        variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
        gaps = gap + np.sqrt(variance) * self.nodes
        odds = np.exp(-np.abs(gaps))
        evidence = (self.points * gaps - self.matches * (np.maximum(gaps, 0) + np.log1p(odds))) / self.dispersion
        log_weights = self.log_node_weights + evidence - (self.pull - self.firmness / 2 * gaps) * gaps
        weights = np.exp(log_weights - log_weights.max(axis=0))
        weights /= weights.sum(axis=0)
        shift = (weights * self.nodes).sum(axis=0)
        # The floor keeps a step short when the nodes lie far from where the evidence is.
        narrowed = variance * np.maximum((weights * self.nodes**2).sum(axis=0) - shift**2, 0.25)
        change = np.maximum(1 / narrowed - 1 / variance, -self.firmness)
        self.firmness = self.firmness + DAMPING * change
        self.pull = self.pull + DAMPING * (change * gap + shift * np.sqrt(variance) * (1 / variance + change))
        self.variances = self.paired * (weights * odds / (1 + odds) ** 2).sum(axis=0)

    def _learn(self) -> None:
        # The two matches on a maze often go the same way, and are then worth less than two. At worst they are one.
        # Too high a figure makes a lopsided field seem narrower than it is, so the splits get the benefit of the doubt.
        splits = self.splits.sum()
        dispersion = max(1, 2 - (splits + 1.5 * math.sqrt(splits)) / (self.variances.sum() + 0.5))
        self.firmness, self.pull = (part * self.dispersion / dispersion for part in (self.firmness, self.pull))
        self.dispersion = dispersion
        # MacKay's update: the strengths' squares, shared among as many of them as the matches have pinned down.
        pinned = self.bots - self.covariance.trace() * self._prior()
        spread = math.sqrt((self.means @ self.means + 1 / self._prior()) / (pinned + 1))
        self.log_spread = min(max(math.log(spread), NARROWEST), WIDEST)

    def _prior(self) -> float:
        return math.exp(-2 * self.log_spread)

    def _by_bot(self, values: Floats) -> Floats:
        return np.subtract(*(np.bincount(side, values, self.bots) for side in (self.first, self.second)), dtype=float)

    def _precision(self, firmness: Floats) -> Floats:
        matrix = np.zeros((self.bots, self.bots))
        matrix[self.first, self.second] = -firmness
        matrix += matrix.T
        np.fill_diagonal(matrix, self._prior() - matrix.sum(axis=1))
        return matrix


def _over_spreads(likeliest: _Fit) -> list[tuple[float, Floats, Floats]]:
    """The log weight, the means and the errors at each plausible spread, in even steps outward from the likeliest."""
    found = [(0.0, likeliest.means, likeliest.errors())]
    stride = min(0.4, 3 / math.sqrt(likeliest.bots))
    for step in (stride, -stride):
        fit, log_weight = copy(likeliest), 0.0
        while NARROWEST <= fit.log_spread + step <= WIDEST:
            slope = fit.evidence_slope()
            fit.log_spread += step
            fit.settle()
            # The 1 makes all spreads in the range equally likely before any match.
            log_weight += step * ((slope + fit.evidence_slope()) / 2 + 1)
            if log_weight < NEGLIGIBLE_LOG_WEIGHT:
                break
            found.append((log_weight, fit.means, fit.errors()))
    return found


def _quantile(share: float, weights: Floats, means: Floats, errors: Floats) -> Floats:
    """For each bot, the strength that has this share of a mixture of normal distributions below it."""
    low: Floats = (means - 4 * errors).min(axis=0)
    high: Floats = (means + 4 * errors).max(axis=0)
    erf = np.vectorize(math.erf)
    for _ in range(24):
        middle = (low + high) / 2
        is_past = weights @ (1 + erf((middle - means) / errors / math.sqrt(2))) / 2 > share
        low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    return low
