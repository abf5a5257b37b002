"""Harvest, for 2 to 4 seats: take turns to pick a fruit from either end of a row. The pot is shared by what was picked.

A move is one byte, 0 for the left end and 1 for the right. A seat that times out is ejected, and is paid nothing.

    foray arcade build harvest.py -o rules.wasm
    foray arcade run rules.wasm --seats 3 --moves harvest.moves
    foray arcade check rules.wasm --seats 2-4 --moves harvest.moves --strict
"""

from dataclasses import dataclass

from foray.arcade.kit import DRAW, WHOLE_POT, Reader, Writer, equal_weights, sha256

FRUITS = 12
RIPEST = 9


@dataclass
class Game:
    MAX_SEATS = 4

    seats: int
    row: list[int]
    baskets: list[int]
    turn: int = 0
    ejected: int = 0

    @staticmethod
    def start(seats: int, cfg: bytes) -> "Game | None":
        return Game(seats, [1 + byte % RIPEST for byte in sha256(cfg)[:FRUITS]], [0] * seats)

    @staticmethod
    def read(seats: int, reader: Reader) -> "Game | None":
        row = [reader.number(RIPEST) for _ in range(reader.number(FRUITS))]
        baskets = [reader.number(FRUITS * RIPEST) for _ in range(seats)]
        return Game(seats, row, baskets, reader.number(seats - 1), reader.number(2**seats - 1))

    def write(self, writer: Writer) -> None:
        for number in [len(self.row), *self.row, *self.baskets, self.turn, self.ejected]:
            writer.number(number)

    def is_valid(self) -> bool:
        picks = FRUITS - len(self.row)
        return self.turn in self.playing() and 0 not in self.row and picks <= sum(self.baskets) <= RIPEST * picks

    def playing(self) -> list[int]:
        return [seat for seat in range(self.seats) if not self.ejected >> seat & 1]

    def whose_turn(self) -> int:
        return self.turn

    def turn_count(self) -> int:
        return FRUITS - len(self.row) + self.seats - len(self.playing())

    def is_finished(self) -> bool:
        return not self.row or len(self.playing()) == 1

    def winner(self) -> int:
        best = max(self.baskets[seat] for seat in self.playing())
        leaders = [seat for seat in self.playing() if self.baskets[seat] == best]
        return leaders[0] if len(leaders) == 1 else DRAW

    def weights(self) -> list[int]:
        playing = self.playing()
        total = sum(self.baskets[seat] for seat in playing)
        if total == 0:
            return equal_weights([seat in playing for seat in range(self.seats)])
        shares = [WHOLE_POT * basket // total if seat in playing else 0 for seat, basket in enumerate(self.baskets)]
        shares[shares.index(max(shares))] += WHOLE_POT - sum(shares)
        return shares

    def ejected_mask(self) -> int:
        return self.ejected

    def play(self, move: bytes) -> bool:
        if move not in (b"\x00", b"\x01"):
            return False
        self.baskets[self.turn] += self.row.pop(-move[0])
        self.pass_turn()
        return True

    def time_out(self) -> None:
        self.ejected |= 1 << self.turn
        self.pass_turn()

    def pass_turn(self) -> None:
        later = [seat for seat in self.playing() if seat > self.turn]
        self.turn = (later or self.playing())[0]
