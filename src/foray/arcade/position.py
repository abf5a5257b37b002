"""All that a blob says about one state."""

from dataclasses import dataclass, field

from foray.arcade.instance import CallFailed, Cause
from foray.arcade.judge import BlobAnswer, Judge, Parsed
from foray.arcade.kit.constants import NO_TURN, UNDECIDED, WHOLE_POT

HARMLESS = (Cause.REJECTED, Cause.EXPORT)


@dataclass(frozen=True, slots=True)
class Position:
    """A state and its readouts. The defaults describe the empty state of a channel that has not opened."""

    seats: int
    state: bytes = b""
    parses: bool = True
    is_valid: bool = True
    whose_turn: int = NO_TURN
    turn_count: int = 0
    is_finished: bool = False
    winner: int = UNDECIDED
    weights: tuple[int, ...] | None = None
    """As the blob gave them, for a finished game."""
    ejected_mask: int = 0
    failures: tuple[CallFailed, ...] = field(default=(), compare=False)
    """The calls that went wrong. A plain rejection is not among them, nor is an export that is not there."""

    @property
    def valid_weights(self) -> tuple[int, ...] | None:
        return self.weights if self.weights is not None and sum(self.weights) == WHOLE_POT else None

    @property
    def has_winner(self) -> bool:
        return 0 <= self.winner < self.seats

    @property
    def has_turn(self) -> bool:
        return 0 <= self.whose_turn < self.seats

    def is_ejected(self, seat: int) -> bool:
        return bool(self.ejected_mask >> seat & 1)


def read_position(judge: Judge, seats: int, state: bytes) -> Position:
    with judge.parse(seats, state) as parsed:
        return position_of(parsed, state)


def position_of(parsed: Parsed, state: bytes) -> Position:
    valid, turn, count, finished, winner, mask = parsed.queries()
    weights = parsed.share_weights() if finished.value else BlobAnswer(None)
    failures = {each.failure: 0 for each in (valid, turn, count, finished, winner, mask, weights) if each.failure}
    return Position(
        seats=parsed.seats,
        state=state,
        parses=parsed.failure is None,
        is_valid=valid.value,
        whose_turn=turn.value,
        turn_count=count.value,
        is_finished=finished.value,
        winner=winner.value,
        weights=weights.value,
        ejected_mask=max(mask.value, 0),
        failures=tuple(each for each in failures if each.cause not in HARMLESS) if failures else (),
    )
