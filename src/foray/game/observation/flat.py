"""The flat observation: a team's planes and then its features, scaled, in one vector."""

from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.floats import level, write_floats
from foray.game.observation.planes import FEATURES, PLANES, feature
from foray.typed import unchecked

FULL_PLANES = [1, 1, 1, 4, 1, 4, 4, 16, 64]
"""The value that becomes 1.0, for each plane."""


def flat_size(width: int, height: int) -> int:
    return PLANES * width * height + ANTS_PER_TEAM * FEATURES


class FlatWriter:
    """Works out the flat observation from a team's planes and features."""

    def __init__(self, width: int, height: int) -> None:
        self._area = width * height
        self._full_features = [2, width, height, 1, 16, 4, 64, 1, 64, 64, 64, 1024, 128, 128, 128, 4]
        self._levels = bytearray(flat_size(width, height))

    @unchecked
    def write(self, planes: memoryview, features: memoryview, out: memoryview) -> None:
        levels, area = self._levels, self._area
        for plane, full in enumerate(FULL_PLANES):
            for place in range(plane * area, (plane + 1) * area):
                levels[place] = level(planes[place], full) if planes[place] else 0
        for ant in range(ANTS_PER_TEAM):
            for item, full in enumerate(self._full_features):
                levels[PLANES * area + ant * FEATURES + item] = level(feature(features, ant, item), full)
        write_floats(levels, out)
