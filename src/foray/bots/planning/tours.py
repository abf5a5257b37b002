"""Planning a raid: which seeds and jelly to fetch, in what order, and which way to come home.

It rests on one fact. No soldier is faster than a step a tick, so one that could cut in anywhere on a raider's walk
could also be first at the end of it. A whole tour is therefore *sure* if the raider is first at its last gate, or is
still immune there.
"""

from dataclasses import dataclass

from foray.bots.planning.atlas import BEYOND, Steps
from foray.bots.planning.position import RULES, Piece, Position

OVERHEAD_TICKS = 15.0  # What a raid costs beyond its own walk. The more, the fuller the loads.
DEPTH_BONUS = 0.04  # What a seed gains in worth for each step from the border, since the deep ones are left till last.
DEAD_END_STEPS = 3  # A step down a dead end counts as this many more.
BEST_ODDS = 0.55  # The chance of getting out when a soldier can only just shut the way,
ODDS_TICKS = 12.0  # and how many more ticks in hand for the soldier halve it.
HEAVY_ODDS = 0.6  # Each unit of load that slows the raider multiplies it by this.
JELLY_PROMISE = 4.0  # The points that fresh immunity is expected to bring.
MOST_SEEDS = 20  # Only this many of the nearest seeds are looked at,
MOST_JELLY = 3  # this much of the jelly,
MOST_DOORS = 16  # and this many doors.
NEXT_STOPS = 4  # From a stop, a tour goes on to one of this many nearest seeds, or to jelly.
MOST_STOPS = 9
WIDEST_BEAM = 16
LONG_WALK = 20  # Before it follows a longer walk than this, it looks at the fuel.


@dataclass(frozen=True, slots=True, eq=False)
class Stop:
    """A place to visit: seeds of some weight, or else jelly."""

    cell: int
    steps: Steps
    weight: int
    latest: int
    """The last tick at which a raider can arrive, and not be met there or shut into the dead end."""


@dataclass(slots=True, eq=False)
class Tour:
    """Some stops, and the way home from the last. Times count ticks from now."""

    stops: list[Stop]
    time: float
    load: int
    points: float
    immune_until: float
    door: int = 0
    home_at: float = 0.0
    is_sure: bool = False
    worth: float = 0.0
    """The points that it is expected to bank, for each tick that it takes."""

    @property
    def goal(self) -> int:
        return self.stops[0].cell if self.stops else self.door

    def promise(self) -> float:
        """What it may be worth once it is extended."""
        has_time = self.immune_until > self.home_at and self.load < JELLY_PROMISE
        return max(self.worth, JELLY_PROMISE / (self.home_at + OVERHEAD_TICKS) if has_time else 0.0)


def pace(load: int) -> float:
    """The ticks that a raider takes for a step."""
    return RULES.move_resolution / RULES.raider_speed(load)


class TourSearch:
    """A beam search for one ant. `straight_home` is its tour with no stops."""

    def __init__(self, position: Position, ant: Piece, claimed: list[int], is_desperate: bool) -> None:
        """An ant that `is_desperate` takes a seed even if it will be shut into a dead end with it."""
        self._is_desperate = is_desperate
        self._position, self._atlas, self._ant = position, position.atlas, ant
        atlas = position.atlas
        position.budget.need(200 + 8 * (len(position.loot) + len(position.jelly) + len(atlas.their_doors)))
        doors = atlas.their_doors
        if ant.is_abroad and atlas.to_their_gates[ant.cell] == 0:
            doors = [ant.cell, *doors]
        self._doors = [(door, position.deadline(door)) for door in self._nearest(doors, MOST_DOORS)]
        self._claimed = claimed
        self._stop_work = 20 + atlas.grid.width + atlas.grid.height
        self.straight_home = Tour([], self._start_time(), ant.load, float(ant.load), float(ant.immune_ticks))
        self._find_way_home(self.straight_home, ant.cell, ant.steps)

    def best(self) -> Tour:
        """Search with a wider and wider beam, until the answer is settled or the fuel is spent."""
        position, atlas, start = self._position, self._atlas, self.straight_home
        seeds = self._nearest([cell for cell in position.loot if cell not in self._claimed], MOST_SEEDS)
        jelly = [cell for cell in position.jelly if not atlas.is_home(cell) and cell not in self._claimed]
        cells = [*dict.fromkeys(seeds + self._nearest(jelly, MOST_JELLY), 0)]
        # Without jelly, only what it can get to first is of any use.
        if self._ant.immune_ticks == 0 and all(self._ant.steps[cell] >= position.deadline(cell) for cell in cells):
            return start
        stops = [self._stop(cell) for cell in cells]
        best, width = self._search(stops, 2), 4
        while self._ant.is_abroad and width <= WIDEST_BEAM and position.budget.can_spare(width * 500):
            wider = self._search(stops, width)
            if wider.worth <= best.worth:
                break
            best, width = wider, 2 * width
        return best

    def _search(self, stops: list[Stop], width: int) -> Tour:
        best, beam = self.straight_home, [self.straight_home]
        for _ in range(MOST_STOPS):
            longer: list[Tour] = []
            for tour in beam:
                if not self._position.budget.can_spare(self._stop_work * len(stops)):
                    return best
                longer += [self._extended(tour, stop) for stop in self._next_stops(tour, stops)]
            for tour in longer:
                if tour.worth > best.worth:
                    best = tour
            beam = sorted(longer, key=lambda tour: -tour.promise())[:width]
            if not beam or (beam[0].promise() < best.worth / 2 and len(best.stops) + 1 < len(beam[0].stops)):
                break
        return best

    def _next_stops(self, tour: Tour, stops: list[Stop]) -> list[Stop]:
        steps, slowness = tour.stops[-1].steps if tour.stops else self._ant.steps, pace(tour.load)
        cell = tour.stops[-1].cell if tour.stops else self._ant.cell
        in_time = [
            stop
            for stop in stops
            if tour.time + steps[stop.cell] * slowness <= max(stop.latest, tour.immune_until) and stop not in tour.stops
        ]
        if tour.stops and len(in_time) > NEXT_STOPS:
            in_time.sort(key=lambda stop: steps[stop.cell] // stop.weight if stop.weight else 0)
            del in_time[NEXT_STOPS + sum(stop.weight == 0 for stop in in_time) :]
        # A stop that lies behind a seed is reached by the tour that stops at that seed first.
        return [
            stop for stop in in_time if all(seed == stop.cell for seed in self._seeds_on_way(tour, cell, stop.steps))
        ]

    def _extended(self, tour: Tour, stop: Stop) -> Tour:
        time = tour.time + stop.steps[tour.stops[-1].cell if tour.stops else self._ant.cell] * pace(tour.load)
        depth = self._atlas.to_their_gates[stop.cell] + DEAD_END_STEPS * self._atlas.dead_end_depth[stop.cell]
        points = tour.points + stop.weight * (1 + DEPTH_BONUS * depth)
        immune_until = tour.immune_until if stop.weight else time + RULES.jelly_immunity_ticks - 1
        longer = Tour([*tour.stops, stop], time, tour.load + stop.weight, points, immune_until)
        self._find_way_home(longer, stop.cell, stop.steps)
        return longer

    def _find_way_home(self, tour: Tour, cell: int, steps: Steps) -> None:
        """Choose the nearest door that is sure, or else the one that it misses by least, and rate the tour."""
        slowness, best, tour.door = pace(tour.load), -1e9, cell
        for door, deadline in self._doors:
            home_at = tour.time + (steps[door] + 1) * slowness
            in_hand = max(deadline, tour.immune_until + 1) - home_at
            merit = 1e6 - home_at if in_hand >= 0 else in_hand - home_at / 8
            if merit > best:
                best, tour.door, tour.home_at = merit, door, home_at
        to_door, load = self._atlas.steps_from(tour.door), tour.load
        for seed in self._seeds_on_way(tour, cell, to_door):
            weight = self._position.weights[seed]
            tour.home_at += (to_door[seed] + 1) * (pace(load + weight) - pace(load))
            load += weight
        in_hand = max(self._position.deadline(tour.door), tour.immune_until + 1) - tour.home_at
        tour.is_sure, odds = in_hand >= 0, 1.0
        if not tour.is_sure:
            odds = BEST_ODDS * ODDS_TICKS / (ODDS_TICKS - in_hand)
            for _ in range(min(MOST_STOPS, load - RULES.light_load)):
                odds *= HEAVY_ODDS
        tour.worth = odds * tour.points / (tour.home_at + OVERHEAD_TICKS)

    def _seeds_on_way(self, tour: Tour, cell: int, steps: Steps) -> list[int]:
        """A raider picks up every seed that it steps on. These are the ones that it meets on its way down a table."""
        atlas, weights = self._atlas, self._position.weights
        if steps[cell] > LONG_WALK:
            self._position.budget.need(4 * steps[cell])
        seeds: list[int] = []
        while 0 < steps[cell] < BEYOND:
            onward = cell
            for beside in atlas.grid.neighbours(cell):
                if steps[beside] < steps[cell] and (onward == cell or weights[onward]):
                    onward = beside
            cell = onward
            if weights[cell] and not atlas.is_home(cell) and all(stop.cell != cell for stop in tour.stops):
                seeds.append(cell)
        return seeds

    def _start_time(self) -> float:
        """A heavy raider has paid for a part of its next step already, and a soldier is slower than a raider."""
        ant = self._ant
        if not ant.is_abroad:
            return (not ant.can_move) + self._atlas.to_my_gates[ant.cell] / RULES.soldier_speed
        speed = RULES.raider_speed(ant.load)
        return -min(ant.charge, RULES.move_resolution - 1) / speed if ant.load > RULES.light_load else 0.0

    def _stop(self, cell: int) -> Stop:
        position, atlas = self._position, self._atlas
        weight, mouth = position.weights[cell], cell
        while (
            weight
            and not self._is_desperate
            and atlas.dead_end_depth[mouth]
            and atlas.nearer(mouth, atlas.to_my_gates) != mouth
        ):
            mouth = atlas.nearer(mouth, atlas.to_my_gates)
        steps = atlas.steps_from(cell)
        return Stop(cell, steps, weight, min(position.deadline(cell), position.deadline(mouth) - steps[mouth]) - 1)

    def _nearest(self, cells: list[int], count: int) -> list[int]:
        steps = self._ant.steps
        cells = [cell for cell in cells if steps[cell] < BEYOND]
        return cells if len(cells) <= count else sorted(cells, key=lambda cell: steps[cell])[:count]
