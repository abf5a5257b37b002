"""The maze as a bot asks about it: where an ant can go, and how far things are."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from foray.game.basics import COMPASS, Dir, Team, Tile
from foray.game.estimation.unseen_enemies import possible_tiles
from foray.game.grid import Grid
from foray.game.world import World
from foray.game.world_parts import Board, Unseen
from foray.sdk.routes import GOAL, UNSEEN, WALL, Routes
from foray.typed import in_range, seldom_called, unchecked

# Searches are forgotten once they hold this many cells in all.
MAX_REMEMBERED_CELLS = 2_000_000
# What a search takes up beyond its cells, which are a byte each.
ROUTES_OVERHEAD_CELLS = 500
CELLS_A_TILE = 16
MAX_RECENT_MAZES = 4
# Most sets of goals are asked for on one tick only, and what is kept makes every collection of garbage dearer. So a
# search is kept for good only when it is asked for again. Until then there is room for this many,
MAX_NEW_SEARCHES = 16
# and a table of this size tells, by a hash, which have been asked for at all.
ASKED_SLOTS = 8191

_Question: TypeAlias = tuple[Team | None, tuple[Tile, ...], tuple[Tile, ...]]
"""The team whose half is the goal, or else the goals, and then the tiles to avoid."""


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
    searched: bytearray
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
        self._unsearched = self.grid.floor.copy()
        for cell, floor in enumerate(self.grid.floor):
            self._unsearched[cell] = UNSEEN if floor else WALL
        self._red, self._blue = self._new_half(Team.RED), self._new_half(Team.BLUE)
        self._to_tile: dict[Tile, Routes] = {}
        self._searches: dict[_Question, Routes] = {}
        self._new_searches: dict[_Question, Routes] = {}
        self._asked = bytearray(ASKED_SLOTS)
        self._to_seeds: _SeedSearch | None = None
        self._to_nothing: Routes | None = None
        self._remembered_cells = 0
        self._spare_walks: list[Walk] = []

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
        return self.grid.floor[self.grid.cell_or_rim(tile)] == 1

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
            self._make_room(0)
            routes = self._to_tile[goal] = self._search((goal,), ())
        return routes

    def to_nearest(self, goals: Iterable[Tile], avoid: Iterable[Tile] = ()) -> Routes:
        """The walks to the nearest of the goals. Tiles to avoid count as walls, even if they are goals."""
        if sorted_goals := tuple(sorted(goals)):
            return self._answer((None, sorted_goals, tuple(sorted(avoid))))
        if (routes := self._to_nothing) is None:
            routes = self._to_nothing = self._search((), ())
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
            routes = half.to_border = self._search(half.border, ())
        return routes

    def to_home(self, team: Team, avoid: Iterable[Tile] = ()) -> Routes:
        """The walks to the nearest tile of the team's half."""
        if avoided := tuple(sorted(avoid)):
            return self._answer((team, (), avoided))
        # This one is never forgotten. It is asked for on every tick, and is dear to find on a large board.
        half = self._half_of(team)
        if (routes := half.straight_home) is None:
            routes = half.straight_home = self._search_home(half, ())
        return routes

    @unchecked
    def explore(self, start: Tile, may_enter: Callable[[Tile, int], bool], until: Callable[[Walk], bool]) -> list[Walk]:
        """Search outward from a tile, and list the walks that are found, shortest first.

        It steps only on tiles for which `may_enter(tile, steps)` is true, and stops once `until(walk)` is true.
        """
        if not self.is_floor(start):
            return []
        stride, untried = self.grid.stride, self.grid.floor.copy()
        untried[self.grid.cell_or_rim(start)] = 0
        # A list that has grown before need not grow again. The bot's functions may explore too, so it is taken away.
        walks, self._spare_walks = self._spare_walks, []
        walks.append(Walk(start, 0, Dir.STOP))
        count = 0
        for walk in walks:
            count += 1
            if until(walk):
                break
            (x, y), steps, move = walk
            cell = (x + 1) * stride + y + 1
            # Written out, since a loop would work out all four tiles, and most have been tried.
            if _take(untried, cell - 1) and may_enter((x, y - 1), steps + 1):
                walks.append(Walk((x, y - 1), steps + 1, move if steps else Dir.N))
            if _take(untried, cell + 1) and may_enter((x, y + 1), steps + 1):
                walks.append(Walk((x, y + 1), steps + 1, move if steps else Dir.S))
            if _take(untried, cell + stride) and may_enter((x + 1, y), steps + 1):
                walks.append(Walk((x + 1, y), steps + 1, move if steps else Dir.E))
            if _take(untried, cell - stride) and may_enter((x - 1, y), steps + 1):
                walks.append(Walk((x - 1, y), steps + 1, move if steps else Dir.W))
        found = walks[:count]
        walks.clear()
        self._spare_walks = walks
        return found

    def _half_of(self, team: Team) -> _Half:
        return self._red if team is Team.RED else self._blue

    def _new_half(self, team: Team) -> _Half:
        x = self.grid.last_column(team)
        return _Half(team, tuple((x, y) for y in range(self.grid.height) if self.is_floor((x, y))), bytearray())

    @unchecked
    def _answer(self, question: _Question) -> Routes:
        if (routes := self._searches.get(question)) is not None:
            return routes
        home, goals, avoid = question
        if (routes := self._new_searches.get(question)) is None:
            routes = self._search(goals, avoid) if home is None else self._search_home(self._half_of(home), avoid)
        slot = self._hashed(self._hashed(0, goals), avoid)
        if self._asked[slot]:
            self._make_room(len(goals) + len(avoid))
            self._searches[question] = routes
        else:
            if len(self._new_searches) == MAX_NEW_SEARCHES:
                self._new_searches.clear()
            self._asked[slot], self._new_searches[question] = 1, routes
        return routes

    @seldom_called
    @unchecked
    def _hashed(self, slot: int, tiles: tuple[Tile, ...]) -> int:
        for tile in tiles:
            slot = (257 * slot + self.grid.cell_or_rim(tile)) % ASKED_SLOTS
        return slot

    @seldom_called
    def _search(self, goals: tuple[Tile, ...], avoid: tuple[Tile, ...]) -> Routes:
        return Routes(self.grid, self._unsearched.copy(), goals, avoid)

    def _search_home(self, half: _Half, avoid: tuple[Tile, ...]) -> Routes:
        """It starts with all of the half found to be goals, and so need only go on from its border."""
        if not half.searched:
            half.searched = self._unsearched.copy()
            for cell, held in enumerate(self._unsearched):
                if held == UNSEEN and self.grid.half(cell) is half.team:
                    half.searched[cell] = GOAL
        return Routes(self.grid, half.searched.copy(), half.border, avoid)

    @seldom_called
    @unchecked
    def _make_room(self, tiles: int) -> None:
        """Count one more search that is kept, whose question has that many tiles."""
        if self._remembered_cells >= MAX_REMEMBERED_CELLS:
            self._to_tile.clear()
            self._searches.clear()
            self._remembered_cells = 0
        self._remembered_cells += len(self._unsearched) + CELLS_A_TILE * tiles + ROUTES_OVERHEAD_CELLS


@in_range
def _take(untried: bytearray, cell: int) -> bool:
    """Whether a cell was untried, which it then no longer is."""
    if not untried[cell]:
        return False
    untried[cell] = 0
    return True


# Boards are matched by identity, so matches that run in threads of one process never share a search.
_recent: list[Maze] = []
