"""Nim for two: take one to three sticks, and whoever takes the last one wins. A move is one byte, the number taken."""

from dataclasses import dataclass

from foray.arcade.kit import Reader, Writer

STICKS = 21
MOST_TAKEN = 3


@dataclass
class Game:
    MAX_SEATS = 2

    seats: int
    sticks: int = STICKS
    turns: int = 0
    timed_out: bool = False

    @staticmethod
    def start(seats: int, cfg: bytes) -> "Game | None":
        return Game(seats)

    @staticmethod
    def read(seats: int, reader: Reader) -> "Game | None":
        return Game(seats, reader.number(STICKS), reader.number(STICKS), reader.flag())

    def write(self, writer: Writer) -> None:
        writer.number(self.sticks)
        writer.number(self.turns)
        writer.flag(self.timed_out)

    def is_valid(self) -> bool:
        return self.turns <= STICKS - self.sticks <= MOST_TAKEN * self.turns

    def whose_turn(self) -> int:
        return self.turns % self.seats

    def turn_count(self) -> int:
        return self.turns + self.timed_out

    def is_finished(self) -> bool:
        return self.sticks == 0 or self.timed_out

    def winner(self) -> int:
        # The seat on turn either has no stick left to take or has gone silent.
        return 1 - self.whose_turn()

    def weights(self) -> list[int]:
        return []

    def ejected_mask(self) -> int:
        return 0

    def legal_moves(self) -> list[bytes]:
        """`foray arcade check` plays these. They are left out of the blob."""
        return [bytes([taken]) for taken in range(1, min(MOST_TAKEN, self.sticks) + 1)]

    def play(self, move: bytes) -> bool:
        if len(move) != 1 or not 1 <= move[0] <= min(MOST_TAKEN, self.sticks):
            return False
        self.sticks -= move[0]
        self.turns += 1
        return True

    def time_out(self) -> None:
        self.timed_out = True
