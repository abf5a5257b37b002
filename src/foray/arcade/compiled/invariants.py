"""What holds in every position that play can reach, and so tells a forged one."""

from foray.game.basics import Team
from foray.game.grid import UNREACHABLE
from foray.game.state import NO_CARRIER, AntState, Colony, State


def could_be_reached(state: State) -> bool:
    """Bounds on single numbers are the decoder's to check."""
    seed_cells = state.seed_cells()
    return (
        all(_ant_is_possible(state, ant) for ant in state.ants)
        and _seeds_add_up(state, state.red, state.blue, seed_cells)
        and _seeds_add_up(state, state.blue, state.red, seed_cells)
        and all(node.live or _has_had_time_to_raid(state) for node in state.jelly)
    )


def _ant_is_possible(state: State, ant: AntState) -> bool:
    steps = _steps_from_nest(state, ant.team, ant.cell)
    return (
        UNREACHABLE < steps <= state.tick
        and (state.is_raider(ant) or state.load(ant) == 0)
        and (ant.immune_ticks == 0 or _has_had_time_to_raid(state))
    )


def _seeds_add_up(state: State, owner: Colony, raiders: Colony, seed_cells: list[int]) -> bool:
    """Each of a half's seeds lies within reach on that half, or is carried or banked by the other side."""
    grid, rules = state.grid, state.rules
    large_seeds = [large_seed for large_seed in state.large_seeds if large_seed.half is owner.team]
    seeds = [cell for cell in seed_cells if grid.half(cell) is owner.team]
    for cell in seeds + [large_seed.cell for large_seed in large_seeds if large_seed.on_board]:
        if _steps_from_nest(state, raiders.team, cell) == UNREACHABLE or grid.half(cell) is not owner.team:
            return False
    unbanked = len(seeds) + sum(ant.carrying for ant in raiders.ants)
    unbanked_large = sum(large_seed.on_board or large_seed.carrier != NO_CARRIER for large_seed in large_seeds)
    return (
        rules.load(unbanked, unbanked_large) + raiders.score == owner.worth
        and rules.load(unbanked, len(large_seeds)) <= owner.worth
        and (raiders.score == 0 or _has_had_time_to_raid(state))
    )


def _steps_from_nest(state: State, team: Team, cell: int) -> int:
    """The maze is mirrored, so one search serves both nests."""
    grid = state.grid
    if team is Team.BLUE and grid.floor[cell]:
        x, y = grid.tile(cell)
        cell = grid.cell((grid.width - 1 - x, y))
    return grid.steps_from(state.red.nest)[cell]


def _has_had_time_to_raid(state: State) -> bool:
    return state.tick >= state.grid.border_x - state.grid.tile(state.red.nest)[0]
