"""The part of a channel's state that ticks change. The rest follows from the maze's seed."""

from dataclasses import replace

from foray.arcade.kit.encoding import Reader, Writer
from foray.game.basics import ANTS_PER_TEAM
from foray.game.state import NO_CARRIER, LargeSeedState, State

# Where a large seed is. Being carried is CARRIED plus the id of the raider.
BANKED = 0
ON_BOARD = 1
CARRIED = 2


def write_board(state: State, writer: Writer) -> None:
    writer.number(state.tick)
    for colony in (state.red, state.blue):
        writer.number(colony.score)
        writer.number(colony.kills)
    for ant in state.ants:
        writer.number(ant.cell)
        writer.number(ant.charge)
        writer.number(ant.carrying)
        writer.number(ant.immune_ticks)
    cells = state.seed_cells()
    writer.number(len(cells))
    for cell in cells:
        writer.number(cell)
    for large_seed in state.large_seeds:
        _write_large_seed(state, large_seed, writer)
    for node in state.jelly:
        writer.number(state.ticks_to_regrow(node))


def read_board(state: State, reader: Reader) -> None:
    """Change a first state into the one that was written."""
    rules, last_cell, worth = state.rules, len(state.seeds) - 1, state.red.worth + state.blue.worth
    state.tick = reader.number(state.simulation.max_ticks)
    for colony in (state.red, state.blue):
        colony.score = reader.number(worth)
        colony.kills = reader.number(ANTS_PER_TEAM * state.tick)
    for ant in state.ants:
        ant.cell = reader.number(last_cell)
        ant.charge = reader.number(rules.move_resolution)
        ant.carrying = reader.number(worth)
        ant.immune_ticks = reader.number(rules.jelly_immunity_ticks - 1)
    state.seeds = bytearray(len(state.seeds))
    for _ in range(reader.number(worth)):
        state.seeds[reader.number(last_cell)] = 1
    state.large_seeds = [_read_large_seed(state, large_seed, reader) for large_seed in state.large_seeds]
    for index in range(len(state.jelly)):
        state.set_ticks_to_regrow(index, reader.number(rules.jelly_respawn_ticks - 1))


def _write_large_seed(state: State, large_seed: LargeSeedState, writer: Writer) -> None:
    if large_seed.carrier != NO_CARRIER:
        writer.number(CARRIED + large_seed.carrier)
    elif large_seed.on_board:
        writer.number(ON_BOARD)
        writer.number(large_seed.cell)
        writer.number(state.rules.large_seed_drift_ticks - state.ticks_to_drift(large_seed))
        writer.number(large_seed.recall_clock)
    else:
        writer.number(BANKED)


def _read_large_seed(state: State, first: LargeSeedState, reader: Reader) -> LargeSeedState:
    place, rules = reader.number(CARRIED + ANTS_PER_TEAM - 1), state.rules
    if place == ON_BOARD:
        cell = reader.number(len(state.seeds) - 1)
        drift_clock = reader.number(min(state.tick, rules.large_seed_drift_ticks - 1))
        recall_clock = reader.number(min(state.tick, rules.large_seed_recall_ticks - 1))
        return replace(
            first.laid_on(cell, state.tick + rules.large_seed_drift_ticks - drift_clock), recall_clock=recall_clock
        )
    if place == BANKED:
        return replace(first, on_board=False)
    state.colony(first.half.other).ants[place - CARRIED].carrying_large += 1
    return replace(first, on_board=False, carrier=place - CARRIED)
