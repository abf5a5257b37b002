"""Turns a state into the worlds that bots see."""

from foray.game.basics import Role, Team, Tile
from foray.game.fog import readings
from foray.game.grid import Grid
from foray.game.state import Ant, LargeSeedState, State
from foray.game.world import Agent, Board, Enemy, Jelly, LargeSeed, SeedsRemaining, Unseen, World


class Observer:
    """Watches one game. Its worlds share their lists, so encode them; do not hand them to a bot.

    `seed` is the match's, as a signed int. Only the noise of fog depends on it.
    """

    def __init__(self, state: State, board: Board | None = None, rng_seed: int = 0) -> None:
        self.state = state
        self.rng_seed = rng_seed
        self.board = _board(state.grid) if board is None else board
        self.changes_seen = -1
        self.seeds: list[Tile] = []
        self.large_seeds: list[LargeSeedState] = []
        self.jelly: list[Jelly] = []

    def world(self, team: Team) -> World:
        state = self.state
        if self.changes_seen != state.fixture_changes:
            self._list_fixtures()
        world = World(
            tick=state.tick,
            timestep_ms=state.simulation.timestep_ms,
            team=team,
            board=self.board,
            score=state.score,
            seeds_remaining=SeedsRemaining(state.red.worth - state.blue.score, state.blue.worth - state.red.score),
            my_agents=[self.agent(ant) for ant in state.colony(team).ants],
            enemies=[Enemy(*self._showing(ant)) for ant in state.colony(team.other).ants],
            seeds=self.seeds,
            large_seeds=[self._large_seed(large) for large in self.large_seeds],
            jelly=self.jelly,
        )
        if state.rules.fog:
            self._hide_enemies(world)
        return world

    def _hide_enemies(self, world: World) -> None:
        seen: list[Enemy] = []
        unseen: list[Unseen] = []
        for ant in self.state.colony(world.team.other).ants:
            distances = readings(self.state, ant, self.rng_seed)
            if distances is None:
                seen.append(world.enemies[ant.id])
            else:
                unseen.append(Unseen(ant.id, distances))
        world.enemies, world.fog = seen, unseen

    def _list_fixtures(self) -> None:
        state, grid = self.state, self.state.grid
        self.changes_seen = state.fixture_changes
        self.large_seeds = sorted(
            (large for large in state.large_seeds if large.on_board),
            key=lambda large: large.cell,
        )
        cells = [cell for cell, has_seed in enumerate(state.seeds) if has_seed]
        self.seeds = [grid.tile(cell) for cell in sorted(cells + [large.cell for large in self.large_seeds])]
        self.jelly = [Jelly(*grid.tile(node.cell), True) for node in state.jelly if node.live]

    def _showing(self, ant: Ant) -> tuple[int, int, int, Role, int, int, int, int]:
        """What both teams see of an ant."""
        x, y = self.state.grid.tile(ant.cell)
        role = self.state.role(ant)
        return ant.id, x, y, role, ant.carrying, ant.carrying_large, self.state.load(ant), ant.immune_ticks

    def agent(self, ant: Ant) -> Agent:
        return Agent(*self._showing(ant), self.state.can_move(ant))

    def _large_seed(self, large: LargeSeedState) -> LargeSeed:
        grid, rules = self.state.grid, self.state.rules
        ticks_to_drift = rules.large_seed_drift_ticks - large.drift_clock
        return LargeSeed(
            *grid.tile(large.cell),
            *grid.tile(large.home),
            large.half,
            rules.large_seed_value,
            ticks_to_drift,
        )


def _board(grid: Grid) -> Board:
    walls = [(x, y) for x in range(grid.width) for y in range(grid.height) if not grid.floor[grid.cell((x, y))]]
    return Board(grid.width, grid.height, grid.border_x, tuple(walls))
