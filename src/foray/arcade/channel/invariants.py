"""What holds in every position that play can reach, and so tells a forged one."""

from foray.game.grid import UNREACHABLE
from foray.game.state import Ant, Colony, State


def could_be_reached(state: State) -> bool:
    """Bounds on single numbers are the decoder's to check."""
    return (
        all(_ant_is_possible(state, ant) for ant in state.ants)
        and _seeds_add_up(state, state.red, state.blue)
        and _seeds_add_up(state, state.blue, state.red)
        and all(node.live or _has_had_time_to_raid(state) for node in state.jelly)
    )


def _ant_is_possible(state: State, ant: Ant) -> bool:
    steps = state.grid.steps_from(state.colony(ant.team).nest)[ant.cell]
    return (
        UNREACHABLE < steps <= state.tick
        and (state.is_raider(ant) or state.load(ant) == 0)
        and (ant.immune_ticks == 0 or _has_had_time_to_raid(state))
    )


def _seeds_add_up(state: State, owner: Colony, raiders: Colony) -> bool:
    """Each of a half's seeds lies within reach on that half, or is carried or banked by the other side."""
    grid, rules = state.grid, state.rules
    prizes = [prize for prize in state.prizes if prize.half is owner.team]
    caches = [cell for cell, cache in enumerate(state.caches) if cache and grid.half(cell) is owner.team]
    steps = grid.steps_from(raiders.nest)
    for cell in caches + [prize.cell for prize in prizes if prize.on_board]:
        if steps[cell] == UNREACHABLE or grid.half(cell) is not owner.team:
            return False
    unbanked = len(caches) + sum(ant.carrying for ant in raiders.ants)
    unbanked_large = sum(prize.on_board or prize.carrier is not None for prize in prizes)
    return (
        rules.load(unbanked, unbanked_large) + raiders.score == owner.worth
        and rules.load(unbanked, len(prizes)) <= owner.worth
        and (raiders.score == 0 or _has_had_time_to_raid(state))
    )


def _has_had_time_to_raid(state: State) -> bool:
    return state.tick >= state.grid.border_x - state.grid.tile(state.red.nest)[0]
