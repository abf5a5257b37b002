"""What empress knows of the maze. It numbers tiles as cells, and keeps tables of distances."""

from typing import TypeAlias

from foray.bots.planning.budget import Budget
from foray.sdk import COMPASS, Dir, Maze, Team

Steps: TypeAlias = bytearray
"""For each cell, the length of the walk to it from somewhere."""

BEYOND = 254
"""What a table holds for floor that is this far away or further."""
WALL = 255
MOST_TABLE_BYTES = 8_000_000
WORK_AT_SETUP = 400_000


class Atlas:
    """A *gate* is a cell from which one step crosses the border. A *door* is a gate that leads on into its half."""

    def __init__(self, maze: Maze, team: Team, budget: Budget) -> None:
        self.grid = grid = maze.grid
        self.team = team
        self._budget = budget
        self._floor = [cell for cell, is_floor in enumerate(grid.floor) if is_floor]
        self._unsearched = bytearray([BEYOND if is_floor else WALL for is_floor in grid.floor])
        self._reached = [0] * len(grid.floor)
        """Every search uses this one queue. A new one each time would leave the memory of a large board in shreds."""
        self._tables: dict[int, Steps] = {}
        self.forward = grid.stride if team is Team.RED else -grid.stride
        self.my_gates = [cell for cell in map(grid.cell, maze.border(team)) if grid.floor[cell + self.forward]]
        self.their_gates = [cell + self.forward for cell in self.my_gates]
        self.my_doors = [cell for cell in self.my_gates if grid.floor[cell - self.forward]] or self.my_gates
        self.their_doors = [cell for cell in self.their_gates if grid.floor[cell + self.forward]] or self.their_gates
        self.to_my_gates = self._search(self.my_gates)
        self.to_their_gates = self._search(self.their_gates)
        self.dead_end_depth = self._find_dead_ends()
        """How many steps each cell lies down a dead end."""
        for cell in (self.my_doors + self.their_doors + self._floor)[: WORK_AT_SETUP // len(self._floor)]:
            if budget.affords(2 * len(self._floor)):
                self.steps_from(cell)

    def is_home(self, cell: int) -> bool:
        return self.grid.half(cell) is self.team

    def steps_from(self, cell: int) -> Steps:
        steps = self._tables.get(cell)
        if steps is None:
            if len(self._tables) * len(self._unsearched) > MOST_TABLE_BYTES:
                self._tables.clear()
            steps = self._tables[cell] = self.steps_from_any([cell])
        return steps

    def steps_from_any(self, cells: list[int]) -> Steps:
        self._budget.need(len(self._floor) + len(self._unsearched) // 50)
        return self._search(cells)

    def choices(self, cell: int) -> list[int]:
        """Where an ant can be after its next move. Staying comes first, so that it wins ties."""
        return [cell] + [beside for beside in self.grid.neighbours(cell) if self.grid.floor[beside]]

    def nearer(self, cell: int, steps: Steps) -> int:
        """The next cell of a shortest walk down a table, or the same cell if there is none."""
        for beside in self.grid.neighbours(cell):
            if steps[beside] < steps[cell]:
                return beside
        return cell

    def room(self, cell: int, pursuer: Steps) -> int:
        """How many cells an ant on this one can get to well before its pursuer."""
        self._budget.need(len(self._floor))
        steps = self.steps_from(cell)
        return sum(steps[other] + 1 < pursuer[other] for other in self._floor)

    def direction(self, cell: int, target: int) -> Dir:
        return next((move for move in COMPASS if self.grid.beside(cell, move) == target), Dir.STOP)

    def _search(self, starts: list[int]) -> Steps:
        steps, stride = bytearray(self._unsearched), self.grid.stride
        reached, done, count = self._reached, 0, len(starts)
        for index, cell in enumerate(starts):
            steps[cell], reached[index] = 0, cell
        while done < count:
            cell = reached[done]
            done += 1
            further = steps[cell] + 1
            if further == BEYOND:
                break
            for beside in (cell - 1, cell + 1, cell + stride, cell - stride):
                if steps[beside] == BEYOND:
                    steps[beside], reached[count] = further, beside
                    count += 1
        return steps

    def _find_dead_ends(self) -> bytearray:
        """Fill in every cell that has only one way out, until none is left."""
        grid, is_open = self.grid, bytearray(self.grid.floor)
        filled: list[tuple[int, int]] = []
        for cell in self._floor:
            while is_open[cell] and self.to_my_gates[cell] > 0 and self.to_their_gates[cell] > 0:
                ways_out = [beside for beside in grid.neighbours(cell) if is_open[beside]]
                if len(ways_out) != 1:
                    break
                is_open[cell] = 0
                filled.append((cell, ways_out[0]))
                cell = ways_out[0]
        depths = bytearray(len(is_open))
        for cell, way_out in reversed(filled):
            depths[cell] = min(BEYOND, depths[way_out] + 1)
        return depths
