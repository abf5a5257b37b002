"""The whole `arcade_*` ABI, for any rules class: buffers, handles and reject values. It is a blob's main module."""

from dataclasses import dataclass

from foray.arcade.kit.chosen import Game
from foray.arcade.kit.constants import NO_HANDLE, NO_MASK, NO_TURN, REJECTED, TOO_SMALL, UNDECIDED, WEIGHT_BYTES
from foray.arcade.kit.rules import decode, encode, header
from foray.typed import I32, export
from foray.typed.foreign import address_of

MAX_BUFFER_BYTES = 16 << 20
MAX_STATE_BYTES = 1 << 16
LAST_HANDLE = 0x7FFFFFFF


@dataclass(frozen=True)
class HeldState:
    """What a handle stands for. There is no `game` on the board of one seat, nor in a state that is not valid."""

    state: bytes
    is_valid: bool
    game: Game | None


_buffers: dict[int, bytearray] = {}
_handles: dict[int, HeldState] = {}
_last_handle = NO_HANDLE


@export
def _initialize() -> None:
    """Entering any export for the first time runs the modules' top levels."""


@export
def arcade_alloc(size: I32) -> I32:
    if not 0 <= size <= MAX_BUFFER_BYTES:
        return 0
    buffer = bytearray(max(size, 1))
    _buffers[address_of(buffer)] = buffer
    return address_of(buffer)


@export
def arcade_free(address: I32, size: I32) -> None:
    _buffers.pop(address, None)


@export
def arcade_release(handle: I32) -> None:
    _handles.pop(handle, None)


@export
def arcade_initial_state(seats: I32, cfg: memoryview, out: memoryview) -> I32:
    if not 1 <= seats <= Game.MAX_SEATS or len(cfg) > MAX_STATE_BYTES:
        return REJECTED
    if seats == 1:
        return _put(header(seats), out)
    game = Game.start(seats, bytes(cfg))
    return REJECTED if game is None else _put(encode(game), out)


@export
def arcade_parse_state(seats: I32, data: memoryview) -> I32:
    if not 1 <= seats <= Game.MAX_SEATS or len(data) > MAX_STATE_BYTES:
        return NO_HANDLE
    state = bytes(data)
    if seats == 1:
        return _hold(HeldState(state, True, None)) if state == header(seats) else NO_HANDLE
    game = decode(Game.read, seats, state)
    if game is None:
        return NO_HANDLE
    return _hold(HeldState(state, True, game) if game.is_valid() else HeldState(state, False, None))


@export
def arcade_is_valid(handle: I32) -> bool:
    return handle in _handles and _handles[handle].is_valid


@export
def arcade_whose_turn(handle: I32) -> I32:
    game = _game(handle)
    return NO_TURN if game is None or game.is_finished() else game.whose_turn()


@export
def arcade_turn_count(handle: I32) -> I32:
    game = _game(handle)
    return 0 if game is None else game.turn_count()


@export
def arcade_is_finished(handle: I32) -> bool:
    game = _game(handle)
    return game is not None and game.is_finished()


@export
def arcade_winner(handle: I32) -> I32:
    game = _game(handle)
    return game.winner() if game is not None and game.is_finished() else UNDECIDED


@export
def arcade_ejected_mask(handle: I32) -> I32:
    game = _game(handle)
    return NO_MASK if game is None else game.ejected_mask()


@export
def arcade_share_weights(handle: I32, out: memoryview) -> I32:
    game = _game(handle)
    if game is None or not game.is_finished():
        return REJECTED
    data = bytearray()
    for weight in game.weights():
        data += weight.to_bytes(WEIGHT_BYTES, "little")
    return _put(bytes(data), out) if data else REJECTED


@export
def arcade_apply_move(handle: I32, move: memoryview, out: memoryview) -> I32:
    game = _copy_in_play(handle)
    if game is None or len(move) > MAX_STATE_BYTES or not game.play(bytes(move)):
        return REJECTED
    return _put(encode(game), out)


@export
def arcade_resolve_timeout(handle: I32, seat: I32, out: memoryview) -> I32:
    game = _copy_in_play(handle)
    if game is None or seat != game.whose_turn():
        return REJECTED
    game.time_out()
    return _put(encode(game), out)


def _hold(held: HeldState) -> int:
    """Numbers are not soon reused, so a stale handle stays a bad one."""
    global _last_handle
    _last_handle = _last_handle % LAST_HANDLE + 1
    _handles[_last_handle] = held
    return _last_handle


def _game(handle: int) -> Game | None:
    return _handles[handle].game if handle in _handles else None


def _copy_in_play(handle: int) -> Game | None:
    """A copy of an unfinished game, for a transition to change."""
    game = _game(handle)
    if game is None or game.is_finished():
        return None
    return decode(Game.read, game.seats, _handles[handle].state)


def _put(data: bytes, out: memoryview) -> int:
    if len(data) > len(out):
        return TOO_SMALL
    out[: len(data)] = data
    return len(data)
