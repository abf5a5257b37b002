"""The functions of `operator`, the comparisons of `total_ordering`, and unions of types."""

import operator
from dataclasses import dataclass, field
from functools import total_ordering, wraps
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class Ranked(Generic[T]):
    rank: int
    tags: list = field(default_factory=list)


@total_ordering
class Less(Ranked):
    def __lt__(self, other):
        return self.rank < other.rank


@total_ordering
class AtMost(Ranked):
    def __le__(self, other):
        return self.rank <= other.rank


@total_ordering
class Greater(Ranked):
    def __gt__(self, other):
        return self.rank > other.rank


@total_ordering
class AtLeast(Ranked):
    def __ge__(self, other):
        return self.rank >= other.rank


def compare(cls):
    for one, other in ((cls(rank), cls(1)) for rank in range(3)):
        print(one < other, one <= other, one > other, one >= other)


def halve(number, places=0):
    """Half of it."""
    return number / 2


def main():
    compare(Less), compare(AtMost), compare(Greater), compare(AtLeast)
    print([function(13, 3) for function in (operator.sub, operator.floordiv, operator.mod, operator.xor, operator.pow)])
    print([function(13, 3) for function in (operator.isub, operator.ior, operator.iand, operator.irshift)])
    print(operator.pos(True), operator.truth([]), operator.is_not(1, None), operator.contains("ab", "b"))
    items = [1]
    print(operator.imul(items, 2) is items, operator.concat(items, [2]), Ranked[int](1))
    print([isinstance(value, str | None | list) for value in (1, None, "", [])], (int | str) == (int, str))
    print(wraps(halve)(lambda: 0).__doc__)
    for mistake in (lambda: halve(1, 2, 3), lambda: compare(1, 2), lambda: reversed(1), lambda: pow(2.0, 1, 3)):
        try:
            mistake()
        except TypeError as error:
            print(error)
