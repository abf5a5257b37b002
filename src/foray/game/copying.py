"""Copying a position, for looking ahead."""

from foray.game.state import AntState, Colony, LargeSeedState, State


def copied(state: State) -> State:
    """Make the same position again, so that either can be played on without changing the other.

    The copy records no events.
    """
    red, blue = _colony(state.red), _colony(state.blue)
    large_seeds = [_large_seed(large, red, blue) for large in state.large_seeds]
    copy = State(state.rules, state.simulation, state.grid, red, blue, state.seeds, large_seeds, state.jelly.copy())
    copy.shares_seeds = state.shares_seeds = True
    copy.tick, copy.result, copy.fixture_changes = state.tick, state.result, state.fixture_changes
    copy.last_bank_tick = state.last_bank_tick
    return copy


def _colony(colony: Colony) -> Colony:
    first, second, third = colony.ants
    ants = _ant(first), _ant(second), _ant(third)
    return Colony(colony.team, colony.nest, colony.worth, ants, colony.score, colony.kills)


def _ant(ant: AntState) -> AntState:
    return AntState(ant.team, ant.id, ant.cell, ant.charge, ant.carrying, ant.carrying_large, ant.immune_ticks)


def _large_seed(large: LargeSeedState, red: Colony, blue: Colony) -> LargeSeedState:
    carrier = large.carrier
    if carrier is not None:
        carrier = (red if carrier.team is red.team else blue).ants[carrier.id]
    return LargeSeedState(
        large.half,
        large.home,
        large.lane,
        large.cell,
        large.on_board,
        carrier,
        large.drift_clock,
        large.recall_clock,
    )
