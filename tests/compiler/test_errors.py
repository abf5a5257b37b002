"""A run-time error has a Python exception's name, and the line of the user's that caused it."""

import pytest

from tests.compiler.harness import FILE, as_wasm, natively, on_cpython

HEAD = """
import heapq
import math
from collections import defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

class Side(Enum):
    LEFT = 1

class Late:
    def set(self) -> None:
        self.value = 1

@dataclass
class Node:
    after: "Node | None" = None

class Unsure:
    def __bool__(self): return 1

class Shaped(Protocol):
    pass

def forever(n: int) -> int: return forever(n + 1) + 1
def wide(n: int, t: tuple[WIDE]) -> int: return wide(n + 1, t) + t[n % 200]
def needs_int(n: int) -> int: return n + 1
def define() -> None:
    global later
    later = 1

def main(case: int) -> None:
    zero, big, xs, table, queue = case - case, 2**62 + case - case, [1, 2], {1: 2}, deque([1])
    nothing = table.get(0)
""".replace("WIDE", ", ".join(["int"] * 200))

AS_ON_CPYTHON = {
    "IndexError": [
        "xs[2]",
        "xs[-3] = 0",
        "del xs[5]",
        "xs.pop(2)",
        "xs[:0].pop()",
        "'ab'[big]",
        "(1, 2)[zero + 2]",
        "b'a'[1]",
        "range(3)[3]",
        "queue[1]",
        "queue.pop(); queue.popleft()",
        "deque([1], 1).insert(0, 2)",
        "heapq.heappop(xs[:0])",
        "[][0].anything",
        "sorted(xs, key=lambda x: xs[x])",
    ],
    "KeyError": [
        "table[0]",
        "del table[0]",
        "table.pop(0)",
        "table.clear(); table.popitem()",
        "{1}.remove(2)",
        "Side['UP']",
    ],
    "ZeroDivisionError": [
        "1 // zero",
        "1 % zero",
        "1 / zero",
        "big / zero",
        "1.5 / zero",
        "1.5 // zero",
        "1.5 % zero",
        "0.0 ** (zero - 1)",
    ],
    "ValueError": [
        "xs.index(3)",
        "xs.remove(3)",
        "a, b, c = xs",
        "[a] = xs",
        "a, b, c, *rest = xs",
        "xs[::zero]",
        "xs[::2] = [1, 2]",
        "range(1, 2, zero)",
        "min(xs[:0])",
        "list(zip(xs, 'a', strict=True))",
        "1 << zero - 1",
        "int('1.5')",
        "float('1e')",
        "int(math.nan)",
        "chr(-1)",
        "bytearray([256])",
        "bytes.fromhex('f')",
        "'a'.split('')",
        "'a'.index('b')",
        "f'{1.5:d}'",
        "math.sqrt(-1)",
        "math.log(zero)",
        "Side(2)",
        "deque(xs, -1)",
        "raise ValueError(f'bad {xs}')",
    ],
    "OverflowError": ["int(math.inf)", "math.exp(1000)", "10.0 ** (zero + 400)", "(256).to_bytes(1)"],
    "TypeError": [
        "not Unsure()",
        "Shaped()",
        "Late[int]()",
        "len(int | str)",
        "needs_int(nothing)",
        "nothing + 1",
        "nothing < 1",
        "ord('ab')",
        "[None, xs][0][0]",
        "sorted([(1, Late()), (1, Late())])",
    ],
    "AttributeError": ["Node().after.after", "Late().value"],
    "RuntimeError": [
        "[table.pop(key) for key in table]",
        "[queue.append(1) for _ in queue]",
        "[table.clear() for _ in reversed(table)]",
    ],
    "StopIteration": ["next(x for x in xs if x > 2)"],
    "AssertionError": ["assert zero", "assert not xs, xs"],
    "UnboundLocalError": ["print(unset); unset = 1", "gone = 1; del gone; print(gone)"],
    "NameError": ["print(later)"],
    "RecursionError": ["forever(0)", f"wide(0, {(0,) * 200})"],
    "NotImplementedError": ["raise NotImplementedError"],
}
# Where going on would give another answer than CPython's.
ONLY_COMPILED = {
    "OverflowError": [
        "big + big",
        "-big - big - 1",
        "big * 2",
        "big << 1",
        "-(-big - big)",
        "abs(-big - big)",
        "(-big - big) // -1",
        "3 ** (zero + 40)",
        "sum([big, big])",
        "int(1e19)",
        "int('9223372036854775808')",
    ],
    "ValueError": ["(zero - 8.0) ** 0.5", "math.nan in [math.nan]"],
    "NotImplementedError": ["'ß'.upper()", "'٣'.isdigit()", "repr('\\u200b')", "print(defaultdict(lambda: 0, table))"],
    "MemoryError": ["print(len(xs * big))"],
}
CASES = [(name, code) for group in (AS_ON_CPYTHON, ONLY_COMPILED) for name, codes in group.items() for code in codes]
SHARED = sum(map(len, AS_ON_CPYTHON.values()))
PROGRAM = HEAD + "".join(f"    if case == {index}: {code}\n" for index, (_, code) in enumerate(CASES))
PROGRAM += "    print('done')\n"


def line_of(text):
    return next(number for number, line in enumerate(PROGRAM.split("\n"), 1) if text in line)


@pytest.fixture(scope="module", params=[as_wasm, natively])
def program(request):
    return request.param(PROGRAM)


def test_errors_are_those_of_cpython(program):
    expected = {code: on_cpython(PROGRAM, index).error for index, (_, code) in enumerate(CASES[:SHARED])}
    assert [error.split()[0] for error in expected.values()] == [name for name, _ in CASES[:SHARED]]
    assert {code: program.run(index).error for index, (_, code) in enumerate(CASES[:SHARED])} == expected


def test_what_cannot_be_matched_is_an_error(program):
    cases = list(enumerate(CASES))[SHARED:]
    expected = {code: f"{name} at {FILE}:{line_of(f'case == {index}:')}" for index, (name, code) in cases}
    assert {code: program.run(index).error for index, (_, code) in cases} == expected


def test_the_host_can_call_again_after_an_error(program):
    assert program.run(CASES.index(("RecursionError", "forever(0)"))).error
    assert program.run(-2).printed == "done\n"


DEEP = """
import functools, sys

def depth(n): return depth(n - 1) + 1 if n else 0

@functools.cache
def remembered(n): return remembered(n - 1) + 1 if n else 0

def main(case: int) -> None:
    if case == 1: sys.setrecursionlimit(5000)
    print(remembered(900) if case == 0 else depth(4000))
"""


def test_a_program_may_raise_its_limit_on_depth():
    program = as_wasm(DEEP)
    assert [program.run(case).printed for case in (0, 2, 1, 2)] == ["900\n", "", "4000\n", "4000\n"]


UNCATCHABLE = """
def closing():
    try:
        yield 1
    finally:
        print("closed")

def counting():
    yield from range(3)

def passing_on(source):
    yield from source

def main(case: int) -> None:
    source = counting()
    try:
        if case == 0: print(2**62 * (case + 2))
        if case == 1: print((case + 0.5) is (case + 0.5))
        if case == 2: print(next(closing()))
        if case == 3: print(next(passing_on(source)), list(source))
        if case == 4: print(next(passing_on(source)), source.close())
    except Exception:
        print("caught")
"""


def test_no_handler_sees_an_error_that_cpython_would_not_raise():
    program = as_wasm(UNCATCHABLE)
    outcomes = [program.run(case) for case in range(5)]
    assert not any("caught" in outcome.printed for outcome in outcomes)
    assert [outcome.error.split()[0].rstrip(":") for outcome in outcomes] == [
        "OverflowError",
        *["NotImplementedError"] * 4,
    ]


SHARED_ITERATORS = """
from itertools import chain

def counting():
    yield from range(4)

def passing_on(source):
    yield from source

def main(case: int) -> None:
    source = counting()
    joined = chain(source, [9])
    print(next(passing_on(joined)), next(joined), next(source), list(passing_on(source)), list(source))
"""


def test_an_iterator_that_cpython_would_not_close_goes_on_after_a_yield_from():
    assert as_wasm(SHARED_ITERATORS).run(0).printed == "0 1 2 [3] []\n"
