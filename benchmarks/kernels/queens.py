"""Backtracking: counts the ways to place queens on a board with a few holes."""

from dice import Dice


def count_ways(row, placed, holes):
    if row == len(holes):
        return 1
    ways = 0
    for column in range(len(holes)):
        if column != holes[row] and all(c != column and abs(c - column) != row - r for r, c in enumerate(placed)):
            placed.append(column)
            ways += count_ways(row + 1, placed, holes)
            placed.pop()
    return ways


def run(seed):
    dice = Dice(seed)
    size = 9 + dice.below(1 + seed // 1000)
    return count_ways(0, [], [dice.below(size) for _ in range(size)])
