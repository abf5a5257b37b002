import heapq
import math
import random
from collections import OrderedDict, deque
from functools import reduce
from itertools import combinations


def shown(act):
    try:
        print(act())
    except Exception as error:
        print(type(error).__name__, error)


def stored(items, index):
    items[index] = 1


def deleted(items, index):
    del items[index]


def unpacked(items):
    first, second = items
    return first


def growing(items, grow):
    for item in items:
        grow(item + 10)


def sequences(few, text, table, line):
    for act in (
        *(lambda: few[5], lambda: stored(few, 5), lambda: deleted(few, 5), lambda: few.pop(5), lambda: few[:0].pop()),
        *(lambda: few.remove(7), lambda: few.index(7), lambda: tuple(few).index(7), lambda: tuple(few)[5]),
        *(lambda: text[9], lambda: text.encode()[9], lambda: range(2)[5], lambda: range(0, 1, 0), lambda: few[text]),
        *(
            lambda: few[0.5],
            lambda: stored(few, 0.5),
            lambda: unpacked(few * 2),
            lambda: unpacked(text),
            lambda: unpacked(few[:1]),
            lambda: table["b"],
            lambda: table.pop((1, 2)),
            lambda: {}.popitem(),
        ),
        *(lambda: set(few).remove(7), lambda: set(few[:0]).pop(), lambda: line[5], lambda: line.remove(7)),
        *(lambda: OrderedDict(table).move_to_end("b"), lambda: min(few[:0]), lambda: max(few[:0])),
        *(
            lambda: heapq.heappop(few[:0]),
            lambda: sum(text),
            lambda: reduce(max, few[:0]),
            lambda: list(combinations(few, -1)),
        ),
        *(lambda: growing(line, line.append), lambda: set(few) | few, lambda: abs(text), lambda: round(text)),
    ):
        shown(act)


def words(text, zero):
    for act in (
        *(
            lambda: text.index("z"),
            lambda: text.split(""),
            lambda: text.join([text, zero]),
            lambda: {[zero]: 1},
            lambda: chr(0.5),
            lambda: zero in text,
            lambda: ord(text),
            lambda: ord(zero),
        ),
        *(lambda: chr(zero - 1), lambda: int(text), lambda: int("12", 2), lambda: int("010", 0), lambda: int(None)),
        *(lambda: int(zero, 2), lambda: float(text), lambda: float("1e"), lambda: float([zero]), lambda: bin(0.5)),
        *(lambda: format(zero, "s"), lambda: format(text, "d"), lambda: format([zero], "d"), lambda: "%d" % text),
        *(lambda: "%s %s" % zero, lambda: "%s" % (zero, zero), lambda: "%y" % zero, lambda: "{} {}".format(zero)),
        *(lambda: "{a}".format(), lambda: bytes(text), lambda: input("? "), lambda: 1 % zero, lambda: 1.5 // zero),
        *(lambda: int(math.inf), lambda: int(math.nan), lambda: pow(2, -1, 4), lambda: (zero - 1).to_bytes()),
        *(lambda: math.sqrt(text), lambda: math.log(zero), lambda: math.factorial(-1), lambda: math.factorial(0.5)),
        *(
            lambda: math.comb(1, -1),
            lambda: random.randint(3, 1),
            lambda: random.choice(""),
            lambda: random.randrange(3, 1),
        ),
    ):
        shown(act)


def main():
    sequences([1, 2], "abc", {"a": 1}, deque([1, 2]))
    words("abc", 0)
    for act in (lambda: b"\xff".decode(), lambda: "é".encode("ascii")):
        try:
            act()
        except UnicodeError as error:
            print(type(error).__name__)
    numbers, table = {1, 2}, {1: 2}
    shown(lambda: growing(numbers, numbers.add))
    shown(lambda: growing(table, lambda key: table.update({key: 0})))
