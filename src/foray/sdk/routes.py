"""Shortest walks to a set of goals, searched only as far as they are asked for."""

from foray.game.basics import COMPASS, Dir, Tile
from foray.game.grid import Grid

FAR = 1_000_000
"""The distance when there is no way. It is longer than any walk, so `min` passes it over."""

# What a cell holds in place of its distance.
UNSEEN = -1
WALL = -2
AVOIDED = -3


class Routes:
    """The shortest walks from every tile to the nearest of some goals. A `Maze` makes them.

    >>> from foray.sdk import Maze, World
    >>> routes = Maze.of(World.from_text("R....B")).to_tile((3, 0))
    >>> routes.distance((0, 0)), routes.path((0, 0))
    (3, [(1, 0), (2, 0), (3, 0)])
    """

    def __init__(self, grid: Grid, steps: list[int], goals: tuple[Tile, ...], avoid: tuple[Tile, ...]) -> None:
        self._grid = grid
        self._steps = steps
        self._frontier: list[int] = []
        """The furthest cells seen so far."""
        for tile in avoid:
            if grid.contains(tile) and steps[grid.cell(tile)] != WALL:
                steps[grid.cell(tile)] = AVOIDED
        for tile in goals:
            if grid.contains(tile) and steps[grid.cell(tile)] >= UNSEEN:
                steps[grid.cell(tile)] = 0
                self._frontier.append(grid.cell(tile))

    def distance(self, start: Tile) -> int:
        """The number of steps to the nearest goal, or FAR."""
        if not self._grid.contains(start):
            return FAR
        cell = self._grid.cell(start)
        steps = self._steps[cell]
        if steps >= 0:
            return steps
        if steps != AVOIDED:
            return self._search_to(cell)
        # An ant may walk off a tile that it would not walk onto.
        return min(FAR, 1 + min(self._search_to(neighbour) for neighbour in self._grid.neighbours(cell)))

    def within(self, start: Tile, steps: int) -> bool:
        """Whether a goal is at most that many steps away. It searches no further, however large the maze."""
        if not self._grid.contains(start):
            return False
        cell = self._grid.cell(start)
        if self._steps[cell] == AVOIDED:
            return any(self._search_to(beside, steps - 1) < min(steps, FAR) for beside in self._grid.neighbours(cell))
        distance = self._search_to(cell, steps)
        return distance <= steps and distance < FAR

    def step(self, start: Tile) -> Dir:
        """The first of N, S, E, W that leads nearer to a goal. STOP on a goal, and when there is no way."""
        distance = self.distance(start)
        if 0 < distance < FAR:
            for direction, neighbour in zip(COMPASS, self._grid.neighbours(self._grid.cell(start)), strict=True):
                if self._steps[neighbour] == distance - 1:
                    return direction
        return Dir.STOP

    def path(self, start: Tile) -> list[Tile]:
        """The tiles that `step` leads over, without the start and with the goal. Empty where `step` is STOP."""
        tiles: list[Tile] = []
        while (direction := self.step(start)) is not Dir.STOP:
            start = direction.of(start)
            tiles.append(start)
        return tiles

    def _search_to(self, target: int, furthest: int = FAR) -> int:
        """Go on with the breadth-first search until it has seen a cell, and so every cell that is nearer."""
        grid, steps = self._grid, self._steps
        while steps[target] == UNSEEN and self._frontier and steps[self._frontier[0]] < furthest:
            further = steps[self._frontier[0]] + 1
            beyond: list[int] = []
            for cell in self._frontier:
                for neighbour in grid.neighbours(cell):
                    if steps[neighbour] == UNSEEN:
                        steps[neighbour] = further
                        beyond.append(neighbour)
            self._frontier = beyond
        return steps[target] if steps[target] >= 0 else FAR
