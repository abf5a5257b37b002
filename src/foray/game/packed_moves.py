"""A match's moves, packed as six letters a tick: Red's ants 0, 1 and 2, then Blue's. A full stop is Stop."""

from dataclasses import dataclass

from foray.game.action import Action, ActionMessage
from foray.game.basics import Dir
from foray.typed import by_value
from foray.typed.json import Raw, decode_each

LETTERS_PER_TICK = 6
LETTERS = b"NSEW."
"""The letter of each move, in the order of `Dir`."""
NORTH = LETTERS[0]
SOUTH = LETTERS[1]
EAST = LETTERS[2]
WEST = LETTERS[3]
STOP = LETTERS[4]
_STEPS = {NORTH: Dir.N, SOUTH: Dir.S, EAST: Dir.E, WEST: Dir.W}
# A table, because moves are too random for a processor to guess a branch on.
_DIRECTION_OF = [_STEPS.get(letter, Dir.STOP) for letter in range(256)]


@by_value
@dataclass(frozen=True, slots=True)
class RecordedTick:
    """Both teams' actions for one tick, as they were submitted."""

    red: ActionMessage
    blue: ActionMessage


def append_tick(moves: bytearray, red: Action, blue: Action) -> None:
    _append_action(moves, red)
    _append_action(moves, blue)


def _append_action(moves: bytearray, action: Action) -> None:
    moves.append(_letter(action.first))
    moves.append(_letter(action.second))
    moves.append(_letter(action.third))


def action_at(moves: bytes | bytearray | memoryview, start: int) -> Action:
    """The action in the three letters from `start`."""
    return Action(_DIRECTION_OF[moves[start]], _DIRECTION_OF[moves[start + 1]], _DIRECTION_OF[moves[start + 2]])


def pack_ticks(ticks: memoryview | Raw, moves: bytearray) -> bool:
    """Append a replay's JSON list of ticks to `moves`. False at the first that is not two valid actions."""

    def take(tick: RecordedTick) -> bool:
        red, blue = tick.red.action(), tick.blue.action()
        if red is None or blue is None:
            return False
        append_tick(moves, red, blue)
        return True

    return decode_each(ticks, RecordedTick, take)


class MovesReader:
    """`pack_ticks` as a class, which is what can be compiled for the host."""

    def __init__(self) -> None:
        self.packed = bytearray()

    def read(self, ticks: memoryview) -> bool:
        return pack_ticks(ticks, self.packed)

    def moves(self) -> bytes:
        return bytes(self.packed)


def _letter(direction: Dir) -> int:
    if direction is Dir.N:
        return NORTH
    if direction is Dir.S:
        return SOUTH
    if direction is Dir.E:
        return EAST
    return WEST if direction is Dir.W else STOP
