"""A policy as a bot, for matches and comparisons."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from foray.artifacts.native import compiled
from foray.env.arrays import Arrays, Observation, checked_actions, team_part
from foray.env.compiled.world_encoder import WorldEncoder
from foray.formats.compiled.limits import Limits
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import action_of, code_of
from foray.game.rules import Rules, Simulation
from foray.game.world import World
from foray.sandbox.side import Side, Turn

Policy: TypeAlias = Callable[[Observation], ArrayLike]


@dataclass(frozen=True)
class PolicyController:
    """A bot that plays a policy: a function from a `TeamEnv`'s observation to three actions.

    It runs in this process, so it is trusted and burns no fuel. A world does not show the rules or the time limit, so
    pass those if the match changes them. Fog is noticed without being told.

    >>> bot = PolicyController(lambda observation: [0, 0, 0], max_ticks=10)
    >>> foray.play(bot, "random", simulation=foray.Simulation(max_ticks=10)).replay.ticks
    10
    """

    policy: Policy
    name: str = "policy"
    rules: Rules = field(default_factory=Rules)
    max_ticks: int = Simulation().max_ticks

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        return _PolicySide(self, team)


class _PolicySide(Side):
    def __init__(self, bot: PolicyController, team: Team) -> None:
        self._bot, self._team = bot, team
        self._encoder: WorldEncoder | None = None

    def turn(self, world: bytes) -> Turn:
        if self._encoder is None:
            self._encoder = compiled(WorldEncoder)(memoryview(world), self._bot.rules, self._bot.max_ticks)
            board = msgspec.json.decode(world, type=World).board
            self._like = team_part(Arrays(1, board.width, board.height).observation(), self._team)
        self._encoder.show(memoryview(world))
        answer = self._bot.policy(
            {
                key: np.frombuffer(getattr(self._encoder, key)(), like.dtype).reshape(like.shape[1:]).copy()
                for key, like in self._like.items()
            }
        )
        code = code_of(*checked_actions(answer, (ANTS_PER_TEAM,)).tolist())
        return Turn(msgspec.json.encode(action_of(code, self._team).message()))
