"""A position as one vector, with nothing hidden."""

from dataclasses import replace

from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.copying import copied
from foray.game.observation.flat import FlatWriter, flat_size
from foray.game.observation.floats import FLOAT_BYTES
from foray.game.observation.planes import FEATURES, OwnPlanes
from foray.game.state import State


def whole_view(state: State) -> bytes:
    """Red's flat observation as it would be without fog, and then the features from Blue's."""
    width, height = state.grid.width, state.grid.height
    clear = copied(state)
    clear.rules = replace(state.rules, fog=False)
    drawn, flat = OwnPlanes(width, height), FlatWriter(width, height)
    writer = drawn.writer
    writer.draw_board(clear)
    writer.update(clear, 0)
    size = flat_size(width, height) * FLOAT_BYTES
    red, blue = bytearray(size), bytearray(size)
    flat.write(writer.planes_of(Team.RED), writer.features_of(Team.RED), memoryview(red))
    flat.write(writer.planes_of(Team.BLUE), writer.features_of(Team.BLUE), memoryview(blue))
    return bytes(red + blue[-ANTS_PER_TEAM * FEATURES * FLOAT_BYTES :])
