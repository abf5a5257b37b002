"""What the blob must turn down: damaged states, bad handles and steps out of turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from foray.arcade.check.examiner import Examiner, Visit
from foray.arcade.check.findings import code_of
from foray.arcade.instance import Cause
from foray.arcade.judge import Judge, Mode, Parsed
from foray.arcade.kit.constants import MAX_SEATS
from foray.arcade.position import Position, position_of, read_position

T = TypeVar("T")

LAST_CUTS = 16
MOST_CUTS = 32
TAILS = (b"\0", b"\x01", b"\xff", bytes(4), bytes(range(64)))
WILD_HANDLES = (0, -1, 1_000_003, 0x7FFFFFFF, -0x80000000)
SMALL_HANDLE = 256


def spread(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` items at even steps, the first and last among them."""
    if len(items) <= count:
        return list(items)
    return [items[index * (len(items) - 1) // (count - 1)] for index in range(count)]


def check_decoder(examiner: Examiner, visit: Visit) -> None:
    seats, state = visit.position.seats, visit.position.state

    def accepted(count: int, data: bytes, what: str) -> Position | None:
        # Under some encodings, the bytes of one game are the start of another's.
        if (count, data) in examiner.visits and data != state:
            return None
        position = examiner.read(count, data, visit)
        for failure in position.failures if not position.parses else ():
            examiner.note(code_of(failure) or "trap", f"given {what}, {failure}", visit)
        return position if position.parses else None

    for count in range(1, MAX_SEATS + 1):
        if count != seats and accepted(count, state, f"the state with {count} as `participants`"):
            examiner.note("participant-echo", f"the state also parses with {count} as `participants`", visit)
    # Hosts answer for the empty state themselves, so a blob may do as it likes with it.
    lengths = range(len(state) - 1, 0, -1)
    for length in [*lengths[:LAST_CUTS], *spread(lengths[LAST_CUTS:], MOST_CUTS)]:
        if accepted(seats, state[:length], f"the first {length} of the state's {len(state)} bytes"):
            examiner.note("truncated", f"the first {length} of the state's {len(state)} bytes parse", visit)
    for tail in TAILS:
        longer = accepted(seats, state + tail, f"the state and then {tail.hex():.16}")
        # A state that is the list of its moves may take further bytes as further moves.
        if longer and (not longer.is_valid or replace(longer, state=state) == visit.position):
            examiner.note("trailing-bytes", f"the state still parses with {tail.hex():.16} after it", visit)


def check_forgeries(examiner: Examiner, visit: Visit) -> None:
    """Bytes that a peer has altered may be accepted or not, but should not trap."""
    judge, state = Judge(examiner.blob, Mode.CHAIN, examiner.explainer), visit.position.state
    for index in spread(range(len(state)), MOST_CUTS):
        position = read_position(judge, visit.position.seats, state[:index] + b"\xff" + state[index + 1 :])
        for failure in position.failures:
            if failure.cause in (Cause.TRAP, Cause.FUEL):
                examiner.note("forged-trap", f"with byte {index} of the state set to ff, {failure}", visit)
                return


def check_out_of_turn(examiner: Examiner, visit: Visit, move: bytes) -> None:
    position = visit.position
    if not (position.has_turn or position.is_finished):
        return
    for seat in range(position.seats):
        if seat != position.whose_turn and examiner.attempt(visit, None, seat).value is not None:
            examiner.note("out-of-turn", f"a timeout of seat {seat}, which is not on turn, is accepted", visit)
    if position.is_finished and examiner.attempt(visit, move, 0).value is not None:
        examiner.note("out-of-turn", "a move is accepted after the game has finished", visit, move)


def check_handles(examiner: Examiner, visit: Visit, move: bytes) -> None:
    """Each bad handle is tried beside a live one, so that there is a state to mistake it for."""
    for wild in (*WILD_HANDLES, None):
        judge = Judge(examiner.blob, Mode.BROWSER)
        live = judge.parse(visit.position.seats, visit.position.state)
        # The number after a small handle is an empty slot. After an address, it may lie within the live state.
        handle = live.handle + 1 if wild is None and live.handle < SMALL_HANDLE else wild
        if live.failure is None and handle is not None and handle != live.handle:
            stray = Parsed(judge, live.seats, judge.instance(), handle)
            if wrong := _wrong_answer(stray, visit.position, move):
                examiner.note("bad-handle", f"for handle {handle}, which was never given out, {wrong}", visit)

    released = Judge(examiner.blob, Mode.BROWSER).parse(visit.position.seats, visit.position.state)
    if released.failure is None:
        if failure := released.release():
            examiner.note("release", str(failure), visit)
        elif "bad-handle" not in examiner.findings.by_code and (wrong := _wrong_answer(released, visit.position, move)):
            examiner.note("release", f"for a handle that has been released, {wrong}", visit)


def _wrong_answer(parsed: Parsed, live: Position, move: bytes) -> str | None:
    answered, expected = position_of(parsed, b""), Position(live.seats, is_valid=False)
    if answered.failures:
        return str(answered.failures[0])
    for name in ("is_valid", "whose_turn", "turn_count", "is_finished", "winner"):
        if (value := getattr(answered, name)) != getattr(expected, name):
            return f"`arcade_{name}` returns {int(value)}, and not {int(getattr(expected, name))}"
    answers = {
        "arcade_apply_move": parsed.apply_move(move),
        "arcade_resolve_timeout": parsed.resolve_timeout(max(live.whose_turn, 0)),
    }
    for name, answer in answers.items():
        if answer.value is not None:
            return f"`{name}` writes a state"
    for failure in (*(answer.failure for answer in answers.values()), parsed.share_weights().failure):
        if failure is not None and failure.cause in (Cause.TRAP, Cause.FUEL):
            return str(failure)
    return None
