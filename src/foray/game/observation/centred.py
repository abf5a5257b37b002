"""The centred observation: what lies around each ant, and how far off things are through the maze.

It is worked out from a team's planes and features alone, so it is mirrored as they are and hides what fog hides.
Its size does not depend on the board's. docs/learning.md lists its numbers in order.
"""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.floats import ONE, level, write_floats
from foray.game.observation.planes import Feature, Plane, feature
from foray.game.observation.walks import FIRST_MOVES, NO_WALK, RIM, STEP, WALL, Floor, Walks
from foray.typed import by_value, in_range, seldom_called, unchecked

OWN_SIZE = 20
WALK_SIZE = 6
GOALS = 9
OTHER_ANT_SIZE = WALK_SIZE + 6
WINDOW_SIDE = 2 * RIM + 1
WINDOW_AREA = WINDOW_SIDE * WINDOW_SIDE
CENTRED_SIZE = OWN_SIZE + GOALS * WALK_SIZE + (2 * ANTS_PER_TEAM - 1) * OTHER_ANT_SIZE + 3 * WINDOW_AREA
"""How many numbers each ant has."""

HORIZON = 20
"""How many steps a safe walk may have."""
ANY_STEPS = 1 << 20
HALF_NEAR_STEPS = 3
# The values that become 1.0.
FULL_LOAD = 8
FULL_IMMUNITY = 64
FULL_STEPS = 64
FULL_OFFSET = 16
FULL_LEAD = 32
FULL_ROOM = 32

COUNT_BITS = 12
"""Enough to count every tile within HORIZON steps."""
_COUNTS_OF_MOVES = [sum((moves >> move & 1) << COUNT_BITS * move for move in range(4)) for moves in range(STEP)]
"""For each set of first moves, a 1 in the count of each, so that one addition does for all four."""


@by_value
@dataclass(frozen=True, slots=True)
class _Ant:
    x: int
    y: int
    spot: int
    is_raider: bool
    load: int
    immune_ticks: int


class CentredWriter:
    """Works out the centred observation of a team's three ants. It takes any match on a board of its size."""

    def __init__(self, width: int, height: int) -> None:
        self._floor = floor = Floor(width, height)
        self._from_allies = [Walks(floor) for _ in range(ANTS_PER_TEAM)]
        self._from_enemies, self._safe = Walks(floor), Walks(floor)
        self._border_x = 0
        self._allies: list[_Ant] = []
        self._enemies: list[_Ant] = []
        self._loot: list[int] = []
        self._large_loot: list[int] = []
        self._jelly: list[int] = []
        self._own_seeds: list[int] = []
        self._own_edge: list[int] = []
        self._far_edge: list[int] = []
        self._levels = bytearray(ANTS_PER_TEAM * CENTRED_SIZE)
        self._written = 0

    def write(self, planes: memoryview, features: memoryview, out: memoryview) -> None:
        if self._floor.follow(planes):
            self._find_border()
        self._find_things(planes)
        self._allies = [self._ally(features, index) for index in range(ANTS_PER_TEAM)]
        for ally, walks in zip(self._allies, self._from_allies, strict=True):
            walks.search([ally.spot], ANY_STEPS)
        self._from_enemies.search([enemy.spot for enemy in self._enemies], HORIZON)
        self._written = 0
        for index, ally in enumerate(self._allies):
            self._safe.search([ally.spot], HORIZON, self._from_enemies, ally.immune_ticks - 1)
            self._put_own(features, index)
            self._put_goals(ally, self._from_allies[index])
            self._put_enemies(index)
            self._put_allies(index)
            self._put_window(planes, ally)
        write_floats(self._levels, out)

    @seldom_called
    def _find_border(self) -> None:
        floor = self._floor
        self._border_x = border_x = sum(floor.is_home[floor.spot(x, 0)] for x in range(floor.width))
        self._own_edge = [floor.spot(border_x - 1, y) for y in range(floor.height)]
        self._far_edge = [floor.spot(border_x, y) for y in range(floor.height)]

    @unchecked
    def _find_things(self, planes: memoryview) -> None:
        floor, area = self._floor, self._floor.width * self._floor.height
        for spots in (self._loot, self._large_loot, self._jelly, self._own_seeds):
            spots.clear()
        self._enemies.clear()
        for place in floor.open_places:
            seeds, large = planes[Plane.SEEDS * area + place], planes[Plane.LARGE_SEEDS * area + place]
            jelly, enemies = planes[Plane.JELLY * area + place], planes[Plane.ENEMIES * area + place]
            if not seeds | large | jelly | enemies:
                continue
            y, x = divmod(place, floor.width)
            spot, is_home = floor.spot(x, y), x < self._border_x
            if seeds or large:
                (self._own_seeds if is_home else self._loot).append(spot)
            if large and not is_home:
                self._large_loot.append(spot)
            if jelly and not is_home:
                self._jelly.append(spot)
            for _ in range(enemies):
                load, immunity = planes[Plane.ENEMY_LOAD * area + place], planes[Plane.ENEMY_IMMUNITY * area + place]
                self._enemies.append(_Ant(x, y, spot, is_home, load, immunity))

    def _ally(self, features: memoryview, index: int) -> _Ant:
        x, y = feature(features, index, Feature.X), feature(features, index, Feature.Y)
        load, immune_ticks = feature(features, index, Feature.LOAD), feature(features, index, Feature.IMMUNE_TICKS)
        return _Ant(x, y, self._floor.spot(x, y), x >= self._border_x, load, immune_ticks)

    @unchecked
    def _put_own(self, features: memoryview, index: int) -> None:
        ant, safe = self._allies[index], self._safe
        for other in range(ANTS_PER_TEAM):
            self._put_flag(other == index)
        self._put_condition(ant)
        self._put_flag(feature(features, index, Feature.CAN_MOVE) == 1)
        lead = feature(features, index, Feature.SCORE) - feature(features, index, Feature.ENEMY_SCORE)
        self._put(level(lead, FULL_LEAD))
        self._put(level(ant.x - self._border_x, FULL_OFFSET))
        for spot in self._floor.beside(ant.spot):
            self._put_flag(self._floor.unsearched[spot] != WALL)
        rooms = _rooms(safe)
        for move in range(4):
            self._put(level(rooms >> COUNT_BITS * move & (1 << COUNT_BITS) - 1, FULL_ROOM))
        for enemy in range(ANTS_PER_TEAM):
            self._put(level(max(0, feature(features, index, Feature.READING_0 + enemy)), FULL_STEPS))

    def _put_goals(self, ant: _Ant, walks: Walks) -> None:
        for each in (walks, self._safe):
            self._put_walk(each.nearest(self._loot))
            self._put_walk(each.nearest(self._jelly))
            self._put_walk(each.nearest(self._own_edge) if ant.is_raider else 0)
        self._put_walk(walks.nearest(self._large_loot))
        self._put_walk(walks.nearest(self._own_seeds))
        self._put_walk(0 if ant.is_raider else walks.nearest(self._far_edge))

    def _put_enemies(self, index: int) -> None:
        to = self._from_allies[index].to
        for enemy in sorted(self._enemies, key=lambda enemy: to[enemy.spot] // STEP):
            self._put_other(index, enemy)
            own = (to[enemy.spot] // STEP, index)
            nearer = sum((walks.to[enemy.spot] // STEP, ally) < own for ally, walks in enumerate(self._from_allies))
            self._put(level(nearer, ANTS_PER_TEAM - 1))
        for _ in range(ANTS_PER_TEAM - len(self._enemies)):
            self._put_walk(NO_WALK)
            for _ in range(OTHER_ANT_SIZE - WALK_SIZE):
                self._put(0)

    def _put_allies(self, index: int) -> None:
        to, allies = self._from_allies[index].to, self._allies
        first, second = int(index == 0), 2 - int(index == 2)
        if to[allies[second].spot] // STEP < to[allies[first].spot] // STEP:
            first, second = second, first
        for other in (first, second):
            self._put_other(index, allies[other])
            self._put_flag(other < index)

    def _put_other(self, index: int, other: _Ant) -> None:
        self._put_walk(self._from_allies[index].to[other.spot])
        self._put_condition(other)
        self._put(level(other.x - self._allies[index].x, FULL_OFFSET))
        self._put(level(other.y - self._allies[index].y, FULL_OFFSET))

    @unchecked
    def _put_window(self, planes: memoryview, ant: _Ant) -> None:
        floor, levels, at = self._floor, self._levels, self._written
        area = floor.width * floor.height
        for y in range(ant.y - RIM, ant.y + RIM + 1):
            for x in range(ant.x - RIM, ant.x + RIM + 1):
                if floor.unsearched[floor.spot(x, y)] == WALL:
                    levels[at], levels[at + WINDOW_AREA], levels[at + 2 * WINDOW_AREA] = ONE, 0, 0
                else:
                    place = y * floor.width + x
                    seeds = planes[Plane.SEEDS * area + place] | planes[Plane.LARGE_SEEDS * area + place]
                    levels[at] = 0
                    levels[at + WINDOW_AREA] = ONE if seeds and x >= self._border_x else 0
                    levels[at + 2 * WINDOW_AREA] = ONE if planes[Plane.ENEMIES * area + place] else 0
                at += 1
        self._written += 3 * WINDOW_AREA

    def _put_condition(self, ant: _Ant) -> None:
        self._put_flag(ant.is_raider)
        self._put(level(ant.load, FULL_LOAD))
        self._put(level(ant.immune_ticks, FULL_IMMUNITY))

    def _put_walk(self, walk: int) -> None:
        steps, moves = walk // STEP, walk & FIRST_MOVES
        self._put(level(HALF_NEAR_STEPS, HALF_NEAR_STEPS + steps))
        self._put(level(steps, FULL_STEPS))
        for move in range(4):
            self._put_flag(moves >> move & 1 == 1)

    def _put_flag(self, is_true: bool) -> None:
        self._put(ONE if is_true else 0)

    @unchecked
    def _put(self, byte: int) -> None:
        self._levels[self._written] = byte
        self._written += 1


@in_range
@unchecked
def _rooms(safe: Walks) -> int:
    """How many spots each first move leads to, as four counts of COUNT_BITS each."""
    rooms, to, reached, counts = 0, safe.to, safe.reached, _COUNTS_OF_MOVES
    for found in range(safe.count):
        rooms += counts[to[reached[found]] & FIRST_MOVES]
    return rooms
