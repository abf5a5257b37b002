"""A raider runs for seeds and a guard chases it, searched with alpha-beta over frozen dataclasses."""

from dataclasses import dataclass

from dice import Dice

SIZE = 9
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


@dataclass(frozen=True)
class Point:
    x: int
    y: int

    def distance(self, other):
        return abs(self.x - other.x) + abs(self.y - other.y)


@dataclass(frozen=True)
class Position:
    raider: Point
    guard: Point
    score: int


def neighbours(point, walls):
    around = (Point(point.x + dx, point.y + dy) for dx, dy in STEPS)
    return [p for p in around if 0 <= p.x < SIZE and 0 <= p.y < SIZE and not walls[p.y * SIZE + p.x]]


def evaluate(position, seeds):
    nearest = min(position.raider.distance(seed) for seed in seeds)
    return 10 * position.score - nearest + 2 * position.raider.distance(position.guard)


def search(position, depth, alpha, beta, raiders_turn, walls, seeds):
    if position.raider == position.guard:
        return -1000 - depth
    if depth == 0:
        return evaluate(position, seeds)
    if raiders_turn:
        best = -10_000
        for step in neighbours(position.raider, walls):
            gain = 1 if any(step == seed for seed in seeds) else 0
            child = Position(step, position.guard, position.score + gain)
            best = max(best, search(child, depth - 1, alpha, beta, False, walls, seeds))
            alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best
    best = 10_000
    for step in neighbours(position.guard, walls):
        child = Position(position.raider, step, position.score)
        best = min(best, search(child, depth - 1, alpha, beta, True, walls, seeds))
        beta = min(beta, best)
        if alpha >= beta:
            break
    return best


def run(seed):
    dice = Dice(seed)
    walls = [dice.below(8) == 0 for _ in range(SIZE * SIZE)]
    seeds = [Point(dice.below(SIZE), dice.below(SIZE)) for _ in range(5)]
    total = 0
    for row in range(2, 6):
        total += search(Position(Point(1, row), Point(7, 4), 0), 8, -10_000, 10_000, True, walls, seeds)
    return total
