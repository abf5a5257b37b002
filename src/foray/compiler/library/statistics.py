"""The averages of the `statistics` module."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from foray.compiler.library.exponentials import product_error

__all__ = ["StatisticsError", "fmean", "mean", "median", "mode"]


class StatisticsError(ValueError): ...


def mean(data: Iterable[Any]) -> Any:
    """The exact mean, rounded once. That of ints is an int if it is whole."""
    values = list(data)
    if not values:
        raise StatisticsError("mean requires at least one data point")
    total, count = sum(values), len(values)
    if not isinstance(total, float):
        return total // count if isinstance(total, int) and total % count == 0 else total / count
    near = math.fsum(values) / count
    return near + math.fsum([*values, -near * count, -product_error(near, float(count))]) / count


def fmean(data: Iterable[Any]) -> float:
    values = list(data)
    if not values:
        raise StatisticsError("fmean requires at least one data point")
    return math.fsum(values) / len(values)


def median(data: Iterable[Any]) -> Any:
    values = sorted(data)
    if not values:
        raise StatisticsError("no median for empty data")
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def mode(data: Iterable[Any]) -> Any:
    for value, _ in Counter(iter(data)).most_common(1):
        return value
    raise StatisticsError("no mode for empty data")
