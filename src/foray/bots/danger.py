"""Queen's sense of danger: which tiles a raider can get to before any enemy that could tag it there."""

from dataclasses import dataclass

from foray.sdk import Ant, Maze, Rules, Team, Tile, Walk, World
from foray.sdk import steps_apart as steps_apart  # Authors' copies of queen.py import it from here.

RULES = Rules()
"""A world does not show the rules. Under others, queen's timing is off but it plays on."""
HORIZON = 20
"""How many steps a search looks ahead, which bounds its fuel on a large board."""
PORCH = 3
"""How many columns of its own half a raider uses, to get from one gap in the border to another."""
MOST_CASES = 200

_ranges: dict[tuple[int, int, int, int], list[int]] = {}


@dataclass(frozen=True)
class Runner:
    """A raider, now or later in a plan. Times count ticks from now."""

    tile: Tile
    load: int
    starts_at: int
    immune_until: int

    @staticmethod
    def of(ant: Ant) -> "Runner":
        return Runner(ant.tile, ant.load, 0, ant.immune_ticks)

    def leaves_at(self, steps: int) -> int:
        """The last tick that it spends that many steps from here, if it runs straight on."""
        return self.starts_at + (steps + 1) * RULES.move_resolution // RULES.raider_speed(self.load) - 1

    def timetable(self) -> list[int]:
        """`leaves_at` for each number of steps up to the horizon."""
        return [self.leaves_at(steps) for steps in range(HORIZON + 1)]

    def after(self, walk: Walk, weight: int) -> "Runner":
        """The same ant once it has made the walk and picked something up."""
        return Runner(walk.tile, self.load + weight, self.leaves_at(walk.steps), self.immune_until)


class Enemies:
    """The walks to each enemy. Enemies come back to the same tiles, so the maze seldom has to search for these."""

    def __init__(self, world: World, maze: Maze) -> None:
        self.routes = [maze.to_tile(enemy.tile) for enemy in world.enemies]

    def within(self, tile: Tile, steps: int) -> bool:
        """Whether any enemy is at most that many steps from a tile."""
        return any(routes.within(tile, steps) for routes in self.routes)


class Danger:
    """Where the enemies in sight can be, and how soon."""

    def __init__(self, world: World, maze: Maze) -> None:
        self.maze = maze
        self.enemies = Enemies(world, maze)
        self._last_column = maze.last_column(world.team)
        self._is_red = world.team is Team.RED

    def depth(self, tile: Tile) -> int:
        """How many columns a tile lies inside the other half. At home it is 0 or less."""
        return tile[0] - self._last_column if self._is_red else self._last_column - tile[0]

    def safe_walks(self, runner: Runner, foresight: int = HORIZON, to_first_exit: bool = False) -> list[Walk]:
        """The walks on which no enemy can meet the runner, shortest first.

        Enemies are feared for only `foresight` steps around them, so a small one gives walks that are a gamble.
        """
        ranges = enemy_ranges(runner, foresight)

        def is_safe(tile: Tile, steps: int) -> bool:
            depth = self.depth(tile)
            if steps > HORIZON or depth <= -PORCH:
                return False
            return depth <= 0 or not self.enemies.within(tile, ranges[steps])

        return self.maze.explore(runner.tile, is_safe, lambda walk: to_first_exit and self.is_exit(walk))

    def can_escape(self, runner: Runner) -> bool:
        """Whether the runner gets away whatever the enemies do."""
        return self.is_exit(self.safe_walks(runner, to_first_exit=True)[-1])

    def is_exit(self, walk: Walk) -> bool:
        """Whether a walk ends at home, or is still safe at the horizon."""
        return walk.steps == HORIZON or self.depth(walk.tile) <= 0


def enemy_ranges(runner: Runner, foresight: int) -> list[int]:
    """For each number of steps, how near an enemy must be now to tag the runner there. The same few cases recur."""
    case = runner.load, runner.starts_at, runner.immune_until, foresight
    ranges = _ranges.get(case)
    if ranges is None:
        if len(_ranges) == MOST_CASES:
            _ranges.clear()
        ranges = _ranges[case] = [
            -1 if tick <= runner.immune_until else min(soldier_steps(tick), foresight) for tick in runner.timetable()
        ]
    return ranges


def soldier_steps(ticks: int) -> int:
    """How far a soldier gets. It is slower than a light raider, but a rested one has a step in hand."""
    return min(ticks, 1 + ticks * RULES.soldier_speed // RULES.move_resolution)
