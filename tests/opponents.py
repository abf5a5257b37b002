"""Seating a bot as an environment's opponent."""

import warnings

from foray import Team
from foray.env.matches import Matches, Plan
from foray.env.settings import Settings


def first_move(bot, limits):
    """Ask the bot for Red's first moves in an episode on the default maze, and return its failure or None."""
    matches = Matches(Plan(1, Settings(maze_seed="0xC0FFEE"), Team.BLUE, (bot,), limits))
    matches.reset(None)
    with warnings.catch_warnings(action="ignore"):
        matches.step([[4, 4, 4]])
    return matches.episode(0).failure
