"""What a learning environment would show a policy, for a compiled bot to work out from a world or a model."""

import struct
from typing import TypeVar

from foray.game.action import Action
from foray.game.basics import Dir, Team
from foray.game.observation.from_worlds import Observations
from foray.game.observation.moves import MIRRORED_MOVES, MOVES
from foray.game.rules import Rules
from foray.game.world import World
from foray.game.world_parts import Board
from foray.sdk.model import DEFAULT_MAX_TICKS, DEFAULT_RULES, Model

Position = TypeVar("Position", World, Model)


class Observation:
    """A team's observation of the position that `update` was last given. The keys are those of `foray.env.TeamEnv`.

    A world does not show the rules or the time limit, so pass those if the match changes them.

    >>> observation = Observation()
    >>> observation.update(World.from_text("Ra...o.B"))
    >>> observation.numbers("action_mask")[:5]
    [0.0, 0.0, 1.0, 1.0, 1.0]
    """

    def __init__(self, rules: Rules = DEFAULT_RULES, max_ticks: int = DEFAULT_MAX_TICKS) -> None:
        self._rules = rules
        self._max_ticks = max_ticks
        self._board: Board | None = None
        self._has_fog = False
        self._arrays: Observations | None = None

    def update(self, position: Position, team: Team | None = None) -> None:
        """Look at a world, or at a model. `team` may name the other team of a model."""
        if isinstance(position, World):
            if team is not None and team is not position.team:
                raise ValueError("a world shows what only one team sees; use a Model for the other")
            if position.board is not self._board or (position.fog is not None) != self._has_fog:
                self._start(position)
            self._shown().show(position)
        else:
            if position.board is not self._board:
                self._start(position.world(position.team))
            self._shown().show_state(position.state, position.team if team is None else team)

    @property
    def team(self) -> Team:
        return self._shown().team

    def array(self, key: str) -> memoryview:
        """The bytes of one array, little-endian and row by row. The next `update` overwrites them."""
        arrays = self._shown()
        match key:
            case "observation":
                return arrays.planes()
            case "features":
                return arrays.features()
            case "action_mask":
                return arrays.action_mask()
            case "centred":
                return arrays.centred()
            case "flat":
                return arrays.flat()
        raise ValueError("an observation has the keys observation, features, action_mask, centred and flat")

    def numbers(self, key: str) -> list[float]:
        """The numbers of one array, row by row."""
        array = bytes(self.array(key))
        if key in ("centred", "flat"):
            return [float(number) for number in struct.unpack(f"<{len(array) // 4}f", array)]
        if key == "features":
            return [float(number) for number in struct.unpack(f"<{len(array) // 2}h", array)]
        return [float(byte) for byte in array]

    def action(self, first: int, second: int, third: int) -> Action:
        """The action that a policy means by three numbers from 0 to 4. For Blue, east and west change places."""
        moves = moves_of(self.team)
        return Action(moves[first], moves[second], moves[third])

    def _start(self, world: World) -> None:
        self._board, self._arrays = world.board, Observations(world, self._rules, self._max_ticks)
        self._has_fog = world.fog is not None

    def _shown(self) -> Observations:
        if self._arrays is None:
            raise ValueError("the observation has seen no position yet: call update(world) first")
        return self._arrays


def moves_of(team: Team) -> tuple[Dir, Dir, Dir, Dir, Dir]:
    return MOVES if team is Team.RED else MIRRORED_MOVES
