"""The NumPy arrays that the compiled code reads and writes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foray.env.compiled.addresses import ObservationAddresses
from foray.env.compiled.slot import ANTS, StepAddresses
from foray.errors import ForayError
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import PLANES, WORD, Feature

Array: TypeAlias = NDArray[Any]
Observation: TypeAlias = dict[str, Array]


class Arrays:
    """The memory of a batch. The compiled code holds its addresses, so this must outlive it."""

    def __init__(self, slots: int, width: int, height: int) -> None:
        self.planes = np.zeros((slots, len(Team), PLANES, height, width), np.uint8)
        self.features = np.zeros((slots, ANTS, len(Feature)), np.int16)
        self.padded_masks = np.zeros((slots, ANTS, WORD), np.int8)
        self.actions = np.zeros((slots, ANTS), np.uint8)
        self.rewards = np.zeros((slots, ANTS), np.float32)
        self.terminated = np.zeros(slots, np.bool_)
        self.truncated = np.zeros(slots, np.bool_)
        self.observations_at = ObservationAddresses(
            _address(self.planes), _address(self.features), _address(self.padded_masks), width, height
        )
        self.step_at = StepAddresses(
            _address(self.actions), _address(self.rewards), _address(self.terminated), _address(self.truncated)
        )

    def observation(self) -> Observation:
        """Read-only views of every slot's observation."""
        return {
            "observation": read_only(self.planes),
            "features": read_only(self.features),
            "action_mask": read_only(self.padded_masks)[..., :MOVE_COUNT],
        }


def read_only(array: Array) -> Array:
    """A view that, unlike one with its flag cleared, cannot be made writeable again."""
    return np.asarray(array.data.toreadonly())


def ants_of(team: Team) -> slice:
    return slice(ANTS_PER_TEAM) if team is Team.RED else slice(ANTS_PER_TEAM, ANTS)


def team_part(observation: Observation, team: Team) -> Observation:
    """Views of one team's share of every slot's observation."""
    return {
        "observation": observation["observation"][:, list(Team).index(team)],
        "features": observation["features"][:, ants_of(team)],
        "action_mask": observation["action_mask"][:, ants_of(team)],
    }


def checked_actions(actions: ArrayLike, shape: tuple[int, ...]) -> Array:
    try:
        array = np.asarray(actions)
    except ValueError:
        raise ForayError(f"actions must have the shape {shape}, but their rows differ in length") from None
    if array.dtype.kind not in "iu":
        raise ForayError(f"actions must be integers, not {array.dtype}")
    if array.shape != shape:
        raise ForayError(f"actions must have the shape {shape}, not {array.shape}")
    # Read as unsigned, a negative number is a large one, so one pass finds both faults.
    unsigned = array.view(array.dtype.str.replace("i", "u"))
    if np.maximum.reduce(unsigned, axis=None) >= MOVE_COUNT:
        place = np.argwhere(unsigned >= MOVE_COUNT)[0].tolist()
        raise ForayError(f"actions must be from 0 to {MOVE_COUNT - 1}, but actions{place} is {array[*place]}")
    return array


def _address(array: Array) -> int:
    return array.ctypes.data
