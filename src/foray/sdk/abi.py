"""How a compiled bot reads a world from the host and writes its action back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Dir
from foray.game.briefs import is_brief, read_brief
from foray.game.world import World
from foray.sdk import draw
from foray.typed import note
from foray.typed.foreign import address_of
from foray.typed.json import decode, encode_into

_inbox = bytearray(1)
_outbox = bytearray()
_whole: World | None = None
draw.set_watched(True)


def reserve(size: int) -> int:
    """The address of that many bytes, for the host to write a world into."""
    global _inbox
    if size > len(_inbox):
        _inbox = bytearray(size + size // 8)
    return address_of(_inbox)


def read_shared(text: memoryview) -> World:
    """The world in a JSON text or a brief. Neither it nor its lists may be changed."""
    global _whole
    if (whole := _whole) is not None and is_brief(text):
        return read_brief(text, whole)
    world = _whole = decode(text, World)
    if world is None:
        raise ValueError("the host did not send a world")
    note(world.seeds, "same once read")
    note(world.jelly, "same once read")
    return world


def read(text: memoryview) -> World:
    """As `read_shared`, for a bot that may change its world."""
    world = read_shared(text)
    return replace(world, seeds=world.seeds.copy(), jelly=world.jelly.copy())


def answer(moves: Any) -> bytearray:
    """The JSON of an `Action`, or of any three moves or their texts."""
    if isinstance(moves, Action) or not isinstance(moves, Iterable):
        return _written(moves)
    given = [_move_of(move) for move in moves]
    if len(given) != ANTS_PER_TEAM:
        raise ValueError(f"`tick` gave {len(given)} moves, and must give three")
    return _written(Action(*given))


def _move_of(move: Dir | str) -> Dir:
    if isinstance(move, Dir):
        return move
    for direction in Dir:
        if direction.value == move:
            return direction
    raise ValueError(f"`tick` gave the move '{move}', which is none of N, S, E, W and Stop")


def _written(action: Action) -> bytearray:
    _outbox.clear()
    encode_into(action.message(), _outbox)
    return _outbox
