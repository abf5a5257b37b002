"""Values and containers of several types, with no annotations or with wrong ones."""

import math
from collections import namedtuple
from enum import IntEnum
from typing import NamedTuple

Pair = namedtuple("Pair", "left right", defaults=[None])


class Point(NamedTuple):
    x: int
    y: int


class Rank(IntEnum):
    LOW = 1


class Counter:
    def __init__(self):
        self.n = 7

    def halve(self):
        self.n = self.n / 2


class Box:
    def __init__(self) -> None:
        self.x: int | None = 1

    def key(self, item: int) -> int:
        self.x = None
        return item


def show(tile: tuple[int, int], number: int) -> None:
    print((tile, number))


def double(value: int) -> int:
    return value * 2


def describe(value):
    if isinstance(value, bool):
        return "flag"
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, (list, tuple)):
        return [describe(item) for item in value]
    return value.upper() if value else value


def fill(items, count):
    for n in range(count):
        items.append(n / 2 if n % 2 else n)


def flatten(nested):
    flat = []
    for item in nested:
        if isinstance(item, list):
            flat += flatten(item)
        else:
            flat.append(item)
    return flat


def paths(n, path=()):
    return [path] if n == 0 else paths(n - 1, path + (n,)) + paths(n - 1, path + ("-",))


def trie_of(words):
    root = {}
    for word in words:
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
        node["$"] = True
    return root


def keyword_order():
    xs, ys = [1], [2]

    def grow():
        xs.append(9)
        return "\n"

    print(xs or ys, end=grow())


def main():
    best = math.inf
    for steps in [4, 3, 2**53 + 1]:
        best = min(best, steps)
    print(best, min(math.inf, 2**53 + 1), [1, 2.5, True], Counter().n, sum([0.5, 1]), sum([]), 2 ** (best - 4))
    show(Point(1, 2), Rank.LOW)
    print([Point(1, 2), (3, 4), Pair(1), Pair("a", 2.5)], Pair(1, 2)._asdict())
    keyword_order()
    box = Box()
    if box.x is not None:
        sorted([2, 1], key=box.key)
        print(box.x)
    print(double(2), double(2.5), double("ab"), double([1]), double(True))
    print(describe([1, 2.5, "a", None, True, (3, ["b"])]))
    items = []
    fill(items, 4)
    print(items, sorted(items, reverse=True), max(items), {1: "a", 1.0: "b", True: "c", "1": None})
    print(flatten([1, [2, [3, ["four"]], 5.0], []]), paths(3))
    print(trie_of(["to", "tea", "t"]))
    nest = []
    for n in range(12):
        nest = [n, nest]
    chain = None
    for n in range(12):
        chain = (n, chain)
    print(nest, chain, flatten(nest))
    record = {"name": "ant", "seen": [1, 2], "speed": 1.5, "home": None}
    record["seen"].append(3)
    record["speed"] += 1
    print(record, record.get("age", "unknown"), [type(value).__name__ for value in record.values()])
    words = "1 2 x".split()
    words[0] = int(words[0])
    steps = [lambda n: n + 1, abs, double, str]
    print(words, [step(-2) for step in steps], 0 or "" or [0], 1 and None, type(best), type(1.0) is float)
    for source in ([1, 2], "ab", (1.5, None), range(2), {"k": 1}):
        print([item for item in source], len(source))
