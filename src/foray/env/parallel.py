"""One match with six agents, by PettingZoo's parallel API."""

from __future__ import annotations

from collections.abc import Mapping
from operator import index
from typing import Any, ClassVar, TypeAlias, Unpack

import pettingzoo  # type: ignore[import-untyped]
from gymnasium import spaces
from gymnasium.utils import EzPickle

from foray.env.arrays import Array, Observation
from foray.env.batch import Batch
from foray.env.rendering import RENDER_FPS, RENDER_MODES, Renderer
from foray.env.settings import Options, Settings
from foray.env.spaces import observation_space
from foray.errors import ForayError
from foray.formats.replay import Replay
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import MOVE_COUNT
from foray.game.replay import Participants

AGENTS = tuple(f"{team}_{ant}" for team in Team for ant in range(ANTS_PER_TEAM))
_AGENT_SET = frozenset(AGENTS)

Observations: TypeAlias = dict[str, Observation]
Infos: TypeAlias = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv, EzPickle):  # type: ignore[misc]
    """The agents are `red_0` to `blue_2`. Observations are the caller's to keep. A team shares its planes."""

    metadata: ClassVar = {"name": "foray_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        EzPickle.__init__(self, render_mode=render_mode, **options)
        self._batch = Batch(1, Settings(**options))
        self._renderer = Renderer(self._batch, 0, render_mode)
        self._planes, self._features, self._masks = (array[0] for array in self._batch.arrays.observation().values())
        self._actions = self._batch.arrays.actions.data.cast("B")
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space(self._batch, ()) for agent in AGENTS}
        self.action_spaces: dict[str, spaces.Discrete[Any]] = {agent: spaces.Discrete(MOVE_COUNT) for agent in AGENTS}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Observations, Infos]:
        """Start a new episode. Given a `seed`, it is played on the maze of `foray simulate --seed`."""
        self._batch.reset(seed)
        self.agents = list(AGENTS)
        return self._observe(), {agent: {} for agent in AGENTS}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one tick. After the last step of an episode, each agent's info has the `result`."""
        if not self.agents:
            raise ForayError("no episode is under way: call reset()")
        self._actions[:] = _checked(actions)
        self._batch.step()
        arrays = self._batch.arrays
        terminated, truncated = arrays.terminated.item(), arrays.truncated.item()
        infos: Infos = {agent: {} for agent in AGENTS}
        if terminated or truncated:
            self.agents = []
            infos = {agent: {"result": self._batch.result(0)} for agent in AGENTS}
        rewards = dict(zip(AGENTS, arrays.rewards.tolist()[0], strict=True))
        return self._observe(), rewards, dict.fromkeys(AGENTS, terminated), dict.fromkeys(AGENTS, truncated), infos

    def render(self) -> str | Array | None:
        return self._renderer.render()

    def replay(self, red: str = "red", blue: str = "blue") -> Replay:
        """The episode so far, with these names for the sides."""
        return self._batch.replay(0, Participants(red, blue))

    def _observe(self) -> Observations:
        red, blue = self._planes[0].copy(), self._planes[1].copy()
        features, masks = self._features.copy(), self._masks.copy()
        return {
            agent: {
                "observation": red if ant < ANTS_PER_TEAM else blue,
                "features": features[ant],
                "action_mask": masks[ant],
            }
            for ant, agent in enumerate(AGENTS)
        }


def parallel_env(*, render_mode: str | None = None, **options: Unpack[Options]) -> ParallelEnv:
    """A PettingZoo environment, under the name that PettingZoo's tools look for.

    >>> observations, infos = parallel_env().reset(seed=7)
    >>> list(observations)
    ['red_0', 'red_1', 'red_2', 'blue_0', 'blue_1', 'blue_2']
    """
    return ParallelEnv(render_mode=render_mode, **options)


def _checked(actions: Mapping[str, int]) -> bytes:
    if not isinstance(actions, Mapping) or actions.keys() != _AGENT_SET:
        raise ForayError(f"actions must be a dict with the keys {', '.join(AGENTS)}, not {actions!r:.200}")
    moves = bytearray()
    for agent in AGENTS:
        action = actions[agent]
        try:
            move = -1 if action is True or action is False else index(action)
        except TypeError:
            move = -1
        if not 0 <= move < MOVE_COUNT:
            raise ForayError(
                f"the action of {agent} must be an integer from 0 to {MOVE_COUNT - 1}, not {action!r:.200}"
            )
        moves.append(move)
    return bytes(moves)
