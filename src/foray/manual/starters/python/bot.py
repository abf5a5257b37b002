"""A Foray bot. `foray docs` prints the rules and the SDK."""

from foray.sdk import Action, Agent, Dir, Maze, Role, World, draw

FULL_LOAD = 3  # The most that a raider carries at full speed.
SHOW_PATHS = False  # Drawings go to the match record, and cost fuel.


def tick(world: World) -> Action:
    """Called before every tick, for the moves of ants 0, 1 and 2."""
    first, second, third = [raid(ant, world) for ant in world.my_agents]
    return Action(first, second, third)


def raid(ant: Agent, world: World) -> Dir:
    """Fetch seeds and bring them home, without stepping onto a soldier."""
    maze = Maze.of(world)
    soldiers = [enemy.tile for enemy in world.enemies if enemy.role is Role.SOLDIER]
    if ant.load < FULL_LOAD and world.enemy_seeds:
        routes = maze.to_seeds(world, avoid=soldiers)
    else:
        routes = maze.to_home(world.team, avoid=soldiers)
    if SHOW_PATHS:
        draw.path(routes.path(ant.tile))
    return routes.step(ant.tile)
