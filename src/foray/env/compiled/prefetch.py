"""Fetching matches into the processor's cache shortly before their turn.

A thousand matches do not fit in the cache, and a tick follows one reference after another. So each level of a
match's objects is asked for a turn before the level that it leads to.
"""

from foray.env.compiled.native_side import NativeSide
from foray.env.compiled.slot import Slot
from foray.game.basics import Tile
from foray.game.observation.planes import PlaneWriter
from foray.sdk import Routes
from foray.typed import prefetch, prefetch_items

LEVELS = 4
SIDE_LEVELS = 7
TILES_PER_LINE = 4
MOST_TILES = 64


def prefetch_ahead(slots: list[Slot], writers: list[PlaneWriter], current: int) -> None:
    if current + LEVELS >= len(slots):
        return
    slot = slots[current + 4]
    prefetch(slot.state)
    prefetch(writers[current + 4])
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
    writers[current + 2].prefetch_ahead()
    prefetch(state.grid.floor)
    prefetch_items(state.large_seeds)
    prefetch_items(state.jelly)

    state = slots[current + 1].state
    for ant in state.ants:
        prefetch_items(state.grid.floor, ant.cell)


def prefetch_sides(sides: list[NativeSide | None], current: int) -> None:
    """The same for what a shipped bot reads on most ticks, which means knowing the insides of its maze."""
    if current + SIDE_LEVELS >= len(sides):
        return
    if (side := sides[current + 7]) is not None:
        prefetch(side)
    if (side := sides[current + 6]) is not None:
        prefetch(side.observer)
        prefetch(side.maze)
    if (side := sides[current + 5]) is not None:
        prefetch(side.observer.seeds)
        prefetch(side.observer._on_board)
        prefetch(side.maze.grid)
        prefetch(side.maze._half_of(side.team))
        if (search := side.maze._to_seeds) is not None:
            prefetch(search)
    if (side := sides[current + 4]) is not None:
        _prefetch_tiles(side.observer.seeds)
        for index in range(len(side.observer._on_board)):
            prefetch_items(side.observer._on_board, index)
        if (search := side.maze._to_seeds) is not None:
            prefetch(search.seeds)
            prefetch(search.avoided)
        for routes in _usual_routes(side):
            if routes is not None:
                prefetch(routes)
    if (side := sides[current + 3]) is not None:
        if (search := side.maze._to_seeds) is not None:
            _prefetch_tiles(search.seeds)
        for routes in _usual_routes(side):
            if routes is not None:
                prefetch(routes._cells)
        if (routes := side.maze._to_nothing) is not None:
            prefetch(routes._frontier)
    if (side := sides[current + 1]) is not None:
        to_seeds, to_home, to_border, to_nothing = _usual_routes(side)
        state = side.observer.state
        colony = state.colony(side.team)
        for ant in colony.ants:
            _prefetch_around(to_seeds, ant.cell, state.grid.stride)
            _prefetch_around(to_home if ant.carrying else None, ant.cell, state.grid.stride)
        _prefetch_around(to_border, colony.ants[0].cell, 0)
        _prefetch_around(to_nothing, colony.ants[0].cell, 0)


def _usual_routes(side: NativeSide) -> tuple[Routes | None, Routes | None, Routes | None, Routes | None]:
    search, half = side.maze._to_seeds, side.maze._half_of(side.team)
    return None if search is None else search.routes, half.straight_home, half.to_border, side.maze._to_nothing


def _prefetch_around(routes: Routes | None, cell: int, stride: int) -> None:
    if routes is not None:
        for beside in (cell - stride, cell, cell + stride):
            prefetch_items(routes._cells, beside)


def _prefetch_tiles(tiles: list[Tile]) -> None:
    for index in range(0, min(len(tiles), MOST_TILES), TILES_PER_LINE):
        prefetch_items(tiles, index)
