"""Prints how deep it can go in several ways, and then recurses where Python has no check."""

import contextlib
import functools
import sys

sys.setrecursionlimit(1_000_000)
reached = 0


def through(wrap):
    @wrap
    def descend(depth):
        global reached
        reached = depth
        descend(depth + 1)

    with contextlib.suppress(RecursionError):
        descend(0)
    return reached


def setup(world):
    print(through(functools.cache), through(functools.partial))
    print(through(lambda function: lambda depth: sorted([depth], key=function)))


def tick(world):
    nested = ()
    for _ in range(1_000 * world.tick):
        nested = (nested,)
    print(hash(nested))
    return ["Stop"] * 3
