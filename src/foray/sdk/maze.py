"""The maze as a bot asks about it: where an ant can go, and how far things are."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from foray.game.basics import COMPASS, Dir, Team, Tile
from foray.game.estimation.unseen_enemies import possible_tiles
from foray.game.grid import Grid
from foray.game.world import World
from foray.game.world_parts import Board, Unseen
from foray.sdk.routes import UNSEEN, WALL, Routes

# Searches are forgotten once they hold this many cells in all, which is 8 MB compiled.
MAX_REMEMBERED_CELLS = 1_000_000
# What a search takes up beyond its cells, which matters on a small board.
ROUTES_OVERHEAD_CELLS = 100
MAX_RECENT_MAZES = 4


class Walk(NamedTuple):
    """A shortest walk that `Maze.explore` found: where it ends, its length and its first move."""

    tile: Tile
    steps: int
    move: Dir


@dataclass(frozen=True, slots=True)
class _SeedSearch:
    team: Team
    avoided: list[Tile]
    seeds: list[Tile]
    routes: Routes


@dataclass(slots=True)
class _Half:
    team: Team
    border: tuple[Tile, ...]
    searched: list[int]
    to_home: dict[tuple[Tile, ...], Routes]
    """By the tiles avoided, if there are any."""
    straight_home: Routes | None = None
    to_border: Routes | None = None


class Maze:
    """A board's floor, and the walks over it. Searches are remembered, so asking again is cheap.

    >>> world = World.from_text("Ra...o.B")
    >>> Maze.of(world).to_seeds(world).step(world.my_agents[0].tile) is Dir.E
    True
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.grid = Grid(board.width, board.height, board.border_x, board.walls)
        self._unsearched = [UNSEEN if floor else WALL for floor in self.grid.floor]
        self._red, self._blue = self._new_half(Team.RED), self._new_half(Team.BLUE)
        self._to_tile: dict[Tile, Routes] = {}
        self._to_nearest: dict[tuple[tuple[Tile, ...], tuple[Tile, ...]], Routes] = {}
        self._to_seeds: _SeedSearch | None = None
        self._to_nothing: Routes | None = None
        self._remembered_cells = 0

    @staticmethod
    def of(world: World) -> "Maze":
        """The world's maze. It is built once a match, so call this on every tick."""
        for maze in _recent:
            if maze.board is world.board:
                return maze
        maze = Maze(world.board)
        _recent.append(maze)
        del _recent[:-MAX_RECENT_MAZES]
        return maze

    def is_floor(self, tile: Tile) -> bool:
        """False for a wall and for a tile off the board."""
        return self.grid.contains(tile) and self.grid.floor[self.grid.cell(tile)] == 1

    def tiles(self) -> list[Tile]:
        """Every floor tile, sorted."""
        return [self.grid.tile(cell) for cell, floor in enumerate(self.grid.floor) if floor]

    def half(self, tile: Tile) -> Team:
        """Whose half a tile of the board is on."""
        return self.grid.half(self.grid.cell(tile))

    def last_column(self, team: Team) -> int:
        """The x of the team's column that lies next to the other half."""
        return self.grid.last_column(team)

    def border(self, team: Team) -> tuple[Tile, ...]:
        """The floor tiles of the team's last column, which lies next to the other half."""
        return self._half_of(team).border

    def neighbours(self, tile: Tile) -> list[Tile]:
        """The floor tiles one step away, in the order N, S, E, W."""
        return [direction.of(tile) for direction in COMPASS if self.is_floor(direction.of(tile))]

    def legal_moves(self, tile: Tile) -> list[Dir]:
        """The directions that lead to floor, in the order N, S, E, W, and then STOP."""
        moves = [direction for direction in COMPASS if self.is_floor(direction.of(tile))]
        moves.append(Dir.STOP)
        return moves

    def whereabouts(self, world: World, unseen: Unseen) -> list[Tile]:
        """The floor tiles where an enemy that fog hides may be, going by this world alone."""
        return possible_tiles(self.grid, world, unseen)

    def distance(self, start: Tile, goal: Tile) -> int:
        """The number of steps between two tiles, or FAR. Each new goal costs a search, and a new start does not."""
        return self.to_tile(goal).distance(start)

    def to_tile(self, goal: Tile) -> Routes:
        """The walks to one tile."""
        routes = self._to_tile.get(goal)
        if routes is None:
            routes = self._to_tile[goal] = self._search(self._unsearched, (goal,), ())
        return routes

    def to_nearest(self, goals: Iterable[Tile], avoid: Iterable[Tile] = ()) -> Routes:
        """The walks to the nearest of the goals. Tiles to avoid count as walls, even if they are goals."""
        key = tuple(sorted(goals)), tuple(sorted(avoid))
        if not key[0]:
            if (routes := self._to_nothing) is None:
                routes = self._to_nothing = self._search(self._unsearched, (), ())
            return routes
        routes = self._to_nearest.get(key)
        if routes is None:
            routes = self._to_nearest[key] = self._search(self._unsearched, *key)
        return routes

    def to_seeds(self, world: World, avoid: Iterable[Tile] = ()) -> Routes:
        """The walks to the nearest of `world.enemy_seeds`."""
        # Seeds seldom change, and comparing them costs a fraction of picking them out and looking them up.
        avoided, last = sorted(avoid), self._to_seeds
        if last is None or last.team is not world.team or last.avoided != avoided or last.seeds != world.seeds:
            routes = self.to_nearest(world.enemy_seeds, avoided)
            last = self._to_seeds = _SeedSearch(world.team, avoided, world.seeds.copy(), routes)
        return last.routes

    def to_border(self, team: Team) -> Routes:
        """The walks to the nearest tile of `border(team)`."""
        half = self._half_of(team)
        routes = half.to_border
        if routes is None:
            routes = half.to_border = self._search(self._unsearched, half.border, ())
        return routes

    def to_home(self, team: Team, avoid: Iterable[Tile] = ()) -> Routes:
        """The walks to the nearest tile of the team's half."""
        half, avoided = self._half_of(team), tuple(sorted(avoid))
        routes = half.to_home.get(avoided) if avoided else half.straight_home
        if routes is None:
            routes = self._search(self._home_searched(half), half.border, avoided)
            if avoided:
                half.to_home[avoided] = routes
            else:
                half.straight_home = routes
        return routes

    def explore(self, start: Tile, may_enter: Callable[[Tile, int], bool], until: Callable[[Walk], bool]) -> list[Walk]:
        """Search outward from a tile, and list the walks that are found, shortest first.

        It steps only on tiles for which `may_enter(tile, steps)` is true, and stops once `until(walk)` is true.
        """
        if not self.is_floor(start):
            return []
        grid = self.grid
        untried = bytearray(grid.floor)
        untried[grid.cell(start)] = 0
        walks = [Walk(start, 0, Dir.STOP)]
        for index, walk in enumerate(walks):
            if until(walk):
                return walks[: index + 1]
            for side, cell in enumerate(grid.neighbours(grid.cell(walk.tile))):
                if untried[cell]:
                    untried[cell] = 0
                    tile = grid.tile(cell)
                    if may_enter(tile, walk.steps + 1):
                        walks.append(Walk(tile, walk.steps + 1, walk.move if walk.steps else COMPASS[side]))
        return walks

    def _half_of(self, team: Team) -> _Half:
        return self._red if team is Team.RED else self._blue

    def _new_half(self, team: Team) -> _Half:
        x = self.grid.last_column(team)
        return _Half(team, tuple((x, y) for y in range(self.grid.height) if self.is_floor((x, y))), [], {})

    def _home_searched(self, half: _Half) -> list[int]:
        """A search that has found all of a half to be goals, and so need only go on from its border."""
        if not half.searched:
            half.searched = [
                0 if steps == UNSEEN and self.grid.half(cell) is half.team else steps
                for cell, steps in enumerate(self._unsearched)
            ]
        return half.searched

    def _search(self, steps: list[int], goals: tuple[Tile, ...], avoid: tuple[Tile, ...]) -> Routes:
        if self._remembered_cells >= MAX_REMEMBERED_CELLS:
            self._to_tile.clear()
            self._to_nearest.clear()
            # The straight way home stays. It is asked for on every tick, and is dear to find on a large board.
            self._red.to_home.clear()
            self._blue.to_home.clear()
            self._remembered_cells = 0
        self._remembered_cells += len(steps) + 2 * (len(goals) + len(avoid)) + ROUTES_OVERHEAD_CELLS
        return Routes(self.grid, steps.copy(), goals, avoid)


# Boards are matched by identity, so matches that run in threads of one process never share a search.
_recent: list[Maze] = []
