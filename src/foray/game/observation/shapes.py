"""The keys of an observation, and the shape of each one's array."""

from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.centred import CENTRED_SIZE
from foray.game.observation.flat import flat_size
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import FEATURES, PLANES


def key_shapes(width: int, height: int) -> dict[str, tuple[int, ...]]:
    """The shapes of one team's arrays, on a board of this size."""
    return {
        "observation": (PLANES, height, width),
        "features": (ANTS_PER_TEAM, FEATURES),
        "action_mask": (ANTS_PER_TEAM, MOVE_COUNT),
        "centred": (ANTS_PER_TEAM, CENTRED_SIZE),
        "flat": (flat_size(width, height),),
    }
