"""Raids greedily until a soldier is near, then tries each move on the forward model and keeps the safest.

foray build examples/look_ahead.py
foray simulate --red examples/look_ahead.wasm --blue border-soldier
"""

from foray.sdk import Action, Agent, Dir, Maze, Model, Role, Routes, Tracker, World

FULL_LOAD = 3
ALARM_STEPS = 4
HORIZON = 4
TAGGED = -1000

tracker = Tracker()


def tick(world: World) -> Action:
    model = tracker.update(world)
    maze = Maze.of(world)
    first, second, third = [choose(ant, world, model, maze) for ant in world.my_agents]
    return Action(first, second, third)


def choose(ant: Agent, world: World, model: Model, maze: Maze) -> Dir:
    soldiers = [enemy.tile for enemy in world.enemies if enemy.role is Role.SOLDIER]
    seeds = world.enemy_seeds
    plan = maze.to_nearest(seeds, soldiers) if seeds and ant.load < FULL_LOAD else maze.to_home(world.team, soldiers)
    if maze.to_nearest(soldiers).distance(ant.tile) > ALARM_STEPS:
        return plan.step(ant.tile)
    return max(maze.legal_moves(ant.tile), key=lambda move: outlook(ant.id, move, plan, model.copy(), maze))


def outlook(ant_id: int, move: Dir, plan: Routes, model: Model, maze: Maze) -> int:
    """How it goes if the ant makes this move and then follows its plan, with every enemy after it."""
    tile = model.agents(model.team)[ant_id].tile
    for _ in range(HORIZON):
        chase = maze.to_tile(tile)
        first, second, third = [chase.step(enemy.tile) for enemy in model.agents(model.team.other)]
        model.step(only(ant_id, move), Action(first, second, third))
        before, tile = tile, model.agents(model.team)[ant_id].tile
        if tile != before and tile != move.of(before):
            return TAGGED
        move = plan.step(tile)
    return -plan.distance(tile)


def only(ant_id: int, move: Dir) -> Action:
    """One ant moves, and the others stand still."""
    first, second, third = [move if index == ant_id else Dir.STOP for index in range(3)]
    return Action(first, second, third)
