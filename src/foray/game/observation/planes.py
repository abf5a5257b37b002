"""Draws a match's planes, features and masks into the caller's memory, touching only what has changed."""

from enum import IntEnum

from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.fog import Readings, readings
from foray.game.observation.moves import MOVE_COUNT
from foray.game.state import AntState, State
from foray.typed import prefetch_items, put_word, seldom_called, unchecked, wrapping_shift_left


class Plane(IntEnum):
    """The planes of a team's observation."""

    WALLS = 0
    HOME = 1
    SEEDS = 2
    LARGE_SEEDS = 3
    JELLY = 4
    ALLIES = 5
    ENEMIES = 6
    ENEMY_LOAD = 7
    ENEMY_IMMUNITY = 8


class Feature(IntEnum):
    """The items of an ant's feature vector."""

    ID = 0
    X = 1
    Y = 2
    RAIDER = 3
    LOAD = 4
    LARGE_SEEDS = 5
    IMMUNE_TICKS = 6
    CAN_MOVE = 7
    SCORE = 8
    ENEMY_SCORE = 9
    TO_SWEEP = 10
    TICKS_LEFT = 11
    READING_0 = 12
    READING_1 = 13
    READING_2 = 14
    ENEMIES_SEEN = 15


PLANES = 9
FEATURES = 16
WORD = 8
FEATURE_BYTES = 4 * WORD
"""Features are int16, written four at a time. A mask has a word to itself, for the same reason."""
MOST_IN_A_PLANE = 255
MOST_IN_A_FEATURE = 32_767
STOP_ALLOWED = 1 << 32
IN_SIGHT = (0xFFFF, 0xFFFF, 0xFFFF)
"""As int16, each is -1."""
ALL_IN_SIGHT = (IN_SIGHT, IN_SIGHT, IN_SIGHT)


def feature(features: memoryview, ant: int, item: int) -> int:
    """Read one of a team's features."""
    place = ant * FEATURE_BYTES + 2 * item
    return ((features[place] | features[place + 1] << 8) ^ 0x8000) - 0x8000


class PlaneWriter:
    """Each buffer holds Red's part and then Blue's. Call `draw_board` for a new match, and `update` for each tick."""

    def __init__(self, planes: memoryview, features: memoryview, masks: memoryview, width: int) -> None:
        self.planes = planes
        self.features = features
        self.masks = masks
        self.width = width
        self.area = len(planes) // (2 * PLANES)
        self.changes_seen = -1
        self.red_marks = self.blue_marks = self._no_marks()
        """Where each ant is drawn, for its own team and for the other. A list would be one more wait for memory."""
        self.has_passing_marks = False
        self.passing_marks: list[int] = []
        """Where loads and immunity are drawn."""
        self.seeds_drawn = bytearray()
        self.seed_marks: list[int] = []
        self.other_marks: list[int] = []
        """Where large seeds and jelly are drawn. They change far more often than the ordinary seeds do."""

    def planes_of(self, team: Team) -> memoryview:
        first = self._plane(team, Plane.WALLS)
        return self.planes[first : first + PLANES * self.area]

    def features_of(self, team: Team) -> memoryview:
        first = _first_ant(team) * FEATURE_BYTES
        return self.features[first : first + ANTS_PER_TEAM * FEATURE_BYTES]

    def copy_masks(self, team: Team, out: bytearray) -> None:
        """Write a team's three masks with no padding between them."""
        for ant in range(ANTS_PER_TEAM):
            for move in range(MOVE_COUNT):
                out[ant * MOVE_COUNT + move] = self.masks[(_first_ant(team) + ant) * WORD + move]

    @seldom_called
    def draw_board(self, state: State) -> None:
        grid, planes = state.grid, self.planes
        planes[:] = bytes(len(planes))
        for x in range(grid.width):
            half = Team.RED if x < grid.border_x else Team.BLUE
            top = grid.cell((x, 0))
            for y in range(grid.height):
                wall = 1 - grid.floor[top + y]
                planes[self._place(Team.RED, Plane.WALLS, x, y)] = wall
                planes[self._place(Team.BLUE, Plane.WALLS, x, y)] = wall
                planes[self._place(half, Plane.HOME, x, y)] = 1
        self.red_marks = self.blue_marks = self._no_marks()
        self.seeds_drawn.clear()
        self.forget_state()

    def forget_state(self) -> None:
        """Have the next update take nothing over from the last, since it is of another state on the same board."""
        self.changes_seen = -1
        self.write_readings(Team.RED, ALL_IN_SIGHT)
        self.write_readings(Team.BLUE, ALL_IN_SIGHT)

    def update(self, state: State, rng_seed: int) -> None:
        planes = self.planes
        if self.changes_seen != state.fixture_changes:
            self._draw_fixtures(state)
        for place in self.red_marks + self.blue_marks:
            planes[place] = 0
        if self.has_passing_marks:
            self.has_passing_marks = False
            self._rub_out(self.passing_marks)
        for team in (Team.RED, Team.BLUE):
            if state.rules.fog:
                first, second, third = state.colony(team).ants
                sensed = (
                    _sensed(state, first, rng_seed),
                    _sensed(state, second, rng_seed),
                    _sensed(state, third, rng_seed),
                )
                self.write_readings(team.other, sensed)
                self._draw_colony(state, team, (sensed[0] == IN_SIGHT, sensed[1] == IN_SIGHT, sensed[2] == IN_SIGHT))
            else:
                self._draw_colony(state, team, (True, True, True))

    def prefetch_ahead(self) -> None:
        """Fetch the tiles that the next update will redraw into the processor's cache."""
        planes = self.planes
        for place in self.red_marks + self.blue_marks:
            prefetch_items(planes, place)
        for ant in range(0, 2 * ANTS_PER_TEAM, 2):
            prefetch_items(self.features, ant * FEATURE_BYTES)
        prefetch_items(self.masks)

    def write_readings(self, team: Team, enemies: tuple[Readings, Readings, Readings]) -> None:
        """Give a team's ants their readings of each enemy."""
        first, second, third = enemies
        seen = (first == IN_SIGHT) + (second == IN_SIGHT) + (third == IN_SIGHT)
        for ant in range(ANTS_PER_TEAM):
            place = (_first_ant(team) + ant) * FEATURE_BYTES + 3 * WORD
            put_word(self.features, place, _four(first[ant], second[ant], third[ant], seen))

    @unchecked
    def _draw_colony(self, state: State, team: Team, are_seen: tuple[bool, bool, bool]) -> None:
        colony, other = state.colony(team), state.colony(team.other)
        planes, features, masks, width, area = self.planes, self.features, self.masks, self.width, self.area
        ticks_left = max(0, state.last_tick - state.tick)
        standing = _four(
            _capped(colony.score), _capped(other.score), _capped(other.worth - colony.score), _capped(ticks_left)
        )
        first, second, third = colony.ants[0].cell, colony.ants[1].cell, colony.ants[2].cell
        allies, enemies = self._plane(team, Plane.ALLIES), self._plane(team.other, Plane.ENEMIES)
        marks = self._no_marks()
        for ant, seen in zip(colony.ants, are_seen, strict=True):
            # All is read before anything is written, since the compiler takes any write to change any field.
            index, cell = _first_ant(team) + ant.id, ant.cell
            x, y = state.grid.tile(cell)
            own_x = x if team is Team.RED else width - 1 - x
            as_ally, as_enemy = allies + y * width + own_x, enemies + (y + 1) * width - 1 - own_x
            load, immune_ticks, can_move = state.load(ant), ant.immune_ticks, state.can_move(ant)
            place = _four(ant.id, own_x, y, int(state.is_raider(ant)))
            condition = _four(_capped(load), ant.carrying_large, _capped(immune_ticks), int(can_move))
            mask = _open_ways(state, ant, team) * can_move | STOP_ALLOWED
            # Counted here, because adding to the plane would wait for memory that is seldom in the cache.
            company = (cell == first) + (cell == second) + (cell == third)

            marks = (marks[2], marks[3], marks[4], marks[5], as_ally, as_enemy)
            planes[as_ally], planes[as_enemy] = company, company * seen
            put_word(features, index * FEATURE_BYTES, place)
            put_word(features, index * FEATURE_BYTES + WORD, condition)
            put_word(features, index * FEATURE_BYTES + 2 * WORD, standing)
            put_word(masks, index * WORD, mask)
            if (load or immune_ticks) and seen:
                self._draw_passing(as_enemy + (Plane.ENEMY_LOAD - Plane.ENEMIES) * area, load)
                self._draw_passing(as_enemy + (Plane.ENEMY_IMMUNITY - Plane.ENEMIES) * area, immune_ticks)
        if team is Team.RED:
            self.red_marks = marks
        else:
            self.blue_marks = marks

    def _no_marks(self) -> tuple[int, int, int, int, int, int]:
        place = Plane.ALLIES * self.area
        return place, place, place, place, place, place

    @seldom_called
    def _draw_passing(self, place: int, value: int) -> None:
        planes, self.has_passing_marks = self.planes, True
        planes[place] = max(planes[place], min(value, MOST_IN_A_PLANE))
        self.passing_marks.append(place)

    @seldom_called
    def _draw_fixtures(self, state: State) -> None:
        self.changes_seen = state.fixture_changes
        if self.seeds_drawn != state.seeds:
            self.seeds_drawn[:] = state.seeds
            self._rub_out(self.seed_marks)
            for cell in state.seed_cells():
                self._draw_fixture(state, Plane.SEEDS, cell)
        self._rub_out(self.other_marks)
        for large_seed in state.large_seeds:
            if large_seed.on_board:
                self._draw_fixture(state, Plane.LARGE_SEEDS, large_seed.cell)
        for node in state.jelly:
            if node.live:
                self._draw_fixture(state, Plane.JELLY, node.cell)

    def _rub_out(self, marks: list[int]) -> None:
        planes = self.planes
        while marks:
            planes[marks.pop()] = 0

    def _draw_fixture(self, state: State, plane: Plane, cell: int) -> None:
        x, y = state.grid.tile(cell)
        marks = self.seed_marks if plane is Plane.SEEDS else self.other_marks
        for team in (Team.RED, Team.BLUE):
            place = self._place(team, plane, x, y)
            self.planes[place] += 1
            marks.append(place)

    def _plane(self, team: Team, plane: Plane) -> int:
        return (plane + (0 if team is Team.RED else PLANES)) * self.area

    def _place(self, team: Team, plane: Plane, x: int, y: int) -> int:
        width = self.width
        return self._plane(team, plane) + y * width + (x if team is Team.RED else width - 1 - x)


class OwnPlanes:
    """A `writer` with buffers of its own, which last as long as this does."""

    def __init__(self, width: int, height: int) -> None:
        self._planes = bytearray(2 * PLANES * width * height)
        self._features = bytearray(2 * ANTS_PER_TEAM * FEATURE_BYTES)
        self._masks = bytearray(2 * ANTS_PER_TEAM * WORD)
        self.writer = PlaneWriter(memoryview(self._planes), memoryview(self._features), memoryview(self._masks), width)


def _capped(feature: int) -> int:
    return min(feature, MOST_IN_A_FEATURE)


def _first_ant(team: Team) -> int:
    return 0 if team is Team.RED else ANTS_PER_TEAM


def _sensed(state: State, enemy: AntState, rng_seed: int) -> Readings:
    distances = readings(state, enemy, rng_seed)
    return IN_SIGHT if distances is None else distances


@unchecked
def _open_ways(state: State, ant: AntState, team: Team) -> int:
    """A byte for each of the four steps, which is 1 if there is floor that way."""
    floor = state.grid.floor
    north, south, east, west = state.grid.neighbours(ant.cell)
    ahead, behind = (east, west) if team is Team.RED else (west, east)
    return floor[north] | floor[south] << 8 | floor[ahead] << 16 | floor[behind] << 24


def _four(first: int, second: int, third: int, fourth: int) -> int:
    """Four features in a word."""
    return first | wrapping_shift_left(second, 16) | wrapping_shift_left(third, 32) | wrapping_shift_left(fourth, 48)
