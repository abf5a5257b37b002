"""Every ant wanders. Any bot should beat this one."""

from foray.sdk import Action, Maze, Random, World

SEED = 0xF02A44

dice = Random(SEED)


def tick(world: World) -> Action:
    maze = Maze.of(world)
    first, second, third = [dice.choice(maze.legal_moves(ant.tile)) for ant in world.my_agents]
    return Action(first, second, third)
