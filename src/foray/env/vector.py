"""Many matches at once, with all six ants under the caller's control."""

from typing import Any, Self, Unpack

from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from foray.env.arrays import Array
from foray.env.matches import Matches, Plan, Step, copy_of
from foray.env.observations import Observation
from foray.env.settings import Options, Settings
from foray.formats.replay import Replay
from foray.game.outcome import Result
from foray.loading.opening import BotLike


class VectorEnv:
    """Steps `num_envs` matches in one native call. Ants 0 to 2 are Red's, and 3 to 5 Blue's.

    The arrays of an observation are read-only, and never change while you refer to them. With `copy=True` they are
    writeable copies, at many times the cost of a step.

    As in Gymnasium, the step after an episode's last ignores that slot's actions, and starts its next episode. With
    `autoreset_mode="same_step"`, the last step starts it.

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
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[Options],
    ) -> None:
        self._matches = Matches(
            Plan(
                num_envs, Settings.of(options), rng_seed=seed, threads=threads, copy=copy, autoreset_mode=autoreset_mode
            )
        )
        self.num_envs = self._matches.batch.count

    def reset(self, *, seed: int | None = None) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode in every slot. Given a `seed`, slot `i` plays the maze of `seed + i`."""
        self._matches.reset(seed)
        return self._matches.observe(), {}

    def step(self, actions: ArrayLike) -> Step:
        """Play integers of the shape (num_envs, 6). It returns observation, rewards, terminated, truncated and info."""
        return self._matches.step(actions)

    def ask(self, bot: BotLike) -> Array:
        """The actions that a bot would now choose for each team, in the shape that `step` takes."""
        return self._matches.ask(bot)

    def maze_seed(self, index: int) -> int:
        """The `--seed` that gives a match the maze of a slot's episode."""
        return self._matches.episode(index).setup.rng_seed

    def result(self, index: int) -> Result | None:
        """The result of a slot's episode if the latest step ended it, and otherwise None."""
        return self._matches.result(index)

    def replay(self, index: int, red: str = "red", blue: str = "blue") -> Replay:
        """Make a replay of a slot's episode so far, with these names for the sides.

        Take a finished episode before the next step, which starts another.
        """
        return self._matches.replay(index, red, blue)

    def close(self) -> None:
        """End the threads. Dropping the environment does so too."""
        self._matches.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    __copy__ = copy_of
