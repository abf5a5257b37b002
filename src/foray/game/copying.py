"""Copying a position, for looking ahead."""

from foray.game.state import AntState, Colony, State


def copied(state: State) -> State:
    """Make the same position again, so that either can be played on without changing the other.

    The copy records no events.
    """
    state.shares_fixtures = True
    return State(
        state.rules,
        state.simulation,
        state.grid,
        _colony(state.red),
        _colony(state.blue),
        state.seeds,
        state.large_seeds,
        state.jelly,
        state.tick,
        state.last_bank_tick,
        state.result,
        state.fixture_changes,
        shares_fixtures=True,
    )


def _colony(colony: Colony) -> Colony:
    first, second, third = colony.ants
    ants = _ant(first), _ant(second), _ant(third)
    return Colony(colony.team, colony.nest, colony.worth, ants, colony.score, colony.kills)


def _ant(ant: AntState) -> AntState:
    return AntState(ant.team, ant.id, ant.cell, ant.charge, ant.carrying, ant.carrying_large, ant.immune_ticks)
