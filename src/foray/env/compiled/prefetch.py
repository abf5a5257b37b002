"""Fetching matches into the processor's cache shortly before their turn.

A thousand matches do not fit in the cache, and a tick follows one reference after another. So each level of a
match's objects is asked for a turn before the level that it leads to.
"""

from foray.env.compiled.slot import Slot
from foray.typed import prefetch, prefetch_items

LEVELS = 4


def prefetch_ahead(slots: list[Slot], current: int) -> None:
    if current + LEVELS >= len(slots):
        return
    slot = slots[current + 4]
    prefetch(slot.state)
    prefetch_items(slot.move_codes, len(slot.move_codes))

    state = slots[current + 3].state
    prefetch(state.red)
    prefetch(state.blue)
    prefetch(state.grid)
    prefetch(state.large_seeds)
    prefetch(state.jelly)
    prefetch(state.seeds)

    state = slots[current + 2].state
    for ant in state.ants:
        prefetch(ant)
    prefetch(state.grid.floor)
    prefetch_items(state.large_seeds)
    prefetch_items(state.jelly)

    state = slots[current + 1].state
    slots[current + 1].writer.prefetch_ahead()
    for ant in state.ants:
        prefetch_items(state.grid.floor, ant.cell)
