"""What a bot answers, in the engine and on the wire."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from foray.game.basics import Dir
from foray.typed import by_value

THREE_MOVES = "three moves, such as Action(Dir.N, Dir.STOP, Dir.E)"


class Action(NamedTuple):
    """The moves of a team's ants 0, 1 and 2. An ant that is left out stops.

    >>> Action(Dir.N, third=Dir.E) == (Dir.N, Dir.STOP, Dir.E)
    True
    """

    first: Dir = Dir.STOP
    second: Dir = Dir.STOP
    third: Dir = Dir.STOP

    def message(self) -> "ActionMessage":
        return ActionMessage((Move(0, self.first), Move(1, self.second), Move(2, self.third)))


@by_value
@dataclass(frozen=True, slots=True)
class Move:
    """One ant's move. A move into a wall, or by an ant that cannot step this tick, is played as Stop."""

    agent: Literal[0, 1, 2]
    dir: Dir


@by_value
@dataclass(frozen=True, slots=True)
class ActionMessage:
    """A bot's answer: a move for each of the ants 0, 1 and 2, in any order."""

    moves: tuple[Move, Move, Move]

    def action(self) -> Action | None:
        """The moves in id order, or None if an ant is named twice."""
        first, second, third = self.moves
        if first.agent == second.agent or first.agent == third.agent or second.agent == third.agent:
            return None
        return Action(self._move_of(0), self._move_of(1), self._move_of(2))

    def _move_of(self, agent: int) -> Dir:
        first, second, third = self.moves
        return first.dir if first.agent == agent else second.dir if second.agent == agent else third.dir


def action_from(answer: Any) -> Action | None:
    """The action in any three moves or their texts, as plain Python may give them. It does not compile."""
    by_text: Any = Dir._value2member_map_  # Calling an enum takes five times the fuel.
    try:
        first, second, third = answer
        return Action(by_text[first], by_text[second], by_text[third])
    except (TypeError, ValueError, KeyError):
        return None
