"""A large literal becomes data, and keeps every value, type and order."""

from tests.compiler.harness import as_wasm, on_cpython, to_c

ROWS = range(300)
LITERALS = [
    {(n % 20, n // 20): [n, n + 1] for n in ROWS},
    [n / 7 - 9 for n in ROWS] + [-0.0, 1e308, 5e-324],
    [[n * m - 300 for m in range(n % 4)] for n in ROWS],
    [(-1) ** n * 2 ** (n % 63) for n in ROWS] + [-(2**63), 2**63 - 1, 127, 128, -129],
    {f"é{n}" * (n % 3) + "\U0001f41c" * (n % 2): (n % 2 == 0, None if n % 5 else "aa") for n in ROWS},
    [[1, 2.5, None, True, "x"][n % 5] for n in ROWS],
    tuple(tuple(range(n % 3)) for n in ROWS),
    [({n, n + 8}, {8 * n + 24, 1, 16}) for n in range(40)],
    {n * 37 % 1009 for n in ROWS},
    [7] * 300,
    ["a" * (n % 3) for n in ROWS],
]
WITH_NAMES = ", ".join(f"Step({n}, {('Way.UP', 'Way.DOWN', 'limit', '-limit')[n % 4]})" for n in ROWS)
PROGRAM = f"""
from enum import Enum
from typing import NamedTuple

class Way(Enum):
    UP = 1
    DOWN = 2

class Step(NamedTuple):
    count: int
    way: object

def fresh():
    return {[[n] for n in ROWS]}

def main():
    limit = 9
    print((lambda: [{WITH_NAMES}])())
    changed = fresh()
    changed[0].append(0.5)
    print(changed[:2], fresh()[:2])
""" + "".join(f"    print({literal!r})\n" for literal in LITERALS)


def test_a_large_literal_has_the_value_that_cpython_gives_it():
    expected = on_cpython(PROGRAM)
    assert expected.error is None
    assert as_wasm(PROGRAM).run().printed.split("\n") == expected.printed.split("\n")


def test_a_longer_table_needs_no_more_code():
    def lines_of_c(count):
        table = {(n % 200, n // 200): [n, str(n)] for n in range(count)}
        return to_c(f"TABLE = {table}\ndef main():\n    print(TABLE[3, 1])").count("\n")

    assert lines_of_c(5000) == lines_of_c(1000)
