"""Gymnasium environments in which the caller's team faces any bot."""

import warnings
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from foray.env.arrays import Array, Observation, ants_of, checked_actions, team_part
from foray.env.batch import Batch
from foray.env.opponent import Opponent
from foray.env.rendering import RENDER_FPS, RENDER_MODES, Renderer
from foray.env.settings import Options, Settings
from foray.env.spaces import observation_space
from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.replay import Replay
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import MOVE_COUNT
from foray.game.outcome import Result
from foray.game.replay import Participants
from foray.loading.opening import BotLike, open_bot

DEFAULT_OPPONENT = "border-soldier"
METADATA = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}


class TeamVectorEnv(gymnasium.vector.VectorEnv[Observation, Array, Array]):
    """Many matches of one team against `opponent`, which is any bot that `foray.play` takes.

    The opponent is started afresh for each episode.

    The arrays are the caller's to keep. With `copy=False`, observations are read-only views that each step overwrites.
    """

    def __init__(
        self,
        num_envs: int,
        opponent: BotLike = DEFAULT_OPPONENT,
        *,
        team: Team | str = Team.RED,
        seed: int | None = None,
        limits: Limits | None = None,
        copy: bool = True,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if team not in list(Team):
            raise ForayError(f"team must be 'red' or 'blue', not {team!r}")
        self._team, self._limits, self._copy = Team(team), limits or Limits(), copy
        if problem := self._limits.problem():
            raise ForayError(problem)
        self._batch = Batch(num_envs, Settings(**options), seed)
        self._bot = open_bot(opponent)
        self._opponents: dict[int, Opponent] = {}
        self._observation = team_part(self._batch.arrays.observation(), self._team)
        self.num_envs = self._batch.count
        self._renderers = [Renderer(self._batch, index, render_mode) for index in range(self.num_envs)]
        self.render_mode = render_mode
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = observation_space(self._batch, (ANTS_PER_TEAM,))
        self.single_action_space = spaces.MultiDiscrete([MOVE_COUNT] * ANTS_PER_TEAM)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode in every slot. Given a `seed`, slot `i` plays the maze of `seed + i`."""
        if options and "reset_mask" in options:
            raise ForayError("reset_mask is not supported: finished episodes reset themselves")
        self._batch.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._opponents.clear()
        return self._observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """Play integers of the shape (num_envs, 3). If the opponent forfeits, that episode ends with a warning."""
        arrays = self._batch.arrays
        arrays.actions[:, ants_of(self._team)] = checked_actions(actions, (self.num_envs, ANTS_PER_TEAM))
        for index, is_over in enumerate((arrays.terminated | arrays.truncated).tolist()):
            if is_over:
                self._opponents.pop(index, None)
            else:
                self._ask_opponent(index)
        self._batch.step()
        rewards = arrays.rewards[:, ants_of(self._team)][:, 0].copy()
        return self._observe(), rewards, arrays.terminated.copy(), arrays.truncated.copy(), {}

    def render(self) -> tuple[Any, ...] | None:
        return None if self.render_mode is None else tuple(renderer.render() for renderer in self._renderers)

    def result(self, index: int) -> Result | None:
        """The result of a slot's episode if the latest step ended it, and otherwise None."""
        return self._batch.result(index)

    def replay(self, index: int, name: str = "policy") -> Replay:
        """Make a replay of a slot's episode so far, with this name for the caller's team.

        Take a finished episode before the next step, which starts another.
        """
        names = (name, self._bot.name) if self._team is Team.RED else (self._bot.name, name)
        return self._batch.replay(index, Participants(*names), self._limits)

    def close_extras(self, **options: Any) -> None:
        self._batch.close()
        self._opponents.clear()

    def _ask_opponent(self, index: int) -> None:
        batch, team = self._batch, self._team.other
        if index not in self._opponents:
            self._opponents[index] = Opponent(self._bot, team, batch, index, self._limits)
        if failure := self._opponents[index].move():
            batch.forfeit(index, team, failure)
            warnings.warn(f"{self._bot.name} forfeits by {failure.reason}: {failure.detail!r}", stacklevel=3)

    def _observe(self) -> Observation:
        return {key: array.copy() if self._copy else array for key, array in self._observation.items()}


class TeamEnv(gymnasium.Env[Observation, Array], EzPickle):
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
        opponent: BotLike = DEFAULT_OPPONENT,
        *,
        team: Team | str = Team.RED,
        limits: Limits | None = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        EzPickle.__init__(self, opponent, team=team, limits=limits, render_mode=render_mode, **options)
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
        super().reset(seed=None if seed is None else int(seed))
        self._is_under_way = True
        return _first(observation), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play one tick. After the last step of an episode, the info has the `result`."""
        if not self._is_under_way:
            raise ForayError("no episode is under way: call reset()")
        moves = checked_actions(action, (ANTS_PER_TEAM,))
        observation, rewards, terminated, truncated, _ = self._vector.step(moves[np.newaxis])
        self._is_under_way = not (terminated[0] or truncated[0])
        info = {} if self._is_under_way else {"result": self._vector.result(0)}
        return _first(observation), rewards.item(), terminated.item(), truncated.item(), info

    def render(self) -> Any:
        frames = self._vector.render()
        return frames and frames[0]

    def replay(self, name: str = "policy") -> Replay:
        """The episode so far, with this name for the caller's team."""
        return self._vector.replay(0, name)

    def close(self) -> None:
        self._vector.close()


def _first(observation: Observation) -> Observation:
    return {key: array[0] for key, array in observation.items()}


gymnasium.register("Foray-v0", f"{__name__}:TeamEnv", vector_entry_point=f"{__name__}:TeamVectorEnv")
