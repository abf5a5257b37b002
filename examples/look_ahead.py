"""Raids greedily until a soldier is near, then tries each move on the forward model and keeps the best.

It plays as it is, and on a small part of the fuel once it is compiled:

    foray build examples/look_ahead.py -o look_ahead.wasm
    foray simulate --red look_ahead.wasm --blue border-soldier
"""

from foray.sdk import Action, Agent, Dir, Maze, Model, Role, Routes, Tracker, World

FULL_LOAD = 3
ALARM_STEPS = 3
HORIZON = 2
TAGGED = -1000

tracker = Tracker()


def tick(world: World) -> Action:
    model = tracker.update(world)
    maze = Maze.of(world)
    first, second, third = [choose(ant, world, model, maze) for ant in world.my_agents]
    return Action(first, second, third)


def choose(ant: Agent, world: World, model: Model, maze: Maze) -> Dir:
    has_work = ant.load < FULL_LOAD and len(world.enemy_seeds) > 0
    plan = maze.to_seeds(world) if has_work else maze.to_home(world.team)
    soldiers = [enemy for enemy in world.enemies if enemy.role is Role.SOLDIER]
    if all(abs(enemy.x - ant.x) + abs(enemy.y - ant.y) > ALARM_STEPS for enemy in soldiers):
        return plan.step(ant.tile)
    return max(maze.legal_moves(ant.tile), key=lambda move: outlook(ant, move, plan, model.copy(), maze))


def outlook(ant: Agent, move: Dir, plan: Routes, model: Model, maze: Maze) -> int:
    """How it goes if the ant makes this move and then follows its plan, with the enemies closing in."""
    tile, chase = ant.tile, maze.to_tile(move.of(ant.tile))
    for _ in range(HORIZON):
        first, second, third = [chase.step(enemy.tile) for enemy in model.agents(model.team.other)]
        model.step(only(ant.id, move), Action(first, second, third))
        before, tile = tile, model.agents(model.team)[ant.id].tile
        if tile != before and tile != move.of(before):
            return TAGGED
        move = plan.step(tile)
    return -plan.distance(tile)


def only(ant_id: int, move: Dir) -> Action:
    """One ant moves, and the others stand still."""
    first, second, third = [move if index == ant_id else Dir.STOP for index in range(3)]
    return Action(first, second, third)
