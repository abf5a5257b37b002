"""The keys of an observation, and the array that each has."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from foray.env.arrays import Array, ants_of
from foray.errors import ForayError
from foray.game.basics import Team
from foray.game.observation.shapes import key_shapes

Observation: TypeAlias = Any
"""A dict of arrays, or one array if `observe` is a single key."""
Observe: TypeAlias = str | Sequence[str]

USUAL_KEYS = ("observation", "features", "action_mask")
TYPES = {
    "observation": np.uint8,
    "features": np.int16,
    "action_mask": np.int8,
    "centred": np.float32,
    "flat": np.float32,
}
BY_ANT = ("features", "action_mask", "centred")
"""These have a row for each ant. The other keys are a whole team's."""


def keys_of(observe: object) -> tuple[str, ...]:
    keys = tuple(observe) if isinstance(observe, list | tuple) else (observe,)
    if not keys or not all(isinstance(key, str) and key in TYPES for key in keys):
        raise ForayError(
            f"observe must be one of {', '.join(map(repr, TYPES))} or a list of them, not {observe!r:.200}"
        )
    return tuple(dict.fromkeys(keys))


def team_bytes(keys: Sequence[str], width: int, height: int) -> int:
    return sum(int(np.prod(key_shapes(width, height)[key])) * np.dtype(TYPES[key]).itemsize for key in keys)


def team_part(key: str, both: Array, team: Team | None) -> Array:
    """A view of one team's share of an array that has both teams of every slot. None keeps both."""
    return both[:, ants_of(team) if key in BY_ANT or team is None else int(team is Team.BLUE)]


def packed(arrays: dict[str, Array], observe: Observe) -> Observation:
    return arrays[observe] if isinstance(observe, str) else arrays


def rows_of(observation: Observation, rows: int | Array | None) -> Observation:
    """Index each array of an observation."""
    if isinstance(observation, dict):
        return {key: array[rows] for key, array in observation.items()}
    return observation[rows]
