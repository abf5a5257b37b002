"""The referee: what the chain makes of a blob's answers. Signatures, proofs, blocks and payments are left out."""

from dataclasses import dataclass
from enum import StrEnum

from foray.arcade.judge import BlobAnswer, Judge
from foray.arcade.kit.constants import (
    DRAW,
    LAST_SEED,
    MAX_SEATS,
    MAX_SUFFIX_BYTES,
    MIN_SEATS,
    SEED_BYTES,
    WHOLE_POT,
    equal_weights,
)
from foray.arcade.position import Position, read_position
from foray.errors import ForayError

DEFAULT_CHANNEL_SEED = 1


class DrawPolicy(StrEnum):
    """What the registry does with the pot of a draw that has no weights."""

    SPLIT = "split"
    OPERATOR = "operator"


class Basis(StrEnum):
    """What a settlement rests on."""

    WEIGHTS = "weights"
    WINNER = "winner"
    DRAW_POLICY = "draw policy"
    EQUAL_SHARES = "equal shares"
    TIMEOUT = "timeout"


@dataclass(frozen=True, slots=True)
class SeatRange:
    """The seat counts that a game is registered for."""

    least: int = MIN_SEATS
    most: int = MIN_SEATS

    def __post_init__(self) -> None:
        if not MIN_SEATS <= self.least <= self.most <= MAX_SEATS:
            raise ForayError(f"a game registers from {MIN_SEATS} to {MAX_SEATS} seats, the lower count first")

    def clamp(self, seats: int) -> int:
        """How many seats a channel gets when it asks for `seats`."""
        return min(max(seats, self.least), self.most)


@dataclass(frozen=True, slots=True)
class Settlement:
    """Each seat's share of the pot, in ten-thousandths. What is left over goes to the operator."""

    shares: tuple[int, ...]
    basis: Basis

    @property
    def operator(self) -> int:
        return WHOLE_POT - sum(self.shares)


@dataclass(frozen=True, slots=True)
class Refused:
    """The channel stays as it was. After an expired dispute, the dispute stays pending."""

    reason: str


@dataclass(frozen=True, slots=True)
class Closed:
    """An expired dispute ended the channel. `position` is the blob's last word, if it had one."""

    settlement: Settlement
    position: Position | None


@dataclass(frozen=True, slots=True)
class Reinit:
    """An expired dispute gave the channel a new basis, and made all earlier signatures void."""

    position: Position


@dataclass(frozen=True, slots=True)
class Cleared:
    """An expired dispute is gone, and nothing else has changed."""


def channel_cfg(seed: int, suffix: bytes = b"") -> bytes:
    """The cfg of a channel that has a seed."""
    if not 0 <= seed <= LAST_SEED:
        raise ForayError(f"a channel's seed has {8 * SEED_BYTES} bits, and {seed} does not fit")
    if len(suffix) > MAX_SUFFIX_BYTES:
        raise ForayError(f"a suffix has at most {MAX_SUFFIX_BYTES} bytes, not {len(suffix)}")
    return seed.to_bytes(SEED_BYTES, "little") + suffix


def host_cfg(suffix: bytes, seed: int = DEFAULT_CHANNEL_SEED) -> bytes:
    """The cfg that the host passes to a game with that registered suffix. With none, the seed is not passed either."""
    return channel_cfg(seed, suffix) if suffix else b""


def host_passes(cfg: bytes, suffix: bytes) -> bool:
    """Whether some channel of a game with that registered suffix gets this cfg."""
    return cfg[SEED_BYTES:] == suffix if suffix else not cfg


def open_channel(judge: Judge, registered: SeatRange, seats: int, cfg: bytes = b"") -> Position | Refused:
    """The first position of a channel that asks for that many seats."""
    seats = registered.clamp(seats)
    return _admit(judge, seats, judge.initial_state(seats, cfg))


def adopt(judge: Judge, held: Position, state: bytes) -> Position | Refused:
    """A state that a peer or a dispute puts forward, if it is to replace the one that is held."""
    offered = _admit(judge, held.seats, BlobAnswer(state))
    if isinstance(offered, Position) and offered.turn_count <= held.turn_count:
        return Refused(f"the turn count goes from {held.turn_count} to {offered.turn_count}, and must rise")
    return offered


def play_move(judge: Judge, position: Position, seat: int, move: bytes) -> Position | Refused:
    """The position after a move that `seat` has signed."""
    if not position.has_turn:
        return Refused("no seat has the turn")
    if seat != position.whose_turn:
        return Refused(f"it is the turn of seat {position.whose_turn}, not of seat {seat}")
    with judge.parse(position.seats, position.state) as parsed:
        answer = parsed.apply_move(move)
    return Refused(str(answer.failure)) if answer.value is None else adopt(judge, position, answer.value)


def expire_dispute(judge: Judge, position: Position) -> Closed | Reinit | Cleared | Refused:
    """What follows when the seat on turn lets a dispute run out."""
    if not position.has_turn:
        return Refused("no seat has the turn, so there is nothing to dispute")
    with judge.parse(position.seats, position.state) as parsed:
        answer = parsed.resolve_timeout(position.whose_turn)
    after = _admit(judge, position.seats, answer)
    if isinstance(after, Position) and names_payout(after):
        return Closed(settle(after), after)
    if position.seats == MIN_SEATS:
        shares = equal_weights([seat != position.whose_turn for seat in range(position.seats)])
        return Closed(Settlement(tuple(shares), Basis.TIMEOUT), after if isinstance(after, Position) else None)
    if isinstance(after, Refused):
        return after
    return Cleared() if after.is_finished else Reinit(after)


def required_signers(position: Position) -> list[int]:
    return [seat for seat in range(position.seats) if not position.is_ejected(seat)]


def names_payout(position: Position) -> bool:
    """Whether the game is finished, with valid weights or a winning seat."""
    return position.is_finished and (position.valid_weights is not None or position.has_winner)


def settle(position: Position, draw_policy: DrawPolicy = DrawPolicy.SPLIT) -> Settlement:
    """How a finished game pays."""
    if not position.is_finished:
        raise ForayError("the game is not finished, so there is nothing to settle")
    if position.valid_weights is not None:
        return Settlement(position.valid_weights, Basis.WEIGHTS)
    if position.has_winner:
        return Settlement(
            tuple(equal_weights([seat == position.winner for seat in range(position.seats)])), Basis.WINNER
        )
    equal = tuple(equal_weights([True] * position.seats))
    if position.winner != DRAW:
        return Settlement(equal, Basis.EQUAL_SHARES)
    return Settlement(equal if draw_policy is DrawPolicy.SPLIT else (0,) * position.seats, Basis.DRAW_POLICY)


def _admit(judge: Judge, seats: int, answer: BlobAnswer[bytes | None]) -> Position | Refused:
    if answer.value is None:
        return Refused(str(answer.failure))
    if not answer.value:
        # The chain answers for the empty state itself.
        return Position(seats)
    position = read_position(judge, seats, answer.value)
    if position.is_valid:
        return position
    if position.failures:
        return Refused(str(position.failures[0]))
    return Refused("the state is not valid" if position.parses else "the state does not parse")
