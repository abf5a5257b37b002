"""One match with six agents, by PettingZoo's parallel API."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, ClassVar, TypeAlias, Unpack

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium import spaces

from foray.env.arrays import Array
from foray.env.matches import Matches, Plan, copy_of
from foray.env.observations import BY_ANT, Observation
from foray.env.rendering import RENDER_FPS, RENDER_MODES
from foray.env.settings import Options, Settings
from foray.env.spaces import observation_space
from foray.errors import ForayError
from foray.formats.replay import Replay
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.flat import flat_size
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import FEATURES
from foray.loading.opening import BotLike

AGENTS = tuple(f"{team}_{ant}" for team in Team for ant in range(ANTS_PER_TEAM))
_AGENT_SET = frozenset(AGENTS)
TEAM_FEATURES = ANTS_PER_TEAM * FEATURES

Observations: TypeAlias = dict[str, Observation]
Infos: TypeAlias = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """The agents are `red_0` to `blue_2`. Observations are the caller's to keep. A team shares its planes."""

    metadata: ClassVar = {"name": "foray_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        self._matches = Matches(Plan(1, Settings.of(options), render_mode=render_mode))
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space(self._matches, of_one_ant=True) for agent in AGENTS}
        layout = self._matches.batch.sample.layout
        self.state_space = spaces.Box(-1, 1, (flat_size(layout.width, layout.height) + TEAM_FEATURES,), np.float32)
        self.action_spaces: dict[str, spaces.Discrete[Any]] = {agent: spaces.Discrete(MOVE_COUNT) for agent in AGENTS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Observations, Infos]:
        """Start a new episode. Given a `seed`, it is played on the maze of `foray simulate --seed`."""
        self._matches.reset(seed)
        self.agents = list(AGENTS)
        return self._observe(), {agent: {} for agent in AGENTS}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one tick. After the last step of an episode, each agent's info has the `result`."""
        if not self.agents:
            raise ForayError("no episode is under way: call reset()")
        arrays = self._matches.batch.arrays
        arrays.actions.data.cast("B")[:] = _checked(actions)
        self._matches.advance()
        terminated, truncated = arrays.terminated.item(), arrays.truncated.item()
        infos: Infos = {agent: {} for agent in AGENTS}
        if terminated or truncated:
            self.agents = []
            infos = {agent: {"result": self._matches.result(0)} for agent in AGENTS}
        rewards = dict(zip(AGENTS, arrays.rewards.tolist()[0], strict=True))
        return self._observe(), rewards, dict.fromkeys(AGENTS, terminated), dict.fromkeys(AGENTS, truncated), infos

    def state(self) -> Array:
        """The whole position, which fog does not hide: Red's flat observation, and then the features of Blue's."""
        shard, slot = self._matches.batch.find(0)
        return np.frombuffer(shard.whole_view(slot), np.float32).copy()

    def ask(self, bot: BotLike) -> dict[str, int]:
        """The actions that a bot would now choose for each team, in the form that `step` takes."""
        return dict(zip(AGENTS, self._matches.ask(bot)[0].tolist(), strict=True))

    def render(self) -> str | Array | None:
        return self._matches.render(0)

    def replay(self, red: str = "red", blue: str = "blue") -> Replay:
        """The episode so far, with these names for the sides."""
        return self._matches.replay(0, red, blue)

    __copy__ = copy_of

    def _observe(self) -> Observations:
        seen: Observations = {agent: {} for agent in AGENTS}
        for key, both in self._matches.batch.pages.lend().items():
            parts = _ants_parts(key, both[0].copy())
            for ant, own in enumerate(seen.values()):
                own[key] = parts[ant]
        observe = self._matches.plan.settings.observe
        return {agent: own[observe] for agent, own in seen.items()} if isinstance(observe, str) else seen


def _ants_parts(key: str, both: Array) -> Sequence[Array] | Array:
    """Each ant's share of an array. Of the flat observation it has the planes, and then its own features alone."""
    if key in BY_ANT:
        return both
    if key == "flat":
        parts = [(team[:-TEAM_FEATURES], team[-TEAM_FEATURES:].reshape(ANTS_PER_TEAM, -1)) for team in both]
        return [np.concatenate([planes, own]) for planes, features in parts for own in features]
    # Unpacking an array takes several times as long.
    red, blue = both[0], both[1]
    return red, red, red, blue, blue, blue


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
