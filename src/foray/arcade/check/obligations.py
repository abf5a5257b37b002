"""What the contract asks of a position, of a move and of a timeout. Each function yields (code, detail)."""

from collections.abc import Iterator
from typing import TypeAlias

from foray.arcade.check.findings import code_of
from foray.arcade.kit.constants import DRAW, MIN_SEATS, NO_TURN, UNDECIDED, WHOLE_POT
from foray.arcade.position import Position
from foray.arcade.referee import names_payout

Breaches: TypeAlias = Iterator[tuple[str, str]]


def of_position(position: Position) -> Breaches:
    """For any state that the blob made itself."""
    for failure in position.failures:
        yield code_of(failure) or "trap", str(failure)
    if position.failures:
        return
    if not position.is_valid:
        yield "own-state", f"a state that the blob wrote {'is not valid' if position.parses else 'does not parse'}"
    elif position.seats == 1:
        if (position.whose_turn, position.turn_count) != (NO_TURN, 0):
            yield "one-seat", f"the turn is {position.whose_turn} and the turn count {position.turn_count}"
        if position.is_finished:
            yield "one-seat", "the game is finished before it has begun"
    else:
        if position.turn_count < 0:
            yield "turn-count", f"the turn count is {position.turn_count}"
        if not position.has_winner and position.winner not in (UNDECIDED, DRAW):
            yield "winner", f"the winner is {position.winner}"
        yield from _of_finished(position) if position.is_finished else _of_unfinished(position)


def _of_finished(position: Position) -> Breaches:
    if position.whose_turn != NO_TURN:
        yield "finished-turn", f"the game is finished, and the turn is {position.whose_turn}"
    if position.weights is not None and position.valid_weights is None:
        yield "weights", f"the weights {list(position.weights)} add up to {sum(position.weights):,}, not {WHOLE_POT:,}"
    elif position.winner == UNDECIDED and position.weights is None:
        yield "no-outcome", "the game is finished, with no winner, no draw and no weights"


def _of_unfinished(position: Position) -> Breaches:
    if not position.has_turn:
        turn = "NO_TURN" if position.whose_turn == NO_TURN else f"{position.whose_turn}, which is no seat"
        yield "wedge", f"the game is not finished, and the turn is {turn}"
    elif position.is_ejected(position.whose_turn):
        yield "ejected-turn", f"seat {position.whose_turn} is ejected, and has the turn"


def of_start(position: Position) -> Breaches:
    if position.ejected_mask:
        yield "mask-invented", f"the ejected mask is {position.ejected_mask:#b} from the start"


def of_move(before: Position, after: Position) -> Breaches:
    if after.turn_count <= before.turn_count:
        yield "turn-count", f"a move takes the turn count from {before.turn_count} to {after.turn_count}"
    if after.ejected_mask != before.ejected_mask:
        code = "mask-dropped" if before.ejected_mask & ~after.ejected_mask else "mask-invented"
        yield code, f"a move takes the ejected mask from {before.ejected_mask:#b} to {after.ejected_mask:#b}"


def of_timeout(before: Position, after: Position) -> Breaches:
    timeout = f"a timeout of seat {before.whose_turn}"
    if after.turn_count < before.turn_count:
        yield "timeout-turn-count", f"{timeout} takes the turn count from {before.turn_count} to {after.turn_count}"
    if after.is_finished:
        if not names_payout(after):
            code = "timeout-draw" if before.seats == MIN_SEATS else "timeout-stalls"
            yield code, f"{timeout} finishes the game with winner {after.winner} and no valid weights"
    elif before.seats == MIN_SEATS:
        yield "timeout-unfinished", f"{timeout} leaves the game unfinished"
    elif before.ejected_mask & ~after.ejected_mask:
        yield (
            "mask-dropped",
            f"{timeout} takes the ejected mask from {before.ejected_mask:#b} to {after.ejected_mask:#b}",
        )
