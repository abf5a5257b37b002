"""Gymnasium environments in which the caller's team faces any bot."""

from dataclasses import replace
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from foray.env.arrays import Array, checked_actions
from foray.env.matches import Matches, Opponents, Plan, Step, copy_of
from foray.env.observations import Observation, rows_of
from foray.env.rendering import RENDER_FPS, RENDER_MODES
from foray.env.settings import Options, Settings, whole_number
from foray.env.spaces import batch_actions, observation_space, team_actions
from foray.errors import ForayError
from foray.formats.compiled.limits import LARGEST_LIMIT, Limits
from foray.formats.maps import read_rng_seed
from foray.formats.replay import Replay
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.outcome import Result
from foray.game.rules import MAX_TICKS
from foray.loading.opening import BotLike

DEFAULT_OPPONENT = "border-soldier"
METADATA = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}


class TeamVectorEnv(gymnasium.vector.VectorEnv[Observation, Array, Array]):
    """Many matches of one team against `opponent`, which is any bot that `foray.play` takes, or a list of bots.

    Each episode draws its opponent from the list, and starts it afresh.

    The arrays are the caller's to keep. With `copy=False` those of an observation are read-only, and cost less.
    """

    def __init__(
        self,
        num_envs: int,
        opponent: Opponents = DEFAULT_OPPONENT,
        *,
        team: Team | str = Team.RED,
        seed: int | None = None,
        threads: int = 1,
        limits: Limits | None = None,
        copy: bool = True,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if not isinstance(team, str) or team not in list(Team):
            raise ForayError(f"team must be 'red' or 'blue', not {team!r}")
        opponents: Any = tuple(opponent) if isinstance(opponent, list | tuple) else (opponent,)
        if not opponents:
            raise ForayError("the list of opponents is empty")
        settings = Settings.of(options)
        if max_episode_steps is not None:
            steps = whole_number("max_episode_steps", max_episode_steps, 1, LARGEST_LIMIT)
            settings = replace(
                settings, max_ticks=min(steps, whole_number("max_ticks", settings.max_ticks, 1, MAX_TICKS))
            )
        self.team = Team(team)
        self._matches = Matches(
            Plan(num_envs, settings, self.team, opponents, limits, seed, threads, copy, autoreset_mode, render_mode)
        )
        self.num_envs = self._matches.batch.count
        self.render_mode = render_mode
        self.metadata = METADATA | {"autoreset_mode": self._matches.autoreset_mode}
        self.single_observation_space = observation_space(self._matches)
        self.single_action_space = team_actions()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_actions(self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode in every slot. Given a `seed`, slot `i` plays the maze of `seed + i`."""
        if options and "reset_mask" in options:
            raise ForayError("reset_mask is not supported: finished episodes reset themselves")
        self._matches.reset(seed)
        super().reset(seed=None if seed is None else read_rng_seed(seed))
        return self._matches.observe(), {}

    def step(self, actions: ArrayLike) -> Step:
        """Play integers of the shape (num_envs, 3). If the opponent forfeits, that episode ends with a warning."""
        return self._matches.step(actions)

    def action_masks(self) -> Array:
        """For each slot, its three ants' masks as one row of 15 bools, which is the form that sb3-contrib takes."""
        return self._matches.masks().reshape(self.num_envs, -1)

    def ask(self, bot: BotLike) -> Array:
        """The actions that a bot would now choose for the caller's team, in the shape that `step` takes."""
        return self._matches.ask(bot)

    def render(self) -> tuple[Any, ...] | None:
        return None if self.render_mode is None else tuple(map(self._matches.render, range(self.num_envs)))

    def maze_seed(self, index: int) -> int:
        """The `--seed` that gives a match the maze of a slot's episode."""
        return self._matches.episode(index).setup.rng_seed

    def opponent(self, index: int) -> str:
        """The name of the opponent in a slot's episode."""
        return self._matches.opponent(index)

    def result(self, index: int) -> Result | None:
        """The result of a slot's episode if the latest step ended it, and otherwise None."""
        return self._matches.result(index)

    def replay(self, index: int, name: str = "policy") -> Replay:
        """Make a replay of a slot's episode so far, with this name for the caller's team.

        Take a finished episode before the next step, which starts another.
        """
        names = (name, self.opponent(index)) if self.team is Team.RED else (self.opponent(index), name)
        return self._matches.replay(index, *names)

    def close_extras(self, **options: Any) -> None:
        self._matches.close()

    __copy__ = copy_of


class TeamEnv(gymnasium.Env[Observation, Array]):
    """One slot of a `TeamVectorEnv`, for tools that take a plain Gymnasium environment.

    >>> env = TeamEnv("random", max_ticks=1)
    >>> observation, info = env.reset(seed=7)
    >>> observation, reward, terminated, truncated, info = env.step([2, 2, 2])
    >>> truncated, info["result"].ticks
    (True, 1)
    """

    metadata = METADATA

    def __init__(
        self,
        opponent: Opponents = DEFAULT_OPPONENT,
        *,
        team: Team | str = Team.RED,
        limits: Limits | None = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        Settings.of(options)  # It refuses the settings that only a vector environment has.
        self._vector = TeamVectorEnv(1, opponent, team=team, limits=limits, render_mode=render_mode, **options)
        self._is_under_way = False
        self.render_mode = render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode. Given a `seed`, it is played on the maze of `foray simulate --seed`."""
        observation, _ = self._vector.reset(seed=seed)
        super().reset(seed=None if seed is None else read_rng_seed(seed))
        self._is_under_way = True
        return rows_of(observation, 0), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play one tick. After the last step of an episode, the info has the `result`."""
        if not self._is_under_way:
            raise ForayError("no episode is under way: call reset()")
        moves = checked_actions(action, (ANTS_PER_TEAM,))
        observation, rewards, terminated, truncated, _ = self._vector.step(moves[np.newaxis])
        self._is_under_way = not (terminated[0] or truncated[0])
        info = {} if self._is_under_way else {"result": self._vector.result(0)}
        return rows_of(observation, 0), rewards.item(), terminated.item(), truncated.item(), info

    def action_masks(self) -> Array:
        """The three ants' masks as one row of 15 bools, which is the form that sb3-contrib takes."""
        masks: Array = self._vector.action_masks()[0]
        return masks

    def ask(self, bot: BotLike) -> Array:
        """The three actions that a bot would now choose for the caller's team."""
        moves: Array = self._vector.ask(bot)[0]
        return moves

    def opponent(self) -> str:
        """The name of the episode's opponent."""
        return self._vector.opponent(0)

    def render(self) -> Any:
        frames = self._vector.render()
        return frames and frames[0]

    def replay(self, name: str = "policy") -> Replay:
        """The episode so far, with this name for the caller's team."""
        return self._vector.replay(0, name)

    def close(self) -> None:
        self._vector.close()

    __copy__ = copy_of


gymnasium.register("Foray-v0", f"{__name__}:TeamEnv", vector_entry_point=f"{__name__}:TeamVectorEnv")
