"""Undercut, for 2 to 4 seats: all pick a number in secret, and the lowest number that nobody else picked scores itself.

In a round each seat commits to its number, and then each reveals it. After five rounds the leaders share the pot.
A seat that times out is ejected, and is paid nothing.

    foray arcade build undercut.py -o rules.wasm
    foray arcade check rules.wasm --seats 2-4 --strict
"""

from dataclasses import dataclass

from foray.arcade.kit import (
    COMMITMENT_BYTES,
    DRAW,
    Reader,
    Writer,
    equal_weights,
    practice_commitments,
    practice_openings,
    reveal,
)

TAG = b"undercut/1"
ROUNDS = 5
HIGHEST = 4
CHOICES = [bytes([number]) for number in range(1, HIGHEST + 1)]


@dataclass
class Seat:
    score: int = 0
    ejected: bool = False
    commitment: bytes = b""
    number: int = 0
    """It is 0 until it has been revealed."""


@dataclass
class Game:
    MAX_SEATS = 4

    seats: int
    table: list[Seat]
    round: int = 0

    @staticmethod
    def start(seats: int, cfg: bytes) -> "Game | None":
        return Game(seats, [Seat() for _ in range(seats)])

    @staticmethod
    def read(seats: int, reader: Reader) -> "Game | None":
        table = [Seat(reader.number(ROUNDS * HIGHEST), reader.flag()) for _ in range(seats)]
        for seat in table:
            if reader.flag():
                seat.commitment, seat.number = reader.raw(COMMITMENT_BYTES), reader.number(HIGHEST)
        return Game(seats, table, reader.number(ROUNDS))

    def write(self, writer: Writer) -> None:
        for seat in self.table:
            writer.number(seat.score)
            writer.flag(seat.ejected)
        for seat in self.table:
            writer.flag(len(seat.commitment) > 0)
            if seat.commitment:
                writer.raw(seat.commitment)
                writer.number(seat.number)
        writer.number(self.round)

    def playing(self) -> list[Seat]:
        return [seat for seat in self.table if not seat.ejected]

    def is_valid(self) -> bool:
        return any(seat.number == 0 for seat in self.playing())

    def is_committing(self) -> bool:
        return any(not seat.commitment for seat in self.playing())

    def whose_turn(self) -> int:
        committing = self.is_committing()
        due = [not seat.ejected and (not seat.commitment if committing else not seat.number) for seat in self.table]
        return due.index(True)

    def turn_count(self) -> int:
        steps = sum(2 if seat.ejected else (len(seat.commitment) > 0) + (seat.number > 0) for seat in self.table)
        return 2 * self.seats * self.round + steps

    def is_finished(self) -> bool:
        return self.round == ROUNDS or len(self.playing()) == 1

    def leaders(self) -> list[bool]:
        best = max(seat.score for seat in self.playing())
        return [not seat.ejected and seat.score == best for seat in self.table]

    def winner(self) -> int:
        return self.leaders().index(True) if sum(self.leaders()) == 1 else DRAW

    def weights(self) -> list[int]:
        return equal_weights(self.leaders())

    def ejected_mask(self) -> int:
        return sum(1 << index for index, seat in enumerate(self.table) if seat.ejected)

    def legal_moves(self) -> list[bytes]:
        turn = self.whose_turn()
        if self.is_committing():
            return practice_commitments(TAG, turn, self.round, CHOICES)
        return practice_openings(TAG, turn, self.round, CHOICES, self.table[turn].commitment)

    def play(self, move: bytes) -> bool:
        turn = self.whose_turn()
        if self.is_committing():
            self.table[turn].commitment = move
            return len(move) == COMMITMENT_BYTES
        choice = reveal(TAG, turn, self.round, move, self.table[turn].commitment)
        if choice is None or choice not in CHOICES:
            return False
        self.table[turn].number = choice[0]
        self.end_round_if_shown()
        return True

    def time_out(self) -> None:
        # The others keep their commitments, so a seat that dislikes what it has seen cannot force a new round.
        self.table[self.whose_turn()].ejected = True
        self.end_round_if_shown()

    def end_round_if_shown(self) -> None:
        numbers = [seat.number for seat in self.playing()]
        if 0 in numbers:
            return
        lone = [number for number in numbers if numbers.count(number) == 1]
        if lone:
            self.playing()[numbers.index(min(lone))].score += min(lone)
        for seat in self.table:
            seat.commitment, seat.number = b"", 0
        self.round += 1
