"""Gymnasium's descriptions of observations and actions."""

from typing import Any

import numpy as np
from gymnasium import spaces

from foray.env.arrays import STOP, Array
from foray.env.matches import Matches
from foray.env.observations import BY_ANT, TYPES
from foray.errors import ForayError
from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import FEATURES, MOST_IN_A_FEATURE, MOST_IN_A_PLANE, PLANES, Plane
from foray.game.observation.shapes import key_shapes

BOUNDS = {"features": (-1, MOST_IN_A_FEATURE), "action_mask": (0, 1), "centred": (-1, 1), "flat": (-1, 1)}
MOST_IN_PLANES = {
    **dict.fromkeys((Plane.WALLS, Plane.HOME, Plane.SEEDS, Plane.JELLY), 1),
    **dict.fromkeys((Plane.ALLIES, Plane.ENEMIES), ANTS_PER_TEAM),
}
"""Trainers take uint8 from 0 to 255 for a photograph, and give it a network that is too coarse for a small board."""


def observation_space(matches: Matches, of_one_ant: bool = False) -> spaces.Space[Any]:
    """The space of a team's observation, or of one ant's."""
    layout, boxes = matches.batch.sample.layout, dict[str, spaces.Space[Any]]()
    for key in matches.keys:
        shape = key_shapes(layout.width, layout.height)[key]
        if of_one_ant and key in BY_ANT:
            shape = shape[1:]
        elif of_one_ant and key == "flat":
            shape = (shape[0] - (ANTS_PER_TEAM - 1) * FEATURES,)
        if key == "observation":
            most = np.array([MOST_IN_PLANES.get(plane, MOST_IN_A_PLANE) for plane in Plane], np.uint8)
            boxes[key] = spaces.Box(0, np.broadcast_to(most.reshape(PLANES, 1, 1), shape), shape, np.uint8)
        else:
            boxes[key] = spaces.Box(*BOUNDS[key], shape, TYPES[key])
    observe = matches.plan.settings.observe
    return boxes[observe] if isinstance(observe, str) else spaces.Dict(list(boxes.items()))


class TeamActions(spaces.MultiDiscrete):
    """A team's three moves. `sample` takes a mask as the environment gives it, as well as Gymnasium's tuple."""

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if isinstance(mask, np.ndarray) and probability is None:
            return _allowed_moves(self, mask)
        return super().sample(mask, probability)


class BatchActions(spaces.Box):
    """A team's three moves in every slot. `sample` takes a mask as the environment gives it."""

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        return super().sample(None, probability) if mask is None else _allowed_moves(self, np.asarray(mask))


def team_actions() -> TeamActions:
    return TeamActions([MOVE_COUNT] * ANTS_PER_TEAM)


def batch_actions(slots: int) -> BatchActions:
    return BatchActions(0, STOP, (slots, ANTS_PER_TEAM), np.int64)


def _allowed_moves(space: TeamActions | BatchActions, mask: Array) -> Array:
    shape = (*space.shape, MOVE_COUNT)
    if mask.shape not in (shape, (*shape[:-2], ANTS_PER_TEAM * MOVE_COUNT)):
        raise ForayError(f"the mask must have the shape {shape}, not {mask.shape}")
    moves: Array = np.where(mask.reshape(shape), space.np_random.random(shape), -1).argmax(-1)
    return moves
