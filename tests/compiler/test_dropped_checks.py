"""A check is dropped where it cannot fail, and nowhere else."""

import itertools
import operator

import pytest

from foray.compiler.passes import spans
from tests.compiler.harness import as_wasm, on_cpython, to_c

# Each line spoils, by some roundabout way, what would otherwise let a check go.
PRELUDE = """
import heapq
from collections import deque
from foray.typed import unsigned_shift_right

BIG = 2**62

class Box:
    def __init__(self):
        self.count, self.cells = 1, [1, 2, 3]

def shrink(rows):
    rows[0].pop()

def numbers(big):
    yield 1
    yield big

def doubled(number, times):
    return number if times == 0 else doubled(number + number, times - 1)

def spoil(box):
    box.count = BIG
    raise ValueError

def caught():
    box = Box()
    try:
        spoil(box)
    except ValueError:
        return box.count

def read(box):
    return box.count

def before_and_after(box):
    before = read(box)
    box.count = BIG
    return before + before - read(box)

def counted(start):
    while start > 0:
        start += 1

def summed():
    total = 0
    for _ in range(5):
        total += BIG // 2
    return total

def main(case: int):
"""
CASES = {
    "IndexError": [
        "row = [0] * 4; shrink([row]); print(row[3])",
        "row = [n for n in range(4)]; {1: row}[1].clear(); print(row[0])",
        "box = Box(); (lambda: box.cells.remove(2))(); print(box.cells[2])",
        "row = [1, 2, 3]; del row[1:]; print([row[n] for n in range(3)])",
        "row = [1, 2, 3]; row *= 0; print(row[0])",
        "row = [1, 2, 3]; short = [row.pop() for _ in row]; print(short[2])",
        "row = [n for n, _ in zip([1, 2, 3], [4, 5])]; print(row[2])",
        "row = [1, 2, 3]; heapq.heappop(row); print(row[2])",
        "print([[0] * n for n in (3, 2)][1][2])",
        "row = [0] * 4; print([row[n - 5] for n in range(5, -1, -1)])",
        "row = [0] * 4; print([row[n % 5] for n in range(-3, 0)])",
    ],
    "OverflowError": [
        "row = [1, 2]; [row][0][1] = BIG; print(row[1] + row[1])",
        "row = [1, 2]; row.extend(numbers(BIG)); print(row[3] * 2)",
        "queue = deque([(1, 1)]); queue.append((1, BIG)); print(queue[1][1] + queue[1][1])",
        "table = {'a': 1}; table.setdefault('b', -BIG); print(table['b'] - BIG - 1)",
        "row = sorted([BIG, 1])[::-1]; print(row[0] + row[0])",
        "print(doubled(1, 63))",
        "print(caught() + BIG)",
        "counted(BIG - 9 + BIG)",
        "print(summed())",
        "box = Box(); before_and_after(box); before_and_after(box)",
        "print(abs(-BIG - BIG))",
        "print(unsigned_shift_right(-case, 1) + BIG)",
        "print((case | BIG) + (case ^ BIG))",
    ],
}
LINES = [(error, line) for error, lines in CASES.items() for line in lines]
BRANCHES = "".join(f"    if case == {case}: {line}\n" for case, (_, line) in enumerate(LINES))
PROGRAM = PRELUDE + BRANCHES


def test_a_check_that_can_fail_is_kept():
    program = as_wasm(PROGRAM)
    assert [(str(program.run(case).error).split()[0], line) for case, (_, line) in enumerate(LINES)] == LINES


@pytest.mark.parametrize("top", ["early()\nLATE = [1]", "if not early:\n    LATE = [1]"])
def test_a_global_that_may_not_be_set_is_still_tested(top):
    text = f"def early():\n    return LATE[0]\n{top}\ndef main():\n    print(early())\n"
    assert as_wasm(text).run().error == on_cpython(text).error == "NameError at program.py:2"


SAFE = """
WIDTH, HEIGHT = 8, 4

def main():
    grid = [[0] * WIDTH for _ in range(HEIGHT)]
    for y in range(1, HEIGHT):
        for x in range(WIDTH):
            grid[y][x] = grid[y - 1][(x - 1) % WIDTH] + 1
"""


def test_checks_that_cannot_fail_are_dropped():
    code = to_c(SAFE).partition("DEFINE_GLOBALS\n")[2]
    assert "_overflow" not in code and "IndexError" not in code and "NameError" not in code
    assert "IndexError" in to_c(SAFE.replace("y - 1", "y + 1"))


def divided(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPERATORS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "<<": operator.lshift, ">>": operator.rshift},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor, "/": divided},
    "%": lambda left, right: left - right * divided(left, right),
}
TESTS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">": operator.gt, ">=": operator.ge}
ENDS = [-(2**63), -(2**50), -9, -1, 0, 1, 6, 2**48 - 1, 2**58 + 1, 2**63 - 1]
PAIRS = list(itertools.combinations_with_replacement(ENDS, 2))


def holds(span, number):
    low, high = spans.reach(span)
    return low <= number <= high


def test_a_span_holds_every_result():
    for lefts, rights in itertools.product(PAIRS, repeat=2):
        left, right = spans.span(*lefts), spans.span(*rights)
        for one, other in itertools.product(lefts, rights):
            for symbol, calculate in OPERATORS.items():
                result = spans.calculated(symbol, left, right)
                if result and (other or symbol not in "/%"):
                    assert holds(result, calculate(one, other)), (one, symbol, other)
            for symbol, test in TESTS.items():
                assert holds(spans.compared(symbol, left, right), test(one, other))
                assert not test(one, other) or holds(spans.narrowed(left, symbol, right), one)
