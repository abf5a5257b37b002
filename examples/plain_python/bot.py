"""Plain Python with no annotations: each ant scores its moves by weighted features, and takes the best.

foray simulate --red examples/plain_python/bot.py --blue greedy-raider --logs
"""

import random
from collections import Counter, deque

from features import features

from foray.sdk import Action, Maze

WEIGHTS = {"to_goal": -1, "danger": -20, "revisits": -0.5}

trails = [deque(maxlen=12) for _ in range(3)]


def setup(world):
    """Runs once, on a budget of its own: a good time to search the maze."""
    maze = Maze.of(world)
    for seed in world.enemy_seeds:
        maze.distance(world.my_agents[0].tile, seed)
    print(f"{len(world.enemy_seeds)} seeds to fetch")


def tick(world):
    return Action(*(best_move(ant, world) for ant in world.my_agents))


def best_move(ant, world):
    trail = trails[ant.id]
    trail.append(ant.tile)

    def value(move):
        found = features(ant, move.of(ant.tile), world, Counter(trail))
        return sum(WEIGHTS[name] * amount for name, amount in found.items())

    values = {move: value(move) for move in Maze.of(world).legal_moves(ant.tile)}
    return random.choice([move for move in values if values[move] == max(values.values())])
