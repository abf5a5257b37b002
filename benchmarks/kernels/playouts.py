"""Monte Carlo playouts of four in a row."""

from dice import Dice

COLUMNS, ROWS = 7, 6


class Board:
    def __init__(self):
        self.cells = [0] * (COLUMNS * ROWS)
        self.heights = [0] * COLUMNS
        self.player = 1

    def moves(self):
        return [column for column in range(COLUMNS) if self.heights[column] < ROWS]

    def run_length(self, column, row, dx, dy):
        length = 0
        column, row = column + dx, row + dy
        while 0 <= column < COLUMNS and 0 <= row < ROWS and self.cells[row * COLUMNS + column] == self.player:
            length += 1
            column, row = column + dx, row + dy
        return length

    def play(self, column):
        """Whether the move wins."""
        row = self.heights[column]
        self.heights[column] += 1
        self.cells[row * COLUMNS + column] = self.player
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if self.run_length(column, row, dx, dy) + self.run_length(column, row, -dx, -dy) >= 3:
                return True
        self.player = 3 - self.player
        return False


def playout(dice):
    board = Board()
    while moves := board.moves():
        if board.play(moves[dice.below(len(moves))]):
            return board.player
    return 0


def run(seed):
    dice = Dice(seed)
    wins = [0, 0, 0]
    for _ in range(300):
        wins[playout(dice)] += 1
    return wins[1] * 1000 + wins[2]
