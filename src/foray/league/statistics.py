"""Elo, its interval and the sequential test, as pure functions of counts.

`counts[i]` is how many trials scored `i / (len(counts) - 1)`. For pairs of matches there are five counts: of 0, 0.5, 1,
1.5 and 2 points. Trials are independent, which the two matches of a pair are not.
"""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

Z_95 = 1.959964
# What a count of zero is taken as, so that every score is possible. fastchess uses the same.
NEARLY_NEVER = 1e-3
CAUTION = 0.5
"""Each end of an interval is worked out as if this much of a further trial had gone wholly its way."""
WELL_SEEN = 15
"""The caution is halved once both the best and the worst score have been seen this often."""
ROOT_STEPS = 2**44


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


def mean_score(counts: Sequence[float]) -> float:
    return sum(index * count for index, count in enumerate(counts)) / (len(counts) - 1) / sum(counts)


def log_likelihood(counts: Sequence[float], score: float) -> float:
    """How likely the counts are if the true mean is `score`, as a logarithm and up to a constant.

    It takes the likeliest distribution that has this mean, as Van den Bergh's generalised SPRT does.
    """
    terms = [(count or NEARLY_NEVER, index / (len(counts) - 1) - score) for index, count in enumerate(counts)]

    def is_past(multiplier: float) -> bool:
        return sum([count * gap / (1 + multiplier * gap) for count, gap in terms]) < 0

    multiplier = _turning_point(is_past, -1 / (1 - score), 1 / score)
    return -sum(count * math.log1p(multiplier * gap) for count, gap in terms)


def score_interval(counts: Sequence[int]) -> tuple[float, float]:
    """The 95% likelihood interval of the mean score. It holds for a few trials too, and when all of them agree."""
    return _lowest_score(counts), 1 - _lowest_score(counts[::-1])


def _lowest_score(counts: Sequence[int]) -> float:
    if not any(counts[1:]):
        return 0.0
    cautious = [counts[0] + CAUTION / (1 + (min(counts[0], counts[-1]) / WELL_SEEN) ** 2), *counts[1:]]
    return _turning_point(lambda mean: log_likelihood(cautious, mean) > -(Z_95**2) / 2, 0, mean_score(cautious))


@dataclass(frozen=True, slots=True)
class Elo:
    """An Elo difference and its 95% interval. An end is None if the matches set no bound on that side."""

    estimate: float
    low: float | None
    high: float | None

    @staticmethod
    def of(counts: Sequence[int], scale: float = 1) -> "Elo":
        # A clean sweep counts as the least step short of one, which keeps it finite.
        step = 1 / (len(counts) - 1) / sum(counts)
        score = min(max(mean_score(counts), step), 1 - step)
        low, high = (round(scale * elo_of(end), 2) if 0 < end < 1 else None for end in score_interval(counts))
        return Elo(round(scale * elo_of(score), 2), low, high)


class Decision(StrEnum):
    BETTER = "better"
    NOT_BETTER = "not_better"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Sprt:
    """A sequential test, which decides between two Elo differences as soon as the matches allow.

    It errs at the rate `alpha` if `elo0` is true, and at the rate `beta` if `elo1` is. Here 60 pairs of matches were
    split, the new bot won both matches in 40 pairs, and it lost both in 5:

    >>> test = Sprt(elo0=0, elo1=20)
    >>> print(test.decide(test.llr([5, 0, 60, 0, 40])))
    better
    """

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[int], scale: float = 1) -> float:
        """The log-likelihood ratio. `scale` is the Elo difference that one Elo of the trials stands for."""
        return log_likelihood(counts, score_of(self.elo1 / scale)) - log_likelihood(counts, score_of(self.elo0 / scale))

    def decide(self, llr: float) -> Decision:
        lower, upper = self.bounds
        return Decision.BETTER if llr >= upper else Decision.NOT_BETTER if llr <= lower else Decision.UNDECIDED


def _turning_point(is_past: Callable[[float], bool], low: float, high: float) -> float:
    """Where `is_past` turns true, strictly between the ends."""

    def at(step: int) -> float:
        return low + (high - low) * step / ROOT_STEPS

    return at(bisect(range(ROOT_STEPS - 1), False, lo=1, key=lambda step: is_past(at(step))))
