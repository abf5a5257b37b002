"""Copying a position, for looking ahead."""

from foray.game.state import Ant, Colony, JellyNode, Prize, State


def copied(state: State) -> State:
    """The same position, sharing only what never changes. It records no events."""
    red, blue = _colony(state.red), _colony(state.blue)
    prizes = [_prize(prize, red, blue) for prize in state.prizes]
    jelly = [JellyNode(node.cell, node.regrow_clock) for node in state.jelly]
    caches = bytearray(state.caches)
    return State(state.rules, state.simulation, state.grid, red, blue, caches, prizes, jelly, state.tick, state.result)


def _colony(colony: Colony) -> Colony:
    first, second, third = colony.ants
    ants = _ant(first), _ant(second), _ant(third)
    return Colony(colony.team, colony.nest, colony.worth, ants, colony.score, colony.kills)


def _ant(ant: Ant) -> Ant:
    return Ant(ant.team, ant.id, ant.cell, ant.charge, ant.carrying, ant.carrying_large, ant.immune_ticks)


def _prize(prize: Prize, red: Colony, blue: Colony) -> Prize:
    carrier = prize.carrier
    if carrier is not None:
        carrier = (red if carrier.team is red.team else blue).ants[carrier.id]
    return Prize(
        prize.half, prize.home, prize.lane, prize.cell, prize.on_board, carrier, prize.drift_clock, prize.recall_clock
    )
