"""What matters about a tile. The bot imports this file as it would any neighbour."""

from foray.sdk import Maze


def features(ant, tile, world, visits):
    maze = Maze.of(world)
    # Each ant has its own third of the seeds, so that they spread out.
    seeds = world.enemy_seeds[ant.id :: 3] or world.enemy_seeds
    routes = maze.to_nearest(seeds) if seeds and ant.load < 3 else maze.to_home(world.team)
    guards = [enemy.tile for enemy in world.enemies if enemy.role == "soldier"]
    exposed = maze.half(tile) != world.team and not ant.immune_ticks
    return {
        "to_goal": routes.distance(tile),
        "danger": sum(exposed and abs(x - tile[0]) + abs(y - tile[1]) <= 1 for x, y in guards),
        "revisits": visits[tile],
    }
