"""The protocol of a rules class, and a game's way to and from its state bytes."""

from collections.abc import Callable
from typing import ClassVar, Protocol, TypeVar

from foray.arcade.kit.constants import MAX_SEATS, MIN_SEATS
from foray.arcade.kit.encoding import Reader, Writer

STATE_VERSION = 1


class Rules(Protocol):
    """A game in progress. The class in a rules file is called `Game`, and does not inherit from this.

    It may also have `legal_moves(self) -> list[bytes]`, which offers moves to `foray arcade check`, and is left out of
    the blob.
    """

    MAX_SEATS: ClassVar[int]
    seats: int

    @staticmethod
    def start(seats: int, cfg: bytes) -> "Rules | None":
        """A new game for 2 to MAX_SEATS seats, or None for a bad cfg."""

    @staticmethod
    def read(seats: int, reader: Reader) -> "Rules | None":
        """The game that `write` wrote. The bytes may be forged, so bound every number."""

    def write(self, writer: Writer) -> None: ...

    def is_valid(self) -> bool:
        """Whether the game's invariants hold. If they do not, no method below is called."""

    def whose_turn(self) -> int:
        """The seat on turn. It is asked only of an unfinished game."""

    def turn_count(self) -> int:
        """Every move must raise it, and no timeout may lower it."""

    def is_finished(self) -> bool: ...

    def winner(self) -> int:
        """A seat or DRAW. It is asked only of a finished game."""

    def weights(self) -> list[int]:
        """Each seat's share of WHOLE_POT, or [] to pay the winner. It is asked only of a finished game."""

    def ejected_mask(self) -> int:
        """Bit i is set if seat i has been ejected by a timeout."""

    def play(self, move: bytes) -> bool:
        """Make the move for the seat on turn, or return False. A rejected move's changes are thrown away."""

    def time_out(self) -> None:
        """The seat on turn has gone silent: finish the game, or pass the turn to a seat that is still in it."""


G = TypeVar("G", bound=Rules)


def header(seats: int) -> bytes:
    """How every state starts. It is all there is to the board of one seat."""
    return bytes([STATE_VERSION, seats])


def encode(game: Rules) -> bytes:
    """A game's state bytes."""
    writer = Writer()
    writer.raw(header(game.seats))
    game.write(writer)
    return bytes(writer.data)


def decode(read: Callable[[int, Reader], G | None], seats: int, state: bytes) -> G | None:
    """The game whose one encoding is `state`, if there is one. Pass `Game.read`."""
    reader = Reader(state)
    if not MIN_SEATS <= seats <= MAX_SEATS or reader.raw(len(header(seats))) != header(seats):
        return None
    game = read(seats, reader)
    if game is None or reader.failed or encode(game) != state:
        return None
    return game
