"""The part of a channel's state that ticks change. The rest follows from the maze's seed."""

from foray.arcade.kit.encoding import Reader, Writer
from foray.game.state import Prize, State
from foray.game.terms import ANTS_PER_TEAM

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
    cells = [cell for cell, cache in enumerate(state.caches) if cache]
    writer.number(len(cells))
    for cell in cells:
        writer.number(cell)
    for prize in state.prizes:
        _write_prize(prize, writer)
    for node in state.jelly:
        writer.number(node.regrow_clock)


def read_board(state: State, reader: Reader) -> None:
    """Change a first state into the one that was written."""
    rules, last_cell, worth = state.rules, len(state.caches) - 1, state.red.worth + state.blue.worth
    state.tick = reader.number(state.simulation.max_ticks)
    for colony in (state.red, state.blue):
        colony.score = reader.number(worth)
        colony.kills = reader.number(ANTS_PER_TEAM * state.tick)
    for ant in state.ants:
        ant.cell = reader.number(last_cell)
        ant.charge = reader.number(rules.move_resolution)
        ant.carrying = reader.number(worth)
        ant.immune_ticks = reader.number(rules.jelly_immunity_ticks - 1)
    state.caches = bytearray(len(state.caches))
    for _ in range(reader.number(worth)):
        state.caches[reader.number(last_cell)] = 1
    for prize in state.prizes:
        _read_prize(state, prize, reader)
    for node in state.jelly:
        node.regrow_clock = reader.number(rules.jelly_respawn_ticks - 1)


def _write_prize(prize: Prize, writer: Writer) -> None:
    carrier = prize.carrier
    if carrier is not None:
        writer.number(CARRIED + carrier.id)
    elif prize.on_board:
        writer.number(ON_BOARD)
        writer.number(prize.cell)
        writer.number(prize.drift_clock)
        writer.number(prize.recall_clock)
    else:
        writer.number(BANKED)


def _read_prize(state: State, prize: Prize, reader: Reader) -> None:
    place = reader.number(CARRIED + ANTS_PER_TEAM - 1)
    prize.on_board = place == ON_BOARD
    if prize.on_board:
        prize.cell = reader.number(len(state.caches) - 1)
        prize.drift_clock = reader.number(min(state.tick, state.rules.large_seed_drift_ticks - 1))
        prize.recall_clock = reader.number(min(state.tick, state.rules.large_seed_recall_ticks - 1))
    elif place >= CARRIED:
        carrier = state.colony(prize.half.other).ants[place - CARRIED]
        prize.carrier = carrier
        carrier.carrying_large += 1
