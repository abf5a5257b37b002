from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Rng:
    def __init__(self, seed: int = 1):
        self.state = seed

    def next(self) -> int:
        self.state = (self.state * 1103515245 + 12345) % 2**31
        return self.state >> 8

    def choice(self, items: list[T]) -> T:
        return items[self.next() % len(items)]


@dataclass(frozen=True)
class Nim:
    heaps: tuple[int, ...]
    player: int = 1

    def moves(self) -> list[tuple[int, int]]:
        return [(i, n) for i, h in enumerate(self.heaps) for n in range(1, h + 1)]

    def play(self, move: tuple[int, int]) -> Nim:
        i, n = move
        return Nim(self.heaps[:i] + (self.heaps[i] - n,) + self.heaps[i + 1 :], -self.player)

    @property
    def over(self) -> bool:
        return not any(self.heaps)


class Node:
    __slots__ = ("children", "move", "parent", "state", "untried", "visits", "wins")

    def __init__(self, state: Nim, parent: Node | None = None, move: tuple[int, int] | None = None):
        self.state = state
        self.parent = parent
        self.move = move
        self.children = []
        self.untried = state.moves()
        self.wins = 0
        self.visits = 0

    def ucb(self, c: float = math.sqrt(2)) -> float:
        if self.visits == 0:
            return float("inf")
        return self.wins / self.visits + c * math.sqrt(math.log(self.parent.visits) / self.visits)

    def expand(self) -> Node:
        move = self.untried.pop()
        self.children.append(child := Node(self.state.play(move), self, move))
        return child

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


def search(state: Nim, rng: Rng, iterations: int) -> Node:
    root = Node(state)
    for _ in range(iterations):
        node = root
        while not node.untried and node.children:
            node = max(node.children, key=Node.ucb)
        if node.untried:
            node = node.expand()
        rollout = node.state
        while not rollout.over:
            rollout = rollout.play(rng.choice(rollout.moves()))
        while node is not None:
            node.visits += 1
            node.wins += 1.0 if node.state.player == rollout.player else 0.0
            node = node.parent
    return root


def main() -> None:
    state, rng = Nim((3, 4, 2)), Rng(7)
    while not state.over:
        root = search(state, rng, 300)
        best = max(root.children, key=lambda child: child.visits)
        print(state, best.move, f"{best.wins / best.visits:.1%}", root.size())
        state = best.state
