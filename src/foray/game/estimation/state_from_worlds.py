"""From worlds back to a state. What a world shows is taken from it, and the rest is carried on or estimated."""

from collections.abc import Sequence
from dataclasses import replace

from foray.game.action import Action
from foray.game.basics import COMPASS, Dir, Team
from foray.game.estimation.unseen_enemies import Whereabouts, all_enemies
from foray.game.generator import usual_nest
from foray.game.grid import Grid
from foray.game.rules import Rules, Simulation
from foray.game.state import NO_CARRIER, NO_LANE, AntState, Colony, JellyState, LargeSeedState, State, place_large_seeds
from foray.game.tick import play_tick
from foray.game.world import World
from foray.game.world_parts import Ant, Enemy


def estimate(
    world: World, grid: Grid, rules: Rules, simulation: Simulation, whereabouts: Whereabouts | None = None
) -> State:
    """A state that shows as this world. It is the true one if the world is a match's first."""
    if (problem := rules.problem()) is not None:
        raise ValueError(problem)
    mine = _colony(world.team, world.my_agents, world.tick, grid, rules)
    enemies = all_enemies(grid, world, _mirrored_start(grid, mine), rules, whereabouts)
    theirs = _colony(world.team.other, enemies, world.tick, grid, rules)
    red, blue = (mine, theirs) if world.team is Team.RED else (theirs, mine)
    homes = [grid.cell((seed.home_x, seed.home_y)) for seed in world.large_seeds]
    large_seeds = place_large_seeds(grid, homes, rules)
    state = State(rules, simulation, grid, red, blue, bytearray(), large_seeds, [])
    _conform(state, world, enemies)
    return state


def follow(state: State, world: World, whereabouts: Whereabouts | None = None) -> None:
    """Bring a state up to a later world of the same match. Playing the tick between them runs the hidden clocks."""
    mine, theirs = state.colony(world.team), state.colony(world.team.other)
    enemies = all_enemies(state.grid, world, theirs.ants, state.rules, whereabouts)
    if world.tick == state.tick + 1:
        my_moves, their_moves = _moves(state.grid, mine, world.my_agents), _moves(state.grid, theirs, enemies)
        if world.team is Team.RED:
            play_tick(state, my_moves, their_moves)
        else:
            play_tick(state, their_moves, my_moves)
    _conform(state, world, enemies)


def _mirrored_start(grid: Grid, mine: Colony) -> tuple[AntState, AntState, AntState]:
    """The enemies as they start on a symmetric map, for when nothing else is known of them."""
    team = mine.team.other
    x, y = grid.tile(mine.nest)
    nest = grid.cell((grid.width - 1 - x, y))
    if not grid.floor[nest]:
        nest = usual_nest(grid, team)
    return AntState(team, 0, nest), AntState(team, 1, nest), AntState(team, 2, nest)


def _colony(team: Team, shown: Sequence[Ant], tick: int, grid: Grid, rules: Rules) -> Colony:
    first, second, third = [grid.cell(ant.tile) for ant in shown]
    at_start = tick == 0 and first == second == third and grid.half(first) is team
    # With no history, take every ant to be rested: it is safer to overrate an enemy.
    charge = 0 if at_start else rules.move_resolution
    ants = AntState(team, 0, first, charge), AntState(team, 1, second, charge), AntState(team, 2, third, charge)
    return Colony(team, first if at_start else usual_nest(grid, team), 0, ants)


def _moves(grid: Grid, colony: Colony, shown: Sequence[Ant]) -> Action:
    """The moves that took a colony's ants to where they are shown."""

    def move(ant: AntState) -> Dir:
        cell = grid.cell(shown[ant.id].tile)
        for direction in COMPASS:
            if grid.beside(ant.cell, direction) == cell:
                return direction
        return Dir.STOP

    return Action(move(colony.ants[0]), move(colony.ants[1]), move(colony.ants[2]))


def _conform(state: State, world: World, enemies: list[Enemy]) -> None:
    """Overwrite all that the world shows. The fixtures are made anew, since a copy may share the old ones."""
    state.tick, state.result = world.tick, None
    if state.score != world.score:
        state.last_bank_tick = world.tick
    state.red.score, state.blue.score = world.score.red, world.score.blue
    state.red.worth = world.seeds_remaining.red_half + world.score.blue
    state.blue.worth = world.seeds_remaining.blue_half + world.score.red
    _conform_ants(state, state.colony(world.team), world.my_agents)
    _conform_ants(state, state.colony(world.team.other), enemies)
    for ant, agent in zip(state.colony(world.team).ants, world.my_agents, strict=True):
        if state.can_move(ant) != agent.can_move_this_tick:
            ant.charge = max(0, state.rules.move_resolution - state.speed(ant) - int(not agent.can_move_this_tick))
    _conform_seeds(state, world)
    _conform_large_seeds(state, world)
    _conform_jelly(state, world)
    state.shares_fixtures = False


def _conform_ants(state: State, colony: Colony, shown: Sequence[Ant]) -> None:
    for ant, seen in zip(colony.ants, shown, strict=True):
        cell = state.grid.cell(seen.tile)
        if cell != ant.cell and cell == colony.nest:
            # It was tagged, and its last move was never seen.
            ant.charge = 0
        ant.cell, ant.immune_ticks = cell, seen.immune_ticks
        ant.carrying, ant.carrying_large = seen.carrying, seen.carrying_large


def _conform_seeds(state: State, world: World) -> None:
    seeds = bytearray(len(state.grid.floor))
    for tile in world.seeds:
        seeds[state.grid.cell(tile)] += 1
    for seed in world.large_seeds:
        seeds[state.grid.cell(seed.tile)] -= 1
    state.seeds = seeds


def _conform_large_seeds(state: State, world: World) -> None:
    grid = state.grid
    large_seeds = state.large_seeds = [replace(large, on_board=False) for large in state.large_seeds]
    for seed in world.large_seeds:
        index = _unaccounted(large_seeds, seed.half, grid.cell((seed.home_x, seed.home_y)), needs_no_carrier=False)
        drifts_at = state.tick + seed.ticks_to_drift
        large = large_seeds[index].laid_on(grid.cell(seed.tile), drifts_at)
        # If its clock is running after all, its lane was guessed wrongly.
        is_running = seed.ticks_to_drift != state.rules.large_seed_drift_ticks
        large_seeds[index] = replace(large, drifts_at=drifts_at) if is_running else large
    for ant in state.ants:
        missing = ant.carrying_large
        for index, large in enumerate(large_seeds):
            if large.is_held_by(ant):
                large_seeds[index] = large if missing > 0 else replace(large, carrier=NO_CARRIER)
                missing -= 1
        for _ in range(missing):
            # It was picked up unseen, so it is given the nest for a home.
            half = ant.team.other
            index = _unaccounted(large_seeds, half, state.colony(half).nest, needs_no_carrier=True)
            large_seeds[index] = replace(large_seeds[index], carrier=ant.id)


def _unaccounted(large_seeds: list[LargeSeedState], half: Team, home: int, needs_no_carrier: bool) -> int:
    """The index of a large seed of that home that is off the board. One that was never seen is added, with no lane."""
    for index, large in enumerate(large_seeds):
        if large.home == home and not large.on_board and not (needs_no_carrier and large.carrier != NO_CARRIER):
            return index
    large_seeds.append(LargeSeedState(half, home, NO_LANE, home, on_board=False))
    return len(large_seeds) - 1


def _conform_jelly(state: State, world: World) -> None:
    live = [state.grid.cell(node.tile) for node in world.jelly]
    nodes: list[JellyState] = []
    for node in state.jelly:
        if node.cell in live:
            live.remove(node.cell)
            nodes.append(JellyState(node.cell))
        else:
            due = state.tick + state.rules.jelly_respawn_ticks - 1 if node.live else node.regrows_at
            nodes.append(JellyState(node.cell, max(state.tick + 1, due)))
    if live:
        nodes.extend([JellyState(cell) for cell in live])
        nodes.sort(key=lambda node: node.cell)
    state.jelly = nodes
