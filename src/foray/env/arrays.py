"""The NumPy arrays that the compiled code reads and writes, apart from the observations."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foray.env.compiled.slot import ANTS, StepAddresses
from foray.errors import ForayError
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import MOVE_COUNT

Array: TypeAlias = NDArray[Any]
STOP = MOVE_COUNT - 1


class Arrays:
    """The compiled code holds the addresses of these, so this must outlive it."""

    def __init__(self, slots: int) -> None:
        self.actions = np.zeros((slots, ANTS), np.uint8)
        self.rewards = np.zeros((slots, ANTS), np.float32)
        self.terminated = np.zeros(slots, np.bool_)
        self.truncated = np.zeros(slots, np.bool_)
        self.episodes = np.zeros(slots, np.int64)
        """How many episodes each slot has begun."""
        self.draws = np.zeros(slots, np.int64)
        """A random number for each slot's episode, which picks its opponent."""
        self.orders = np.zeros(3, np.int64)
        in_order: list[Array] = [self.actions, self.rewards, self.terminated, self.truncated, self.episodes, self.draws]
        self.step_at = StepAddresses(*map(address, in_order))


def address(array: Array) -> int:
    return array.ctypes.data


def ants_of(team: Team | None) -> slice:
    """A team's places among the six ants. None stands for both teams."""
    return slice(ANTS) if team is None else slice(ANTS_PER_TEAM) if team is Team.RED else slice(ANTS_PER_TEAM, ANTS)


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
    unsigned = array.view(_unsigned(array.dtype))
    if np.maximum.reduce(unsigned, axis=None) >= MOVE_COUNT:
        place = np.argwhere(unsigned >= MOVE_COUNT)[0].tolist()
        raise ForayError(f"actions must be from 0 to {MOVE_COUNT - 1}, but actions{place} is {array[*place]}")
    return array


@cache
def _unsigned(kind: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(kind.str.replace("i", "u"))
