"""Gymnasium's descriptions of observations."""

import numpy as np
from gymnasium import spaces

from foray.env.batch import Batch
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import MOST_IN_A_FEATURE, MOST_IN_A_PLANE, Feature


def observation_space(batch: Batch, ants: tuple[int, ...]) -> spaces.Dict:
    """`ants` is the shape that the features and masks have one of for each ant: () or (3,)."""
    return spaces.Dict(
        observation=spaces.Box(0, MOST_IN_A_PLANE, batch.arrays.planes.shape[2:], np.uint8),
        features=spaces.Box(-1, MOST_IN_A_FEATURE, (*ants, len(Feature)), np.int16),
        action_mask=spaces.Box(0, 1, (*ants, MOVE_COUNT), np.int8),
    )
