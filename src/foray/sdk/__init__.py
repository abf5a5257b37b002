"""What a bot imports. It is typed Python, and the same compiled, in the sandbox and in process."""

from foray.game.action import Action
from foray.game.basics import COMPASS, Dir, Role, Tally, Team, Tile, steps_apart
from foray.game.rules import Rules
from foray.game.world import World
from foray.game.world_parts import Agent, Ant, Board, Enemy, Jelly, LargeSeed, SeedsRemaining, Unseen
from foray.sdk import draw
from foray.sdk.maze import Maze, Walk
from foray.sdk.model import Model, ModelAnt, Tracker
from foray.sdk.rng import Random
from foray.sdk.routes import FAR, Routes
from foray.typed.host import data, fuel_left

__all__ = [
    "COMPASS",
    "FAR",
    "Action",
    "Agent",
    "Ant",
    "Board",
    "Dir",
    "Enemy",
    "Jelly",
    "LargeSeed",
    "Maze",
    "Model",
    "ModelAnt",
    "Random",
    "Role",
    "Routes",
    "Rules",
    "SeedsRemaining",
    "Tally",
    "Team",
    "Tile",
    "Tracker",
    "Unseen",
    "Walk",
    "World",
    "data",
    "draw",
    "fuel_left",
    "steps_apart",
]
