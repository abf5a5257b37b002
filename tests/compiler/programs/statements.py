"""A docstring."""

import math
import typing
from dataclasses import dataclass

LIMIT: typing.Final = 3
SQUARES = [n * n for n in range(LIMIT)]
calls = 0
best: tuple[int, int] | None = None
log = []
for letter in "ab":
    log.append(letter)
if LIMIT > 2:
    MODE = "big"
else:
    MODE = "small"


@dataclass
class Node:
    value: int
    after: "Node | None" = None


def noted(value: int) -> int:
    global calls
    calls += 1
    print("evaluating", value)
    return value


def loops() -> None:
    for n in range(2, 12):
        for divisor in range(2, n):
            if n % divisor == 0:
                break
        else:
            print(n, "is prime")
            continue
        if n > 8:
            break
    else:
        print("never")
    while n > 0:
        n -= 4
    else:
        print("ended at", n, divisor)
    growing = [1]
    for item in growing:
        if item < 4:
            growing.append(item + 1)
    while (top := growing.pop()) > 2:
        print(top)
    print([(x, y) for x in range(3) if x for y in range(x) if y != 1], [[y for y in range(x)] for x in range(3)])
    print([seen for x in range(4) if (seen := x * x) > 1], seen, n)


def order_of_evaluation() -> None:
    cells, table = [0, 0, 0], {}
    cells[noted(0)] = cells[noted(1)] = noted(2)
    cells[noted(1)] += noted(5)
    table[noted(3)] = noted(4)
    print(noted(1) < noted(2) < noted(0) < noted(9), noted(0) and noted(1), noted(0) or noted(6), {noted(1): noted(2)})
    print(calls + noted(1) + calls, max(noted(1), noted(2)), noted(7) if noted(0) else noted(8), f"{noted(1)}{calls}")
    index = 0
    index, cells[index] = 2, 9
    a, b = 1, 2
    a, b = b, a + b
    cells[0], cells[cells[0] % 2] = cells[1], 4
    print(cells, a, b, a + (a := 10) + a, any(noted(n) > 0 for n in range(5)))
    pair = (a, b)
    pair = (pair[1], pair[0])
    print(pair, sorted([2, 1], key=noted), min([4, 3], key=noted))


def aliasing() -> None:
    rows = [[0] * 2] * 2
    rows[0][0] = 1
    one = other = [1]
    one += [2]
    other = other + [3]
    held = (one, 5)
    held[0].append(6)
    node = Node(1)
    nodes = [node, node]
    nodes[0].value += 1
    print(rows, one, other, held, nodes, one is held[0], one is not other, rows[:][0] is rows[0])


def narrowing(maybe: int | None, node: Node | None) -> int:
    global best
    print(
        maybe or -1, maybe and maybe + 1, maybe if maybe is not None else 0, not maybe, maybe == 0, maybe in (None, 1)
    )
    print(node and node.value, node is not None and node.after is not None and node.after.value > 1)
    if best is None or best < (maybe or 0, 1):
        best = (maybe or 0, 1)
    while node:
        print(node.value, best[0])
        node = node.after
    if maybe is None:
        return -1
    assert maybe >= 0, "negative"
    return maybe


def reused_names() -> None:
    value = 1
    value = str(value)
    value = [value]
    for item in [1, 2]:
        print(item)
    for item in "ab":
        print(item, value)
    del item
    item = 2.5
    lowest, found = math.inf, None
    for steps in [4, 2, 3]:
        if steps < lowest:
            lowest, found = steps, (steps, "x")
    print(item, lowest == 2, found, [] or [1], "" or "b", None or 3, () if item else (1, 2), [1] if item else [])


def main() -> None:
    loops()
    order_of_evaluation()
    aliasing()
    print(narrowing(None, None), narrowing(0, Node(1)), narrowing(4, Node(1, Node(2))))
    reused_names()
    print(SQUARES, calls, log, MODE, letter)


if __name__ == "__main__":
    import sys

    sys.exit(main())
