"""Garbage is reclaimed between calls and within them, and nothing that is still in use is."""

import pytest

from tests.compiler.harness import as_wasm, natively, on_cpython

CHURN = """
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

@dataclass
class Node:
    name: str
    links: list["Node"] = field(default_factory=list)
    partner: "Node | None" = None

recent: deque[tuple[int, Node | None]] = deque(maxlen=40)
groups: dict[str, set[tuple[int, ...]]] = defaultdict(set)
buffers: list[bytearray] = [bytearray() for _ in range(7)]
callbacks: dict[int, Callable[[], str]] = {}
keys = []

def keep(key: Any) -> None:
    keys[:] = [*keys[-3:], key]

def step(tick: int) -> None:
    ring = [Node(f"{tick}.{n}") for n in range(tick % 9 + 1)]
    for index, node in enumerate(ring):
        node.partner = ring[index - 1]
        node.links = ring[:index]
    recent.append((tick, ring[-1] if tick % 5 else None))
    groups[str(tick % 13)].add(tuple(range(tick % 31)))
    groups.pop(str((tick + 5) % 13), None)
    buffers[tick % 7] = bytearray([tick % 256]) * (tick * tick % 20_011)
    label = "x" * (tick % 300)
    callbacks[tick % 11] = lambda: label[:3] + ring[0].partner.name
    keep(key=lambda: ring[0].name)

def report() -> None:
    print([(tick, node and [link.partner.name for link in node.links]) for tick, node in recent])
    print(sorted((name, sorted(map(sum, groups[name]))) for name in groups), [sum(data) for data in buffers])
    print([callbacks[n]() for n in range(11)], [key() for key in keys])

def main(case: int) -> None:
    if case >= 0:
        step(case)
    else:
        report()
"""
TICKS = 37_500


def all_at_once(ticks):
    """What is live at the end was all made in the last few hundred ticks."""
    return f"{CHURN}\ndef main():\n    for tick in range({ticks - 500}, {ticks}): step(tick)\n    report()"


def test_the_native_heap_keeps_what_is_live():
    native = natively(CHURN)
    for tick in range(3000):
        native.run(tick)
    assert native.run(-1) == on_cpython(all_at_once(3000))


SWELLING = """
rows: dict[int, list[list[int]]] = {}

def main(case: int) -> None:
    # Each size in turn fills tens of megabytes and is dropped, so that pages pass from one size to another.
    rows[case % 50] = [[case + n] * (3, 90, 700, 1100)[case // 100 % 4] for n in range(100)]
    if case % 50 == 49:
        print(all(row[0] == row[-1] == case - 49 + key + n for key in rows for n, row in enumerate(rows[key])))
"""


def test_a_large_native_heap_keeps_what_is_live():
    native = natively(SWELLING)
    assert "".join(native.run(case).printed for case in range(800)) == "True\n" * 16


def test_many_calls_run_in_flat_memory_and_keep_what_is_live():
    wasm, sizes = as_wasm(CHURN), []
    for tick in range(TICKS):
        wasm.call("main", tick)
        if tick in (TICKS // 10, TICKS - 1):
            sizes.append(wasm.exports["memory"].data_len(wasm.store))
    assert wasm.run(-1) == on_cpython(all_at_once(TICKS))
    assert sizes[1] <= 1.25 * sizes[0] < 4 << 20


# Each case makes hundreds of megabytes of garbage in one call, while its callers hold values of every kind.
SEARCHES = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Board:
    cells: list[int]
    parent: "Board | None"

    def __lt__(self, other):
        return busy(3) + self.cells[0] < busy(3) + other.cells[0]

def children(board):
    for move in range(4):
        yield Board([cell + move for cell in board.cells], board)

def search(board, depth):
    if depth == 0:
        return board.parent.cells[1] + board.cells[0]
    label = f"{depth}" if depth % 2 else (depth, [depth])
    return max(search(child, depth - 1) for child in children(board)) + len(label)

def busy(rounds):
    total = 0
    for turn in range(rounds):
        total += len([turn] * WIDTH)
    return total

def ranked(count):
    names = [str(n) for n in range(9)]
    return max(range(count), key=lambda n: len(names[n % 9] * WIDTH) + n % 1000), names

def churn(count):
    path = {}
    for n in range(count):
        path[n, n] = None
        path.pop((n - 3, n - 3), None)
    return list(path)

def main(case: int):
    kept = [[str(case)], {case: (case, "x" * case)}]
    if case == 0:
        print(search(Board(list(range(WIDTH)), None), DEPTH))
    elif case == 1:
        print(([case] * 3, busy(4**DEPTH), str(case)))
    elif case == 2:
        print(ranked(4**DEPTH))
    elif case == 3:
        print(churn(8 * 4**DEPTH))
    else:
        print([board.cells for board in sorted(Board([n * 7 % 20], None) for n in range(20))])
    print(kept)
"""


def test_one_call_may_make_far_more_garbage_than_there_is_memory():
    text = f"WIDTH, DEPTH = 200, 8{SEARCHES}"
    wasm = as_wasm(text)
    wasm.store.set_limits(memory_size=4 << 20)
    for case in range(5):
        assert wasm.run(case) == on_cpython(text, case)


@pytest.mark.parametrize("build", [as_wasm, natively])
def test_collecting_at_every_chance_loses_nothing(build):
    text = f"WIDTH, DEPTH = 5, 2{SEARCHES}"
    program = build(text, stress=True)
    for case in range(5):
        assert program.run(case) == on_cpython(text, case)
