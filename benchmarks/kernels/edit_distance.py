"""A dynamic-programming table: the fewest edits between two routes."""

from dice import Dice


def edits(one, other):
    table = [[0] * (len(other) + 1) for _ in range(len(one) + 1)]
    for i in range(len(one) + 1):
        table[i][0] = i
    for j in range(len(other) + 1):
        table[0][j] = j
    for i in range(1, len(one) + 1):
        for j in range(1, len(other) + 1):
            change = 0 if one[i - 1] == other[j - 1] else 1
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + change)
    return table[-1][-1]


def run(seed):
    dice = Dice(seed)
    total = 0
    for _ in range(8):
        one = [dice.below(4) for _ in range(60 + dice.below(40))]
        other = [dice.below(4) for _ in range(60 + dice.below(40))]
        total += edits(one, other)
    return total
