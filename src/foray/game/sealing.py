"""Whether a team can shut the other out of its half by standing still. No compiled code calls this."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from foray.game.basics import ANTS_PER_TEAM, Team, Tile
from foray.game.grid import UNREACHABLE, Grid
from foray.game.layout import Layout

_Door: TypeAlias = tuple[int, bool]
"""A cell, and whether a walk is leaving it or entering it."""

_ABROAD: _Door = (-1, True)


def sealing_tiles(layout: Layout, half: Team) -> list[Tile]:
    """The fewest tiles on which soldiers keep raiders from every seed of a half, if three are enough.

    Raiders that can get to jelly can tag the soldiers, so the jelly has to be shut off too.

    >>> from foray.game.picture import read_picture
    >>> sealing_tiles(read_picture("Ro....oB").layout, Team.RED)
    [(3, 0)]
    """
    grid = Grid(layout.width, layout.height, layout.border_x, layout.walls)
    tiles = dict(layout.named_tiles())
    seeds = tiles[f"{half}_seeds"] + tiles[f"{half}_large_seeds"]
    if not seeds:
        return []
    raids = _Raids(grid, half, tiles[f"{half.other}_nest"][0], seeds + tiles[f"{half}_jelly"])
    # By Menger's theorem, it takes as many soldiers as there are walks in that share no tile.
    for _ in range(ANTS_PER_TEAM + 1):
        if not raids.add_walk():
            return [grid.tile(cell) for cell in raids.bottleneck()]
    return []


class _Raids:
    """Walks from the other half to the goals that share no tile, found as a maximum flow."""

    def __init__(self, grid: Grid, half: Team, raiders_nest: Tile, goals: list[Tile]) -> None:
        self._grid, self._half = grid, half
        self._free_goals = {grid.cell(goal) for goal in goals}
        from_nest = grid.steps_from(grid.cell(raiders_nest))
        crossings = [
            (grid.cell((grid.last_column(half.other), y)), grid.cell((grid.last_column(half), y)))
            for y in range(grid.height)
        ]
        self._gates = [inner for outer, inner in crossings if from_nest[outer] != UNREACHABLE and grid.floor[inner]]
        self._walked_from: dict[_Door, _Door] = {}
        self._reached_from: dict[_Door, _Door] = {}

    def add_walk(self) -> bool:
        """Find one more walk, moving the others aside if that makes room."""
        self._reached_from = {_ABROAD: _ABROAD}
        doors = [_ABROAD]
        for door in doors:
            cell, is_leaving = door
            if is_leaving and cell in self._free_goals:
                self._free_goals.remove(cell)
                self._take_walk_to(door)
                return True
            for onward in self._onward(door):
                if onward not in self._reached_from:
                    self._reached_from[onward] = door
                    doors.append(onward)
        return False

    def bottleneck(self) -> list[int]:
        """The cells that the last search, which failed, could enter but not leave."""
        return sorted(cell for cell, _ in self._reached_from if (cell, True) not in self._reached_from)

    def _onward(self, door: _Door) -> Iterator[_Door]:
        grid, (cell, is_leaving) = self._grid, door
        if door in self._walked_from:
            yield self._walked_from[door]
        if is_leaving:
            for beside in self._gates if door == _ABROAD else grid.neighbours(cell):
                if grid.floor[beside] and grid.half(beside) is self._half:
                    yield beside, False
        elif (cell, True) not in self._walked_from:
            yield cell, True

    def _take_walk_to(self, end: _Door) -> None:
        doors = [end]
        while doors[-1] != _ABROAD:
            doors.append(self._reached_from[doors[-1]])
        for door, before in pairwise(doors):
            if self._walked_from.get(before) == door:
                del self._walked_from[before]
            else:
                self._walked_from[door] = before
