"""A policy as a bot, for matches, comparisons and environments."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from foray.artifacts.native import compiled
from foray.env.arrays import Array, checked_actions
from foray.env.compiled.world_encoder import WorldEncoder
from foray.env.observations import TYPES, USUAL_KEYS, Observation, Observe, keys_of, packed, rows_of
from foray.env.settings import check_flag, check_rules, whole_number
from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import action_of, code_of
from foray.game.observation.shapes import key_shapes
from foray.game.rules import MAX_TICKS, Rules, Simulation
from foray.game.world import World
from foray.sandbox.side import Side, Turn

Policy: TypeAlias = Callable[[Observation], ArrayLike]


@dataclass(frozen=True)
class PolicyController:
    """A bot that plays a policy: a function from a `TeamEnv`'s observation to three actions.

    With `batched`, the policy takes the observations of many matches, as a `TeamVectorEnv` gives them, and returns a
    row of actions for each. An environment then calls it once in a step.

    It runs in this process, so it is trusted and burns no fuel. A world does not show the rules or the time limit, so
    pass those if a match changes them. Fog is noticed without being told.

    >>> bot = PolicyController(lambda observation: [0, 0, 0], max_ticks=10)
    >>> foray.play(bot, "random", simulation=foray.Simulation(max_ticks=10)).replay.ticks
    10
    """

    policy: Policy
    name: str = "policy"
    rules: Rules = field(default_factory=Rules)
    max_ticks: int = Simulation().max_ticks
    observe: Observe = USUAL_KEYS
    batched: bool = False

    def __post_init__(self) -> None:
        if not callable(self.policy):
            raise ForayError(f"policy must be a function from an observation to actions, not {self.policy!r:.200}")
        check_rules(self.rules)
        whole_number("max_ticks", self.max_ticks, 1, MAX_TICKS)
        keys_of(self.observe)
        check_flag("batched", self.batched)

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        return _PolicySide(self, team)

    def act(self, arrays: dict[str, Array]) -> Array:
        """Three actions for each row of the arrays, which the policy may keep."""
        seen, rows = packed(arrays, self.observe), len(next(iter(arrays.values())))
        if self.batched:
            return checked_actions(self.policy(seen), (rows, ANTS_PER_TEAM))
        return np.array([checked_actions(self.policy(rows_of(seen, row)), (ANTS_PER_TEAM,)) for row in range(rows)])


class _PolicySide(Side):
    def __init__(self, bot: PolicyController, team: Team) -> None:
        self._bot, self._team = bot, team
        self._encoder: WorldEncoder | None = None

    def turn(self, world: bytes) -> Turn:
        bot = self._bot
        if self._encoder is None:
            self._encoder = compiled(WorldEncoder)(memoryview(world), bot.rules, int(bot.max_ticks))
            board = msgspec.json.decode(world, type=World).board
            self._shapes = {key: (1, *key_shapes(board.width, board.height)[key]) for key in keys_of(bot.observe)}
        self._encoder.show(memoryview(world))
        arrays = {
            key: np.frombuffer(getattr(self._encoder, key)(), TYPES[key]).reshape(shape).copy()
            for key, shape in self._shapes.items()
        }
        code = code_of(*bot.act(arrays)[0].tolist())
        return Turn(msgspec.json.encode(action_of(code, self._team).message()))
