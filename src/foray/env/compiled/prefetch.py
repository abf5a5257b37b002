"""Fetching games into the processor's cache shortly before their turn.

A thousand games do not fit in the cache, and a tick follows one reference after another. So each level of a
game's objects is asked for a turn before the level that it leads to.
"""

from foray.env.compiled.episodes import Episodes
from foray.typed import prefetch, prefetch_items

LEVELS = 4


def warm(games: list[Episodes], current: int) -> None:
    if current + LEVELS >= len(games):
        return
    game = games[current + 4]
    prefetch(game.state)
    prefetch_items(game.log, len(game.log))

    state = games[current + 3].state
    prefetch(state.red)
    prefetch(state.blue)
    prefetch(state.grid)
    prefetch(state.large_seeds)
    prefetch(state.jelly)
    prefetch(state.seeds)

    state = games[current + 2].state
    for ant in state.ants:
        prefetch(ant)
    prefetch(state.grid.floor)
    prefetch_items(state.large_seeds)
    prefetch_items(state.jelly)

    state = games[current + 1].state
    games[current + 1].canvas.warm()
    for large_seed in state.large_seeds:
        prefetch(large_seed)
    for node in state.jelly:
        prefetch(node)
    for ant in state.ants:
        prefetch_items(state.grid.floor, ant.cell)
