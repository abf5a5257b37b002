"""Seating a bot as an environment's opponent."""

from foray import Team
from foray.env.batch import Batch
from foray.env.opponent import Opponent
from foray.env.settings import Settings


def first_move(bot, limits):
    """Ask the bot for Red's first moves in an episode on the default maze, and return its failure or None."""
    batch = Batch(1, Settings(maze_seed="0xC0FFEE"))
    batch.reset()
    return Opponent(bot, Team.RED, batch, 0, limits).move()
