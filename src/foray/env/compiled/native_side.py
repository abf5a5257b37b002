"""Shipped bots as native code, outside the sandbox.

All their sides live in one program and so share its globals. Each therefore keeps what its bot remembers, and puts it
in place for its turn. empress is not among them, since its moves depend on the fuel that it has left.
"""

from foray.bots import border_soldier, fuel_probe, greedy_raider, queen, random
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.observer import Observer
from foray.game.state import State
from foray.game.world import World, world_of
from foray.sdk import Maze, Random, Routes
from foray.sdk.maze import MAX_REMEMBERED_CELLS, ROUTES_OVERHEAD_CELLS, _recent

NATIVE_BOTS = ("random", "greedy-raider", "border-soldier", "fuel-probe", "queen")
RANDOM, GREEDY_RAIDER, BORDER_SOLDIER, FUEL_PROBE = 0, 1, 2, 3
NOT_NATIVE = -1
MOST_SEARCHES = (0, 4, 4, 8, 16)
"""How many searches of its maze each bot's side remembers. Forgetting changes no move, and there are many sides."""

_QUEENS_DICE = queen.dice.state


class NativeSide:
    """`bot` is a place in NATIVE_BOTS."""

    def __init__(self, bot: int, team: Team, state: State, rng_seed: int) -> None:
        self.bot = bot
        self.team = team
        self.observer = Observer(state, rng_seed=rng_seed)
        self.maze = Maze(self.observer.board)
        self.most_cells = MOST_SEARCHES[bot] * (len(state.grid.floor) + ROUTES_OVERHEAD_CELLS)
        self.dice = Random(random.SEED if bot == RANDOM else _QUEENS_DICE)
        self.last_score = self.last_scored_at = 0
        self.long_walks: dict[int, Routes] = {}

    def turn(self) -> Action:
        world = world_of(self.observer, self.team)
        self._resume_maze()
        if self.bot == BORDER_SOLDIER:
            return border_soldier.tick(world)
        if self.bot == GREEDY_RAIDER:
            return greedy_raider.tick(world)
        if self.bot == FUEL_PROBE:
            return fuel_probe.tick(world)
        if self.bot == RANDOM:
            random.dice = self.dice
            return random.tick(world)
        return self._queens_turn(world)

    def _resume_maze(self) -> None:
        """Have `Maze.of` find this side's maze, and have that forget its searches in good time."""
        _recent.clear()
        _recent.append(self.maze)
        if self.maze._remembered_cells > self.most_cells:
            self.maze._remembered_cells = MAX_REMEMBERED_CELLS

    def _queens_turn(self, world: World) -> Action:
        queen.dice, queen.long_walks = self.dice, self.long_walks
        queen.last_score, queen.last_scored_at = self.last_score, self.last_scored_at
        action = queen.tick(world)
        self.last_score, self.last_scored_at = queen.last_score, queen.last_scored_at
        return action
