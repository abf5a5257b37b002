"""The floor of a maze, and walks over it."""

from collections.abc import Iterable

from foray.game.basics import Dir, Team, Tile
from foray.typed import unchecked

UNREACHABLE = -1
FRACTION_BITS = 32
"""Multiplying by a fraction is quicker than dividing, and with this many bits it is exact on any board."""


class Grid:
    """Numbers each tile as a *cell*.

    Cells run down each column from west to east, so they sort as their tiles do. A rim of wall
    surrounds the board, so every tile has four neighbouring cells.
    """

    def __init__(self, width: int, height: int, border_x: int, walls: Iterable[Tile]) -> None:
        self.width = width
        self.height = height
        self.border_x = border_x
        self.stride = height + 1
        self._westward = -self.stride
        self._per_column = (1 << FRACTION_BITS) // self.stride + 1
        self.first_blue_cell = self.cell((border_x, 0))
        column = b"\x00" + b"\x01" * height
        rim = bytes(self.stride)
        self.floor = bytearray(rim + column * width + rim)
        for wall in walls:
            self.floor[self.cell(wall)] = 0
        self._walks: dict[int, list[int]] = {}
        self._half_walks: dict[int, list[int]] = {}

    def contains(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def cell(self, tile: Tile) -> int:
        """The cell of a tile on the board."""
        return (tile[0] + 1) * self.stride + tile[1] + 1

    @unchecked
    def cell_or_rim(self, tile: Tile) -> int:
        """The cell of any tile. That of one off the board is on the rim, and so is a wall."""
        x, y = tile
        return (x + 1) * self.stride + y + 1 if 0 <= x < self.width and 0 <= y < self.height else 0

    @unchecked
    def tile(self, cell: int) -> Tile:
        column = cell * self._per_column >> FRACTION_BITS
        return column - 1, cell - column * self.stride - 1

    @unchecked
    def beside(self, cell: int, direction: Dir) -> int:
        return cell + (self.stride if direction is Dir.E else self._westward if direction is Dir.W else direction.dy)

    @unchecked
    def neighbours(self, cell: int) -> tuple[int, int, int, int]:
        """The cells to the north, south, east and west, floor or not."""
        return cell - 1, cell + 1, cell + self.stride, cell - self.stride

    def half(self, cell: int) -> Team:
        return Team.RED if cell < self.first_blue_cell else Team.BLUE

    def last_column(self, half: Team) -> int:
        """The half's column next to the border."""
        return self.border_x - 1 if half is Team.RED else self.border_x

    def steps_from(self, start: int) -> list[int]:
        """The length of the walk to every cell, or UNREACHABLE. The list is shared: do not change it."""
        if start not in self._walks:
            self._walks[start] = self._walk(start, 0, len(self.floor))
        return self._walks[start]

    def steps_within_half(self, start: int) -> list[int]:
        """As `steps_from`, without crossing the border."""
        if start not in self._half_walks:
            if self.half(start) is Team.RED:
                self._half_walks[start] = self._walk(start, 0, self.first_blue_cell)
            else:
                self._half_walks[start] = self._walk(start, self.first_blue_cell, len(self.floor))
        return self._half_walks[start]

    @unchecked
    def _walk(self, start: int, first_cell: int, end_cell: int) -> list[int]:
        floor, stride = self.floor, self.stride
        steps = [UNREACHABLE] * len(floor)
        steps[start] = 0
        # Floor that is yet to be reached. One test of this is cheaper than three of the floor, the steps and the range.
        is_open = bytearray(first_cell) + floor[first_cell:end_cell] + bytearray(len(floor) - end_cell)
        is_open[start] = 0
        reached = [start]
        for cell in reached:
            further = steps[cell] + 1
            for neighbour in (cell - 1, cell + 1, cell + stride, cell - stride):
                if is_open[neighbour]:
                    is_open[neighbour], steps[neighbour] = 0, further
                    reached.append(neighbour)
        return steps
