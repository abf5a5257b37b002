"""Breaks each tie between moves by the order of a set, which follows the hashes of strings."""

from foray.sdk import Maze


def tick(world):
    maze = Maze.of(world)

    def step(ant):
        is_raiding = ant.load < 3 and world.enemy_seeds
        route = maze.to_seeds(world) if is_raiding else maze.to_home(world.team)
        return min(set(maze.legal_moves(ant.tile)), key=lambda move: route.distance(move.of(ant.tile)))

    return [step(ant) for ant in world.my_agents]
