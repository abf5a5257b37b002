"""The canonical opponent: one ant guards the border and chases raiders, and two raid greedily."""

from foray.bots.greedy_raider import FULL_LOAD, raid
from foray.sdk import Action, Agent, Dir, Maze, Role, World


def tick(world: World) -> Action:
    maze = Maze.of(world)
    soldier, second, third = world.my_agents
    to_seeds, to_home = maze.to_seeds(world), maze.to_home(world.team)
    return Action(
        guard(soldier, world, maze),
        raid(second, to_seeds, to_home, FULL_LOAD),
        raid(third, to_seeds, to_home, FULL_LOAD),
    )


def guard(ant: Agent, world: World, maze: Maze) -> Dir:
    """Chase the nearest raider, and with none to chase, wait at the border."""
    raiders = [enemy.tile for enemy in world.enemies if enemy.role is Role.RAIDER]
    move = maze.to_nearest(raiders).step(ant.tile)
    return maze.to_border(world.team).step(ant.tile) if move is Dir.STOP else move
