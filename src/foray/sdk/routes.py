"""Shortest walks to a set of goals, searched only as far as they are asked for."""

from foray.game.basics import COMPASS, Dir, Tile
from foray.game.grid import Grid
from foray.typed import in_range, inline, seldom_called, unchecked

FAR = 1_000_000
"""The distance when there is no way. It is longer than any walk, so `min` passes it over."""

# A cell is one byte, since making and freeing searches is much of what a bot does. It holds one of these,
UNSEEN = 0
WALL = 1
AVOIDED = 2
# or else GOAL plus its distance. Longer distances start again from GOAL, and their laps are counted apart.
GOAL = 3
LAP = 250


class Routes:
    """The shortest walks from every tile to the nearest of some goals. A `Maze` makes them.

    >>> from foray.sdk import Maze, World
    >>> routes = Maze.of(World.from_text("R....B")).to_tile((3, 0))
    >>> routes.distance((0, 0)), routes.path((0, 0))
    (3, [(1, 0), (2, 0), (3, 0)])
    """

    def __init__(self, grid: Grid, cells: bytearray, goals: tuple[Tile, ...], avoid: tuple[Tile, ...]) -> None:
        self._grid = grid
        self._cells = cells
        self._laps: bytearray | None = None
        self._frontier: list[int] = []
        """The furthest cells seen so far."""
        self._reach = 0
        """Every cell within this many steps of a goal has been seen."""
        for tile in avoid:
            if cells[cell := grid.cell_or_rim(tile)] != WALL:
                cells[cell] = AVOIDED
        for tile in goals:
            if cells[cell := grid.cell_or_rim(tile)] in (UNSEEN, GOAL):
                cells[cell] = GOAL
                self._frontier.append(cell)

    @in_range
    def distance(self, start: Tile) -> int:
        """The number of steps to the nearest goal, or FAR."""
        cell = self._grid.cell_or_rim(start)
        held = self._cells[cell]
        return held - GOAL if held >= GOAL and self._laps is None else self._search_to(cell, FAR)

    @inline
    @in_range
    def within(self, start: Tile, steps: int) -> bool:
        """Whether a goal is at most that many steps away. It searches no further, however large the maze."""
        cell = self._grid.cell_or_rim(start)
        held = self._cells[cell]
        if held >= GOAL and self._laps is None:
            return held - GOAL <= steps
        if held == UNSEEN and steps <= self._reach:
            return False
        return self._search_to(cell, steps) <= min(steps, FAR - 1)

    def step(self, start: Tile) -> Dir:
        """The first of N, S, E, W that leads nearer to a goal. STOP on a goal, and when there is no way."""
        cell, cells = self._grid.cell_or_rim(start), self._cells
        nearer = cells[cell] - 1
        if nearer < GOAL:
            return Dir.STOP if cells[cell] == GOAL and self._laps is None else self._step_by_distances(cell)
        for side, neighbour in enumerate(self._grid.neighbours(cell)):
            if cells[neighbour] == nearer:
                return COMPASS[side]
        return Dir.STOP

    def path(self, start: Tile) -> list[Tile]:
        """The tiles that `step` leads over, without the start and with the goal. Empty where `step` is STOP."""
        tiles: list[Tile] = []
        while (direction := self.step(start)) is not Dir.STOP:
            start = direction.of(start)
            tiles.append(start)
        return tiles

    @seldom_called
    def _step_by_distances(self, cell: int) -> Dir:
        distance = self._search_to(cell, FAR)
        if 0 < distance < FAR:
            for side, neighbour in enumerate(self._grid.neighbours(cell)):
                if self._cells[neighbour] >= GOAL and self._spread_to(neighbour, 0) == distance - 1:
                    return COMPASS[side]
        return Dir.STOP

    @seldom_called
    def _search_to(self, target: int, furthest: int) -> int:
        """A cell's distance. It may be given as FAR if it is more than `furthest`."""
        if (held := self._cells[target]) != AVOIDED:
            return FAR if held < GOAL and not self._frontier else self._spread_to(target, furthest)
        # An ant may walk off a tile that it would not walk onto.
        return min(FAR, 1 + min(self._spread_to(cell, max(furthest, 0) - 1) for cell in self._grid.neighbours(target)))

    @seldom_called
    @in_range
    @unchecked
    def _spread_to(self, target: int, furthest: int) -> int:
        """Go on with the breadth-first search until it has seen a cell, and so every cell that is nearer."""
        cells, stride, frontier, reach = self._cells, self._grid.stride, self._frontier, self._reach
        beyond: list[int] = []
        while cells[target] == UNSEEN and reach < furthest and frontier:
            reach += 1
            held = GOAL + reach % LAP
            for cell in frontier:
                for neighbour in (cell - 1, cell + 1, cell + stride, cell - stride):
                    if not cells[neighbour]:
                        cells[neighbour] = held
                        beyond.append(neighbour)
            if reach >= LAP:
                self._count_laps(beyond, reach // LAP)
            frontier, beyond = beyond, frontier
            beyond.clear()
        self._frontier, self._reach = frontier, reach
        held, laps = cells[target], self._laps
        return FAR if held < GOAL else held - GOAL + (0 if laps is None else LAP * laps[target])

    @seldom_called
    def _count_laps(self, cells: list[int], count: int) -> None:
        laps = self._laps = self._laps or bytearray(len(self._cells))
        for cell in cells:
            laps[cell] = count
