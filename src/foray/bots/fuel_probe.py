"""Raids in light loads and around soldiers, and sends the best-placed ant after the heaviest intruder."""

from foray.bots.greedy_raider import raid
from foray.sdk import Action, Agent, Maze, Role, Routes, World

FULL_LOAD = 3
LONGEST_CHASE = 22
# What it costs, in steps, to call off a raid, and for each seed that the raider holds.
RECALL_COST = 8
RECALL_COST_PER_SEED = 4


def tick(world: World) -> Action:
    maze = Maze.of(world)
    chases = assign_defenders(world, maze, 1 if world.enemy_seeds else 3)
    soldiers = [enemy.tile for enemy in world.enemies if enemy.role is Role.SOLDIER]
    to_seeds, to_home = maze.to_seeds(world, avoid=soldiers), maze.to_home(world.team, avoid=soldiers)
    first, second, third = [
        raid(ant, to_seeds, to_home, FULL_LOAD) if chase is None else chase.step(ant.tile)
        for ant, chase in zip(world.my_agents, chases, strict=True)
    ]
    return Action(first, second, third)


def assign_defenders(world: World, maze: Maze, most: int) -> list[Routes | None]:
    """For each ant, the way to the intruder that it is to chase, if any."""
    chases: list[Routes | None] = [None, None, None]
    intruders = [enemy for enemy in world.enemies if enemy.role is Role.RAIDER and enemy.immune_ticks == 0]
    for intruder in sorted(intruders, key=lambda enemy: -enemy.carrying):
        if most == 0:
            break
        chase = maze.to_tile(intruder.tile)
        defender = best_defender([ant for ant in world.my_agents if chases[ant.id] is None], chase)
        if defender is not None:
            chases[defender.id] = chase
            most -= 1
    return chases


def best_defender(ants: list[Agent], chase: Routes) -> Agent | None:
    """The ant that it costs least to send, among those near enough."""

    def cost(ant: Agent) -> int:
        recall = RECALL_COST + RECALL_COST_PER_SEED * ant.carrying if ant.role is Role.RAIDER else 0
        return chase.distance(ant.tile) + recall

    near = [ant for ant in ants if 1 <= chase.distance(ant.tile) <= LONGEST_CHASE]
    return min(near, key=cost) if near else None
