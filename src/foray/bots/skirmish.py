"""Queen's close fighting: a move near an enemy is tried on the forward model before it is made."""

from foray.sdk import Action, Agent, Dir, Enemy, Maze, Model, Tile, World, steps_apart

ALARM_STEPS = 2
"""Two ants that are further apart cannot meet in the coming tick."""
DEPTH = 2
"""The ticks that `ticks_survived` looks ahead. The second finds the dead ends that a dodge can lead into."""


def checked(ant: Agent, planned: Dir, world: World, maze: Maze) -> Dir:
    """The planned move, unless the ant would be tagged and another move lasts longer."""
    stays_home = maze.half(ant.tile) is world.team and maze.half(planned.of(ant.tile)) is world.team
    if not any(is_threat(enemy, ant, stays_home) for enemy in world.enemies):
        return planned
    model = Model.of(close_up(world, ant.tile))
    best, longest = planned, -1
    for move in [planned] + [move for move in maze.legal_moves(ant.tile) if move is not planned]:
        ticks = ticks_survived(model, ant.id, move, maze)
        if ticks == DEPTH:
            return move
        if ticks > longest:
            best, longest = move, ticks
    return best


def is_threat(enemy: Enemy, ant: Agent, stays_home: bool) -> bool:
    """A cheap test that spares most ticks the model. At home, only an immune enemy is to be feared."""
    is_near = steps_apart(ant.tile, enemy.tile) <= ALARM_STEPS
    return is_near and ant.immune_ticks < DEPTH and (enemy.immune_ticks > 0 or not stays_home)


def ticks_survived(model: Model, ant_id: int, move: Dir, maze: Maze) -> int:
    """How many of the next two ticks the ant lasts, if it starts with this move."""
    after = chased(model, ant_id, move, DEPTH, maze)
    if after is None:
        return 0
    next_moves = maze.legal_moves(target_of(model, ant_id, move))
    return 1 + any(chased(after, ant_id, next_move, DEPTH - 1, maze) is not None for next_move in next_moves)


def chased(model: Model, ant_id: int, move: Dir, ticks_left: int, maze: Maze) -> Model | None:
    """The position after a move that the enemies guess, or None if the ant is then back on its nest."""
    target = target_of(model, ant_id, move)
    chase = maze.to_tile(target)
    first, second, third = [
        chase.step(enemy.tile) if chase.within(enemy.tile, ticks_left + 1) else Dir.STOP
        for enemy in model.ants(model.team.other)
    ]
    after = model.after(only(ant_id, move), Action(first, second, third))
    return after if after.ants(model.team)[ant_id].tile in (target, model.ants(model.team)[ant_id].tile) else None


def target_of(model: Model, ant_id: int, move: Dir) -> Tile:
    ant = model.ants(model.team)[ant_id]
    return move.of(ant.tile) if ant.can_move_this_tick else ant.tile


def only(ant_id: int, move: Dir) -> Action:
    """One ant moves, and the others stand still."""
    first, second, third = [move if index == ant_id else Dir.STOP for index in range(3)]
    return Action(first, second, third)


def close_up(world: World, centre: Tile) -> World:
    """The world without what is too far away to matter, so that its model is cheap on any board."""
    return World(
        world.tick,
        world.timestep_ms,
        world.team,
        world.board,
        world.score,
        world.seeds_remaining,
        world.my_agents,
        [stand_in(enemy_id, world) for enemy_id in range(3)],
        seeds=[seed for seed in world.seeds if steps_apart(seed, centre) <= DEPTH],
        large_seeds=[],
        jelly=[node for node in world.jelly if steps_apart(node.tile, centre) <= DEPTH],
    )


def stand_in(enemy_id: int, world: World) -> Enemy:
    """An enemy that fog hides is too far off to matter, so the model gets a twin of one in sight."""
    seen = next((enemy for enemy in world.enemies if enemy.id == enemy_id), world.enemies[0])
    return Enemy(enemy_id, seen.x, seen.y, seen.role, seen.carrying, seen.carrying_large, seen.load, seen.immune_ticks)
