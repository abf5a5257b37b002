"""The maze generator: it digs Red's half and mirrors it."""

from dataclasses import dataclass
from heapq import heappop, heappush

from foray.game.basics import Team, Tile, steps_apart
from foray.game.grid import Grid
from foray.game.layout import MAX_LARGE_SEEDS_PER_HALF, MAX_SIDE, Layout
from foray.game.rules import MAX_CONSTANT, out_of_range
from foray.game.splitmix import SplitMix64


@dataclass(frozen=True, slots=True)
class MazeParameters:
    """What the generator is asked for. The counts are upper bounds: a cramped maze gets fewer.

    >>> MazeParameters(width=9).problem()
    'width must be even, not 9'
    """

    width: int = 32
    height: int = 16
    seeds_per_half: int = 14
    large_seeds_per_half: int = 2
    jelly_per_half: int = 2
    wall_density_tenths: int = 3

    def problem(self) -> str | None:
        """Say why no maze can be made from these parameters, or return None if one can."""
        if self.width % 2:
            return f"width must be even, not {self.width}"
        return (
            out_of_range("width", self.width, 8, MAX_SIDE)
            or out_of_range("height", self.height, 4, MAX_SIDE)
            or out_of_range("seeds_per_half", self.seeds_per_half, 0, MAX_CONSTANT)
            or out_of_range("large_seeds_per_half", self.large_seeds_per_half, 0, MAX_LARGE_SEEDS_PER_HALF)
            or out_of_range("jelly_per_half", self.jelly_per_half, 0, MAX_CONSTANT)
            or out_of_range("wall_density_tenths", self.wall_density_tenths, 0, 10)
        )


def generate(parameters: MazeParameters, rng_seed: int) -> Layout:
    """Make the maze of an rng_seed, which is a signed 64-bit int. Its nests may be sealed off from the border."""
    width, height = parameters.width, parameters.height
    border_x = width // 2
    random = SplitMix64(rng_seed)
    nest = (1, height // 2)

    half = Grid(border_x, height, border_x, _draw_walls(parameters, random))
    half.floor[half.cell(nest)] = 1
    dry = _join_pockets(half, half.cell(nest))
    columns: list[list[int]] = []
    spots: list[Tile] = []
    for x in range(border_x):
        top = half.cell((x, 0))
        columns.append([y for y in range(height) if not half.floor[top + y]])
        if 1 <= x < border_x - 1:
            spots += [(x, y) for y in range(height) if half.floor[top + y] and not dry[top + y]]
    walls = [(x, y) for x, rows in enumerate(columns + columns[::-1]) for y in rows]

    spots.remove(nest)
    shuffled = spots.copy()
    random.shuffle(shuffled)
    jelly_end = parameters.jelly_per_half
    seeds_end = jelly_end + parameters.seeds_per_half
    jelly, seeds = shuffled[:jelly_end], shuffled[jelly_end:seeds_end]
    is_taken = bytearray(len(dry))
    for tile in shuffled[:seeds_end]:
        is_taken[half.cell(tile)] = 1
    free = [tile for tile in spots if not is_taken[half.cell(tile)]]
    large_seeds = _spread_out(free, parameters.large_seeds_per_half, max(2, height // 3))

    return Layout(
        id=f"mirror-{width}x{height}",
        width=width,
        height=height,
        border_x=border_x,
        red_nest=nest,
        blue_nest=_mirrored([nest], width)[0],
        walls=walls,
        red_seeds=sorted(seeds),
        blue_seeds=_mirrored(seeds, width),
        red_jelly=sorted(jelly),
        blue_jelly=_mirrored(jelly, width),
        red_large_seeds=sorted(large_seeds),
        blue_large_seeds=_mirrored(large_seeds, width),
    )


def usual_nest(grid: Grid, team: Team) -> int:
    """The floor cell of the team's half that is nearest to where `generate` puts its nest."""
    usual_x, usual_y = 1 if team is Team.RED else grid.width - 2, grid.height // 2
    usual = grid.cell((usual_x, usual_y))
    if grid.floor[usual] and grid.half(usual) is team:
        return usual

    half = [cell for cell, floor in enumerate(grid.floor) if floor and grid.half(cell) is team]
    return min(half, key=lambda cell: steps_apart(grid.tile(cell), (usual_x, usual_y)), default=usual)


def _draw_walls(parameters: MazeParameters, random: SplitMix64) -> list[Tile]:
    """The column next to the border is left open from top to bottom."""
    return [
        (x, y)
        for y in range(parameters.height)
        for x in range(parameters.width // 2 - 1)
        if x == 0 or y == 0 or y == parameters.height - 1 or random.below(10) < parameters.wall_density_tenths
    ]


def _join_pockets(half: Grid, nest: int) -> bytearray:
    """Flood from the nest, opening the first wall in reading order that hides more floor, until none does.

    Returns a flag for each cell that is floor and still dry.
    """
    dry = bytearray(half.floor)
    shore: list[int] = []
    _flood(half, nest, dry, shore)
    while shore:
        y, x = divmod(heappop(shore), half.width)
        wall = half.cell((x, y))
        if not half.floor[wall] and _hides_floor(half, wall, dry):
            half.floor[wall] = 1
            _flood(half, wall, dry, shore)
    return dry


def _flood(half: Grid, start: int, dry: bytearray, shore: list[int]) -> None:
    """Spread the flood from `start`, and put the inner walls that it meets on the `shore` heap, by reading order."""
    dry[start] = 0
    floor, reached = half.floor, [start]
    walls: list[int] = []
    for cell in reached:
        for neighbour in half.neighbours(cell):
            if dry[neighbour]:
                dry[neighbour] = 0
                reached.append(neighbour)
            elif not floor[neighbour]:
                walls.append(neighbour)
    for wall in walls:
        x, y = half.tile(wall)
        # A wall that hides nothing now never will, since all floor that is opened floods at once.
        if 1 <= x <= half.width - 2 and 1 <= y <= half.height - 2 and _hides_floor(half, wall, dry):
            heappush(shore, y * half.width + x)


def _hides_floor(half: Grid, wall: int, dry: bytearray) -> bool:
    north, south, east, west = half.neighbours(wall)
    return dry[north] | dry[south] | dry[east] | dry[west] == 1


def _spread_out(spots: list[Tile], count: int, gap: int) -> list[Tile]:
    """Take spots at least `gap` apart, then any others until there are `count`."""
    taken: list[Tile] = []
    for least in (gap, 1):
        for x, y in spots:
            if len(taken) == count:
                return taken
            if all(steps_apart((x, y), other) >= least for other in taken):
                taken.append((x, y))
    return taken


def _mirrored(tiles: list[Tile], width: int) -> list[Tile]:
    return sorted((width - 1 - x, y) for x, y in tiles)
