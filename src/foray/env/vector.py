"""Many matches at once, with all six ants under the caller's control."""

from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from foray.env.arrays import Array, Observation, checked_actions, read_only
from foray.env.batch import Batch
from foray.env.settings import Options, Settings
from foray.formats.replay import Replay
from foray.game.outcome import Result
from foray.game.replay import Participants


class VectorEnv:
    """Steps `num_envs` matches in one native call. Ants 0 to 2 are Red's, and 3 to 5 Blue's.

    **Every array that it returns is a read-only view, which the next `step` or `reset` overwrites.** Copy what you
    keep, or pass `copy=True` to get arrays of your own, at many times the cost of a step.

    As in Gymnasium, the step after an episode's last ignores that slot's actions, and starts its next episode.

    >>> with VectorEnv(2, seed=0) as env:
    ...     observation, info = env.reset()
    ...     observation, rewards, terminated, truncated, info = env.step([[4] * 6] * 2)
    >>> observation["observation"].shape, rewards.shape
    ((2, 2, 9, 16, 32), (2, 6))
    """

    def __init__(
        self,
        num_envs: int,
        *,
        seed: int | None = None,
        threads: int = 1,
        copy: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._batch = Batch(num_envs, Settings(**options), seed, threads)
        self.num_envs = self._batch.count
        self._copy = copy
        arrays = self._batch.arrays
        self._observation = arrays.observation()
        self._outcome = read_only(arrays.rewards), read_only(arrays.terminated), read_only(arrays.truncated)

    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode in every slot. Given a `seed`, slot `i` plays the maze of `seed + i`."""
        self._batch.reset(seed)
        return self._observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """Play integers of the shape (num_envs, 6). It returns observation, rewards, terminated, truncated and info."""
        moves = self._batch.arrays.actions
        moves[...] = checked_actions(actions, moves.shape)
        self._batch.step()
        rewards, terminated, truncated = [array.copy() for array in self._outcome] if self._copy else self._outcome
        return self._observe(), rewards, terminated, truncated, {}

    def maze_seed(self, index: int) -> int:
        """The `--seed` that gives a match the maze of a slot's episode."""
        return self._batch.rng_seed(index)

    def result(self, index: int) -> Result | None:
        """The result of a slot's episode if the latest step ended it, and otherwise None."""
        return self._batch.result(index)

    def replay(self, index: int, red: str = "red", blue: str = "blue") -> Replay:
        """Make a replay of a slot's episode so far, with these names for the sides.

        Take a finished episode before the next step, which starts another.
        """
        return self._batch.replay(index, Participants(red, blue))

    def close(self) -> None:
        """End the threads. Dropping the environment does so too."""
        self._batch.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _observe(self) -> Observation:
        if self._copy:
            return {key: array.copy() for key, array in self._observation.items()}
        return self._observation.copy()
