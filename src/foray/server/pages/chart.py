"""Where the parts of a team's rating chart go. Every place is in percent, from the top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from foray.server.ladder.models import RatingPoint

STEPS = (25, 50, 100, 200, 500, 1000, 2000, 5000)
MOST_LINES = 5
LABEL_WIDTH = 7
LEAST_TAIL = 0.1
"""The present rating gets at least this share of the width that the history takes."""


@dataclass(frozen=True, slots=True)
class Chart:
    line: str
    band: str
    """The outline of the 95% intervals."""
    levels: list[tuple[int, float]]
    """Round ratings, each with its height."""
    versions: list[tuple[int, float, float, bool]]
    """Each version's number, the place of its first rating, and whether there is room for its label."""
    began: datetime
    ended: datetime


def chart_of(points: Sequence[RatingPoint], until: datetime) -> Chart | None:
    """A rating holds until the next point, so the line is made of steps."""
    if not points:
        return None
    began, last = points[0].at, points[-1].at
    until = max(until, last)
    seconds = max((until - began).total_seconds(), (1 + LEAST_TAIL) * (last - began).total_seconds(), 1)
    # The first intervals are very wide, and would flatten the line.
    ends = [*(point.rating for point in points), points[-1].low, points[-1].high]
    step = next((step for step in STEPS if max(ends) - min(ends) <= step * (MOST_LINES - 1)), STEPS[-1])
    bottom, top = step * math.ceil(min(ends) / step - 1), step * math.floor(max(ends) / step + 1)
    across = [round(100 * (point.at - began).total_seconds() / seconds, 2) for point in points]

    def height(rating: float) -> float:
        return round(100 * (top - min(max(rating, bottom), top)) / (top - bottom), 2)

    def steps(ratings: list[float]) -> list[str]:
        spans = zip(across, [*across[1:], 100], ratings, strict=True)
        return [f"{x},{height(rating)}" for left, right, rating in spans for x in (left, right)]

    versions, free_until = [], math.inf
    for index in reversed(range(len(points))):
        if index == 0 or points[index - 1].version != points[index].version:
            has_room = across[index] <= free_until
            free_until = across[index] - LABEL_WIDTH if has_room else free_until
            versions.append((points[index].version, across[index], height(points[index].rating), has_room))
    return Chart(
        line=" ".join(steps([point.rating for point in points])),
        band=" ".join([*steps([point.high for point in points]), *steps([point.low for point in points])[::-1]]),
        levels=[(rating, height(rating)) for rating in range(bottom, top + 1, step)],
        versions=versions,
        began=began,
        ended=until,
    )
