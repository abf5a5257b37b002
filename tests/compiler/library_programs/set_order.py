import copy
import random
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple


class Colour(Enum):
    RED = 1
    GREEN = 2
    BLUE = 3


class Level(IntEnum):
    LOW = 9
    HIGH = 1


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class Point(NamedTuple):
    x: int
    y: float


@dataclass(frozen=True)
class Edge:
    start: str
    end: int


class Named:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        return self.name == other.name

    def __hash__(self):
        return hash(self.name) * 1_000_003

    def __repr__(self):
        return self.name


class Plain:
    def __init__(self, size):
        self.size = size


def hashes():
    print([hash(n) for n in (0, -1, -2, 2**31 - 1, 2**31, -(2**31), 2**62, -(2**63))], hash(True), hash(None))
    print([hash(x) for x in (0.0, -1.0, 0.1, -2.5, 1e300, 5e-324, float("inf"), -float("inf"))])
    print([hash(text) for text in ("", "a", "four", "fives", "eight ok", "naïve", "αβγ", "a🐜")], hash(b"bytes"))
    print(hash(()), hash((1, "a", (2.5, None))), hash(tuple(range(20))), hash(frozenset([1, 2, 9])), hash(range(2, 9)))
    print(hash(Colour.RED), hash(Level.LOW), hash(Side.LEFT), hash(Point(1, 2)), hash(Edge("a", 1)), hash(Named("n")))


def displays():
    print(
        {8, 0}, {8, 0, 16}, {24, 16, 8, 0, 32, 3}, {"north", "x y"}, {"a", "b", "c", "d", "e"}, {(1, 2), (2, 1), (0, 0)}
    )
    print([n for n in {16, 8}], [n for n in {40, 32, 24, 16, 8}], set(), frozenset(), frozenset("ant"))
    groups = [{1, 2, 9}, {9, 2}, {17, 9}]
    print(set.intersection(*groups), set.union(*groups), set().union(*groups), {"north", "south", "east"} > {"east"})
    frozen = frozenset([8, 16, 24, 32, 40, 48, 56, 64, 72, 1, 2, 3, 4, 5, 6, 7, 9])
    print(frozenset(frozen), set(frozen), copy.copy(set(frozen)), copy.deepcopy(frozen))
    few, many = {8, 16}, set(range(0, 200, 8))
    print({1, *few, 24}, {*many}, {*[32, 0, 8]}, set({64: 1, 0: 2, 32: 3, 8: 4, 16: 5}), {n * 8 for n in range(9)})
    print(set(Colour), set(Level), set(Side), {Edge("a", n) for n in range(5)}, {Named(name) for name in "ants"})
    print({1, 2.5, "x", None, (1,)}, {frozenset([n, 9]) for n in range(4)}, {Point(n, 0.5) for n in range(3)})


def operations(make):
    sets = [set(), set(), set()]
    for turn in range(300):
        one, other, item = random.choice(sets), random.choice(sets), make()
        items, kind = [make() for _ in range(random.choice([2, 6, 30]))], random.randrange(24)
        table = dict.fromkeys(items)
        if kind < 4:
            one.add(item)
        elif kind < 7:
            one.discard(item)
        elif kind < 9 and one:
            print(one.pop())
        elif kind < 12:
            one.update(random.choice([items, items[:1]]), other)
        elif kind == 12:
            one -= other
        elif kind == 13:
            one &= other
        elif kind == 14:
            one ^= other
        elif kind == 15:
            one.difference_update(items)
        elif kind == 16:
            one.symmetric_difference_update(table)
        elif kind == 17:
            one.update(table)
        elif kind == 18:
            sets[turn % 3] = random.choice([one | other, one & other, one - other, one ^ other, one.copy()])
        elif kind == 19:
            print(one.union(items), one.intersection(items), one.difference(table), one.symmetric_difference(items))
        elif kind == 20:
            print(table.keys() | one, table.keys() & one, table.keys() - one, one - table.keys(), one ^ table.keys())
        elif kind == 21:
            print(frozenset(one) - other, one <= other, one.isdisjoint(items), one == frozenset(other))
        print(hash(tuple(one)), end=" ")


def in_no_order():
    objects = {Plain(size) for size in (3, 1, 2)}
    print(sum(one.size for one in objects), max(one.size for one in objects), all(one.size for one in objects))
    print(sorted({one.size % 2 for one in objects}), len(objects | objects), len(objects - set(objects)))


def main():
    hashes()
    displays()
    operations(lambda: random.randrange(-8, 40) * 4)
    operations(lambda: (random.randrange(6), random.choice("abcdef")))
    in_no_order()
