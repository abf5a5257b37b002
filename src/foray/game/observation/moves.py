"""Moves as numbers. Each team sees itself in the west, so Blue's east and west change places."""

from foray.game.action import Action
from foray.game.basics import Dir, Team

MOVES = (Dir.N, Dir.S, Dir.E, Dir.W, Dir.STOP)
"""What actions 0 to 4 mean on the board as a team sees it: E is toward the enemy."""
MIRRORED_MOVES = (Dir.N, Dir.S, Dir.W, Dir.E, Dir.STOP)
MOVE_COUNT = 5

_RED_ACTIONS = [Action(first, second, third) for first in MOVES for second in MOVES for third in MOVES]
_BLUE_ACTIONS = [Action(a, b, c) for a in MIRRORED_MOVES for b in MIRRORED_MOVES for c in MIRRORED_MOVES]


def code_of(first: int, second: int, third: int) -> int:
    """A team's three moves in one byte."""
    return (first * MOVE_COUNT + second) * MOVE_COUNT + third


def action_of(code: int, team: Team) -> Action:
    return _RED_ACTIONS[code] if team is Team.RED else _BLUE_ACTIONS[code]


def number_of(direction: Dir, team: Team) -> int:
    return (MOVES if team is Team.RED else MIRRORED_MOVES).index(direction)
