"""A vector environment in the form that Stable-Baselines3 and sb3-contrib take. It needs the extra `train`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from foray.env.arrays import Array
from foray.env.matches import Opponents
from foray.env.observations import Observation
from foray.env.team import DEFAULT_OPPONENT, TeamVectorEnv
from foray.errors import ForayError
from foray.extras import require_extra

require_extra("train", "foray.env.sb3")

from stable_baselines3.common.vec_env import VecEnv

Indices = int | Iterable[int] | None
SLOT_METHODS = ("result", "replay", "opponent", "maze_seed")


class SB3VecEnv(VecEnv):  # type: ignore[misc]
    """It takes the settings of a `TeamVectorEnv`, which is its `env`. An episode's last step starts the next.

    The info of that step has the `result`, and the `episode` and `is_success` from which trainers log their progress.
    """

    def __init__(self, num_envs: int, opponent: Opponents = DEFAULT_OPPONENT, **options: Any) -> None:
        if "autoreset_mode" in options:
            raise ForayError("autoreset_mode cannot be chosen: Stable-Baselines3 always restarts in the same step")
        self.env = TeamVectorEnv(num_envs, opponent, autoreset_mode="same_step", **options)
        super().__init__(self.env.num_envs, self.env.single_observation_space, self.env.single_action_space)
        self._returns = np.zeros(self.num_envs)

    def reset(self) -> Observation:
        observation, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = 0
        return observation

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        observation, rewards, terminated, truncated, info = self.env.step(self._actions)
        self._returns += rewards
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        is_over = terminated | truncated
        for index in np.flatnonzero(is_over).tolist():
            result = info["final_info"]["result"][index]
            infos[index] = {
                "terminal_observation": info["final_obs"][index],
                "TimeLimit.truncated": truncated.item(index),
                "result": result,
                "episode": {"r": self._returns.item(index), "l": result.ticks},
                "is_success": result.winner is self.env.team,
            }
        self._returns[is_over] = 0
        return observation, rewards, is_over, infos

    def env_method(self, method_name: str, *arguments: Any, indices: Indices = None, **named: Any) -> list[Any]:
        """Call a method of a `TeamEnv` for some slots."""
        method, slots = getattr(self.env, method_name), self._get_indices(indices)
        if method_name in SLOT_METHODS:
            return [method(index, *arguments, **named) for index in slots]
        if method_name not in ("action_masks", "ask", "render"):
            raise ForayError(f"{method_name} cannot be called for one slot alone")
        answers = method(*arguments, **named)
        return [None if answers is None else answers[index] for index in slots]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        value = getattr(self.env, f"single_{attr_name}" if attr_name.endswith("_space") else attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        raise ForayError(f"{attr_name} cannot be set: an environment keeps the settings that it was made with")

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return self.env_method("render")

    def close(self) -> None:
        self.env.close()
