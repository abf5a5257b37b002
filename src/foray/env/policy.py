"""A policy as a controller, for matches and comparisons."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import msgspec
from numpy.typing import ArrayLike

from foray.artifacts.native import compiled
from foray.env.arrays import Arrays, Observation, checked_actions, team_part
from foray.env.lens import Lens
from foray.env.moves import action_of, code_of
from foray.formats.limits import Limits
from foray.game.rules import Rules, Simulation
from foray.game.terms import ANTS_PER_TEAM, Team
from foray.game.world import World
from foray.sandbox.guest import Turn

Policy: TypeAlias = Callable[[Observation], ArrayLike]


@dataclass(frozen=True)
class PolicyController:
    """Plays a function from a `TeamEnv`'s observation to three actions, in this process, trusted and unmetered.

    A world shows neither the rules nor the time limit, so give those if the match changes them. Fog needs no telling.
    """

    policy: Policy
    name: str = "policy"
    rules: Rules = field(default_factory=Rules)
    max_ticks: int = Simulation().max_ticks

    def start(self, team: Team, seed: int, limits: Limits) -> "_PolicyGuest":
        return _PolicyGuest(self, team)


class _PolicyGuest:
    loading_fuel = None

    def __init__(self, controller: PolicyController, team: Team) -> None:
        self._controller, self._team = controller, team
        self._lens: Lens | None = None

    def turn(self, world: bytes) -> Turn:
        self._lens = self._lens or self._first_look(msgspec.json.decode(world, type=World))
        self._lens.show(memoryview(world))
        answer = self._controller.policy({key: array[0].copy() for key, array in self._observation.items()})
        code = code_of(*checked_actions(answer, (ANTS_PER_TEAM,)).tolist())
        return Turn(msgspec.json.encode(action_of(code, self._team).message()))

    def _first_look(self, world: World) -> Lens:
        arrays = Arrays(1, world.board.width, world.board.height)
        self._observation = team_part(arrays.observation(), self._team)
        rules = replace(self._controller.rules, fog=world.fog is not None)
        return compiled(Lens)(arrays.sheet, rules, Simulation(max_ticks=self._controller.max_ticks))
