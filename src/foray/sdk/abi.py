"""How a compiled bot reads a world from the host and writes its action back."""

from foray.game.action import Action
from foray.game.world import World
from foray.sdk import draw
from foray.typed.foreign import address_of
from foray.typed.json import decode, encode_into

_inbox = bytearray(1)
_outbox = bytearray()
draw.set_watched(True)


def reserve(size: int) -> int:
    """The address of that many bytes, for the host to write a world into."""
    global _inbox
    if size > len(_inbox):
        _inbox = bytearray(size + size // 8)
    return address_of(_inbox)


def read(text: memoryview) -> World:
    world = decode(text, World)
    if world is None:
        raise ValueError("the host did not send a world")
    return world


def answer(action: Action) -> bytearray:
    _outbox.clear()
    encode_into(action.message(), _outbox)
    return _outbox
