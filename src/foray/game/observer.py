"""Describes a state in the terms of a world."""

from foray.game.basics import Role, Team, Tile
from foray.game.fog import readings
from foray.game.grid import Grid
from foray.game.state import NEVER, AntState, LargeSeedState, State
from foray.game.world_parts import Agent, Board, Enemy, Jelly, LargeSeed, Unseen


class Observer:
    """Watches one match, and keeps what seldom changes from one world to the next. `world_of` makes the worlds.

    `rng_seed` is the match's, as a signed int. Only the noise of fog depends on it.
    """

    def __init__(self, state: State, board: Board | None = None, rng_seed: int = 0) -> None:
        self.state = state
        self.rng_seed = rng_seed
        self.board = _board(state.grid) if board is None else board
        self.seeds: list[Tile] = []
        self.large_seeds: list[LargeSeed] = []
        self.jelly: list[Jelly] = []
        self._on_board: list[LargeSeedState] = []
        self._changes_seen = -1
        self._tick_seen = -1
        self._is_any_drifting = False

    def list_fixtures(self) -> None:
        """Bring `seeds`, `large_seeds` and `jelly` up to date."""
        state, grid = self.state, self.state.grid
        if self._changes_seen != state.fixture_changes:
            self._changes_seen = state.fixture_changes
            self._on_board = on_board = state.large_seeds_on_board()
            self._is_any_drifting = any(large.drifts_at != NEVER for large in on_board)
            self.seeds = [grid.tile(cell) for cell in sorted(state.seed_cells() + [large.cell for large in on_board])]
            self.jelly = [Jelly(*grid.tile(node.cell), True) for node in state.jelly if node.live]
        elif self._tick_seen == state.tick or not self._is_any_drifting:
            return
        self._tick_seen = state.tick
        self.large_seeds = [self._large_seed(large) for large in self._on_board]

    def agents(self, team: Team) -> list[Agent]:
        return [Agent(*self._showing(ant), self.state.can_move(ant)) for ant in self.state.colony(team).ants]

    def enemies(self, team: Team) -> list[Enemy]:
        return [Enemy(*self._showing(ant)) for ant in self.state.colony(team.other).ants]

    def under_fog(self, team: Team, enemies: list[Enemy]) -> tuple[list[Enemy], list[Unseen]]:
        """Split a team's three enemies into those that it sees and those that it only has readings of."""
        seen: list[Enemy] = []
        unseen: list[Unseen] = []
        for ant in self.state.colony(team.other).ants:
            distances = readings(self.state, ant, self.rng_seed)
            if distances is None:
                seen.append(enemies[ant.id])
            else:
                unseen.append(Unseen(ant.id, distances))
        return seen, unseen

    def _showing(self, ant: AntState) -> tuple[int, int, int, Role, int, int, int, int]:
        """The fields of an `Ant`."""
        x, y = self.state.grid.tile(ant.cell)
        role = self.state.role(ant)
        return ant.id, x, y, role, ant.carrying, ant.carrying_large, self.state.load(ant), ant.immune_ticks

    def _large_seed(self, large: LargeSeedState) -> LargeSeed:
        grid, rules = self.state.grid, self.state.rules
        return LargeSeed(
            *grid.tile(large.cell),
            *grid.tile(large.home),
            large.half,
            rules.large_seed_value,
            self.state.ticks_to_drift(large),
        )


def _board(grid: Grid) -> Board:
    walls = [(x, y) for x in range(grid.width) for y in range(grid.height) if not grid.floor[grid.cell((x, y))]]
    return Board(grid.width, grid.height, grid.border_x, tuple(walls))
