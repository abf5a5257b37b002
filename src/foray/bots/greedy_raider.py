"""Every ant makes for the nearest seed, and goes home when it is full. None defends, and none looks out."""

from foray.sdk import Action, Agent, Dir, Maze, Routes, World

FULL_LOAD = 6


def tick(world: World) -> Action:
    maze = Maze.of(world)
    to_seeds, to_home = maze.to_seeds(world), maze.to_home(world.team)
    first, second, third = [raid(ant, to_seeds, to_home, FULL_LOAD) for ant in world.my_agents]
    return Action(first, second, third)


def raid(ant: Agent, to_seeds: Routes, to_home: Routes, full_load: int) -> Dir:
    """Go for seeds while there is room and a way to one, and otherwise home."""
    move = to_seeds.step(ant.tile) if ant.carrying < full_load else Dir.STOP
    return to_home.step(ant.tile) if move is Dir.STOP else move
