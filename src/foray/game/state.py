"""Everything that a match in progress consists of."""

from dataclasses import dataclass, replace

from foray.game import classic
from foray.game.basics import Role, Tally, Team
from foray.game.grid import UNREACHABLE, Grid
from foray.game.layout import Layout
from foray.game.outcome import Ending, Event, EventKind, Result
from foray.game.rules import Rules, Simulation
from foray.typed import by_value, seldom_called

NO_LANE = -1
NO_CARRIER = -1
NEVER = 2**62


@dataclass(slots=True, eq=False)
class AntState:
    team: Team
    id: int
    cell: int
    charge: int = 0
    carrying: int = 0
    carrying_large: int = 0
    immune_ticks: int = 0


@dataclass(slots=True, eq=False)
class Colony:
    team: Team
    nest: int
    worth: int
    """The value of the seeds that its half started with."""
    ants: tuple[AntState, AntState, AntState]
    score: int = 0
    kills: int = 0

    @property
    def cells(self) -> tuple[int, int, int]:
        first, second, third = self.ants
        return first.cell, second.cell, third.cell

    def stands_on(self, cell: int) -> bool:
        first, second, third = self.ants
        return first.cell == cell or second.cell == cell or third.cell == cell

    def first_on(self, cell: int) -> AntState:
        """Of the ants on a cell, of which there must be one, the one with the lowest id."""
        first, second, third = self.ants
        return first if first.cell == cell else second if second.cell == cell else third

    def stands_on_any(self, cells: tuple[int, int, int]) -> bool:
        return self.stands_on(cells[0]) or self.stands_on(cells[1]) or self.stands_on(cells[2])


@by_value
@dataclass(frozen=True, slots=True)
class LargeSeedState:
    """A large seed. It is off the board while it has a carrier, and once it is banked."""

    half: Team
    home: int
    lane: int
    cell: int
    on_board: bool = True
    carrier: int = NO_CARRIER
    """The id of the other team's ant that holds it."""
    drifts_at: int = NEVER
    """The tick of its next step toward its lane."""
    recall_clock: int = 0

    @property
    def is_astray(self) -> bool:
        """Whether it has a lane, and is not on it."""
        return not self._rests_on(self.cell)

    def is_held_by(self, ant: AntState) -> bool:
        return self.carrier == ant.id and self.half is not ant.team

    def laid_on(self, cell: int, drifts_at: int) -> "LargeSeedState":
        rests = self._rests_on(cell)
        return replace(self, cell=cell, on_board=True, carrier=NO_CARRIER, drifts_at=NEVER if rests else drifts_at)

    def _rests_on(self, cell: int) -> bool:
        return self.lane == NO_LANE or self.lane == cell


@by_value
@dataclass(frozen=True, slots=True)
class JellyState:
    cell: int
    regrows_at: int = 0
    """The tick in which it grows back, or 0 if it is there."""

    @property
    def live(self) -> bool:
        return self.regrows_at == 0


@dataclass(slots=True, eq=False)
class State:
    """A position. `start` makes the first, and `foray.game.tick.play_tick` moves it on.

    Seeds, large seeds and jelly are the *fixtures*. Most ticks leave them as they are, because their clocks are kept as
    the tick on which something is due. They change only through the methods here. Those count the changes, so that
    whoever draws the fixtures can tell when there is nothing new, and they let copies of a state share the fixtures.
    """

    rules: Rules
    simulation: Simulation
    grid: Grid
    red: Colony
    blue: Colony
    seeds: bytearray
    """1 for each cell that holds an ordinary seed."""
    large_seeds: list[LargeSeedState]
    """They are in the order in which they claim lanes and drift."""
    jelly: list[JellyState]
    """The nodes are sorted by cell."""
    tick: int = 0
    last_bank_tick: int = 0
    result: Result | None = None
    fixture_changes: int = 0
    shares_fixtures: bool = False
    """Whether another state may hold the same three collections."""
    events: list[Event] | None = None
    """Set it to a list to have events recorded."""

    @property
    def ants(self) -> tuple[AntState, AntState, AntState, AntState, AntState, AntState]:
        """Red's ants 0, 1 and 2, and then Blue's."""
        return self.red.ants + self.blue.ants

    @property
    def score(self) -> Tally:
        return Tally(self.red.score, self.blue.score)

    @property
    def kills(self) -> Tally:
        return Tally(self.red.kills, self.blue.kills)

    @property
    def last_tick(self) -> int:
        """The tick on which the time is up, unless a bank puts off a stalemate."""
        if self.rules.stalemate_ticks == 0:
            return self.simulation.max_ticks
        return min(self.simulation.max_ticks, self.last_bank_tick + self.rules.stalemate_ticks)

    def colony(self, team: Team) -> Colony:
        return self.red if team is Team.RED else self.blue

    def is_raider(self, ant: AntState) -> bool:
        return self.grid.half(ant.cell) is not ant.team

    def role(self, ant: AntState) -> Role:
        return Role.RAIDER if self.is_raider(ant) else Role.SOLDIER

    def load(self, ant: AntState) -> int:
        return self.rules.load(ant.carrying, ant.carrying_large)

    def speed(self, ant: AntState) -> int:
        return self.rules.raider_speed(self.load(ant)) if self.is_raider(ant) else self.rules.soldier_speed

    def can_move(self, ant: AntState) -> bool:
        """Whether the ant will have the charge for a step in the coming tick."""
        return ant.charge + self.speed(ant) >= self.rules.move_resolution

    def seed_cells(self) -> list[int]:
        """The cells that hold an ordinary seed, sorted."""
        return [cell for cell, has_seed in enumerate(self.seeds) if has_seed]

    def large_seeds_on_board(self) -> list[LargeSeedState]:
        """The large seeds that are neither carried nor banked, sorted by cell."""
        return sorted((large for large in self.large_seeds if large.on_board), key=lambda large: large.cell)

    def ticks_to_drift(self, large: LargeSeedState) -> int:
        """The clock of a large seed that is at rest stays fully wound."""
        return self.rules.large_seed_drift_ticks if large.drifts_at == NEVER else large.drifts_at - self.tick

    def ticks_to_regrow(self, node: JellyState) -> int:
        return 0 if node.live else node.regrows_at - self.tick

    @seldom_called
    def pick_up_seed(self, ant: AntState) -> None:
        self._change_fixtures()
        self.seeds[ant.cell] = 0
        ant.carrying += 1

    def put_seed(self, cell: int) -> None:
        self._change_fixtures()
        self.seeds[cell] = 1

    @seldom_called
    def pick_up_large_seed(self, index: int, ant: AntState) -> None:
        self.set_large_seed(index, replace(self.large_seeds[index], on_board=False, carrier=ant.id, recall_clock=0))
        ant.carrying_large += 1

    @seldom_called
    def put_large_seed(self, index: int, cell: int, ticks_to_drift: int) -> None:
        self.set_large_seed(index, self.large_seeds[index].laid_on(cell, self.tick + ticks_to_drift))

    def set_large_seed(self, index: int, large: LargeSeedState) -> None:
        self._change_fixtures()
        self.large_seeds[index] = large

    @seldom_called
    def set_recall_clock(self, index: int, ticks: int) -> None:
        """Nothing draws this clock, so it does not count as a change."""
        self._own_fixtures()
        self.large_seeds[index] = replace(self.large_seeds[index], recall_clock=ticks)

    @seldom_called
    def set_ticks_to_regrow(self, index: int, ticks: int) -> None:
        self._change_fixtures()
        self.jelly[index] = JellyState(self.jelly[index].cell, self.tick + ticks if ticks else 0)

    def _change_fixtures(self) -> None:
        self._own_fixtures()
        self.fixture_changes += 1

    def _own_fixtures(self) -> None:
        if self.shares_fixtures:
            self.seeds, self.large_seeds, self.jelly = bytearray(self.seeds), self.large_seeds.copy(), self.jelly.copy()
            self.shares_fixtures = False

    def note(self, kind: EventKind, ant: AntState, amount: int = 0) -> None:
        if self.events is not None:
            self.events.append(Event(self.tick, kind, ant.team, ant.id, self.grid.tile(ant.cell), amount))

    @seldom_called
    def end(self, ending: Ending, winner: Team | None) -> None:
        self.result = Result(winner, self.score, self.kills, ending, self.tick)


def start(layout: Layout, rules: Rules, simulation: Simulation) -> State:
    """The position before the first tick. None of the arguments may have a `problem()`."""
    grid = Grid(layout.width, layout.height, layout.border_x, layout.walls)
    seed_cells = sorted({grid.cell(tile) for tile in layout.red_seeds + layout.blue_seeds})
    seeds = bytearray(len(grid.floor))
    for cell in seed_cells:
        seeds[cell] = 1
    homes = [grid.cell(tile) for tile in layout.red_large_seeds + layout.blue_large_seeds]
    large_seeds = place_large_seeds(grid, homes, rules)
    jelly = [JellyState(cell) for cell in sorted({grid.cell(tile) for tile in layout.red_jelly + layout.blue_jelly})]

    def found(team: Team, nest: int) -> Colony:
        ordinary = sum(grid.half(cell) is team for cell in seed_cells)
        large = sum(large_seed.half is team for large_seed in large_seeds)
        ants = (AntState(team, 0, nest), AntState(team, 1, nest), AntState(team, 2, nest))
        return Colony(team, nest, rules.load(ordinary, large), ants)

    red, blue = found(Team.RED, grid.cell(layout.red_nest)), found(Team.BLUE, grid.cell(layout.blue_nest))
    return State(rules, simulation, grid, red, blue, seeds, large_seeds, jelly)


def place_large_seeds(grid: Grid, homes: list[int], rules: Rules) -> list[LargeSeedState]:
    """Put a large seed on each home, and give each a lane. Red's choose first, and then Blue's."""

    def choosing_order(home: int) -> tuple[bool, int, int]:
        x, y = grid.tile(home)
        half = grid.half(home)
        return half is Team.BLUE, -x if classic.breaks_ties_mirrored(rules, half) else x, y

    large_seeds: list[LargeSeedState] = []
    searches: list[list[int]] = []
    for home in sorted(homes, key=choosing_order):
        # Homes that can reach each other can reach the same lanes, so one search serves them all.
        if all(steps[home] == UNREACHABLE for steps in searches):
            searches.append(grid.steps_within_half(home))
        steps = next(steps for steps in searches if steps[home] != UNREACHABLE)
        large = LargeSeedState(grid.half(home), home, _free_lane(grid, home, steps, large_seeds), home)
        large_seeds.append(large.laid_on(home, rules.large_seed_drift_ticks))
    return large_seeds


def _free_lane(grid: Grid, home: int, steps: list[int], earlier: list[LargeSeedState]) -> int:
    """The nearest row of the half's last column that the home can reach and no earlier seed has claimed."""
    column, home_y = grid.last_column(grid.half(home)), grid.tile(home)[1]
    lane, nearest = NO_LANE, grid.height
    for y in range(grid.height):
        cell = grid.cell((column, y))
        if abs(y - home_y) < nearest and steps[cell] != UNREACHABLE and all(other.lane != cell for other in earlier):
            lane, nearest = cell, abs(y - home_y)
    return lane
