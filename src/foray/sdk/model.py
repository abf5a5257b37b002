"""The forward model: the engine that plays the match, for a bot to try moves on."""

from dataclasses import dataclass

from foray.game.action import Action
from foray.game.basics import Role, Tally, Team, Tile
from foray.game.copying import copied
from foray.game.estimation.state_from_worlds import estimate, follow
from foray.game.estimation.unseen_enemies import Whereabouts
from foray.game.observer import Observer
from foray.game.rules import Rules, Simulation
from foray.game.state import AntState, State
from foray.game.tick import play_tick
from foray.game.world import World, world_of
from foray.game.world_parts import Agent, Board
from foray.sdk.maze import Maze
from foray.typed import by_value

DEFAULT_RULES = Rules()
DEFAULT_MAX_TICKS = Simulation().max_ticks
STAND_STILL = Action()


@by_value
@dataclass(frozen=True, slots=True)
class ModelAnt:
    """An ant of a model. It is a window on the model, so it costs next to nothing and changes with each `step`."""

    _state: State
    _ant: AntState

    @property
    def id(self) -> int:
        return self._ant.id

    @property
    def tile(self) -> Tile:
        return self._state.grid.tile(self._ant.cell)

    @property
    def role(self) -> Role:
        return self._state.role(self._ant)

    @property
    def carrying(self) -> int:
        return self._ant.carrying

    @property
    def carrying_large(self) -> int:
        return self._ant.carrying_large

    @property
    def load(self) -> int:
        return self._state.load(self._ant)

    @property
    def immune_ticks(self) -> int:
        return self._ant.immune_ticks

    @property
    def charge(self) -> int:
        """What it has saved toward its next step."""
        return self._ant.charge

    @property
    def can_move_this_tick(self) -> bool:
        return self._state.can_move(self._ant)


class Model:
    """A position that can be played on, from one team's point of view.

    >>> from foray.sdk import Dir
    >>> model = Model.of(World.from_text("R...a.oB", carrying={"a": 2}))
    >>> model.lead, model.after(Action(Dir.W)).lead
    (0, 2)
    """

    def __init__(self, state: State, board: Board, team: Team) -> None:
        self.state = state
        self.board = board
        self.team = team

    @staticmethod
    def of(world: World, rules: Rules = DEFAULT_RULES, max_ticks: int = DEFAULT_MAX_TICKS) -> "Model":
        """The position in one world, with estimates for what it does not show. A `Tracker` does better."""
        clock = Simulation(world.timestep_ms, max_ticks)
        return Model(estimate(world, Maze.of(world).grid, rules, clock), world.board, world.team)

    def copy(self) -> "Model":
        """The same position, to be played on separately."""
        return Model(copied(self.state), self.board, self.team)

    def step(self, mine: Action, theirs: Action = STAND_STILL) -> None:
        """Play one tick. Once the match is over this does nothing."""
        if not self.over:
            red, blue = (mine, theirs) if self.team is Team.RED else (theirs, mine)
            play_tick(self.state, red, blue)

    def after(self, mine: Action, theirs: Action = STAND_STILL) -> "Model":
        """A copy that is one tick further on."""
        model = self.copy()
        model.step(mine, theirs)
        return model

    @property
    def tick(self) -> int:
        """The ticks played."""
        return self.state.tick

    @property
    def over(self) -> bool:
        """Whether a half is swept or the time is up."""
        return self.state.result is not None

    @property
    def lead(self) -> int:
        """This team's score minus the other team's."""
        return self.state.colony(self.team).score - self.state.colony(self.team.other).score

    @property
    def score(self) -> Tally:
        return self.state.score

    @property
    def kills(self) -> Tally:
        """How many enemies each team has tagged. A model counts only the tags that it has played."""
        return self.state.kills

    def ants(self, team: Team) -> tuple[ModelAnt, ModelAnt, ModelAnt]:
        """The ants of either team, by id. This builds nothing, so it is the way to read a model in a search."""
        state = self.state
        first, second, third = state.colony(team).ants
        return ModelAnt(state, first), ModelAnt(state, second), ModelAnt(state, third)

    def nest(self, team: Team) -> Tile:
        """Where a team's ants start again when they are tagged."""
        return self.state.grid.tile(self.state.colony(team).nest)

    def load_on(self, tile: Tile) -> int:
        """What the seeds on a tile weigh, ordinary and large."""
        state = self.state
        if not state.grid.contains(tile):
            return 0
        cell = state.grid.cell(tile)
        large = sum(seed.on_board and seed.cell == cell for seed in state.large_seeds)
        return state.rules.load(state.seeds[cell], large)

    def jelly_clocks(self) -> dict[Tile, int]:
        """For each node of jelly, the ticks until it has grown back, which is 0 for one that is there."""
        return {self.state.grid.tile(node.cell): self.state.ticks_to_regrow(node) for node in self.state.jelly}

    def agents(self, team: Team) -> list[Agent]:
        """The ants of either team as a world shows them, which stay as they are when the model is played on."""
        return Observer(self.state, self.board).agents(team)

    def world(self, team: Team) -> World:
        """What either team would be shown now."""
        return world_of(Observer(self.state, self.board), team)


class Tracker:
    """Follows a match from world to world, and so knows the charges, nests and clocks that no world shows.

    >>> tracker = Tracker()
    >>> tracker.update(World.from_text("R..a..oB")).over
    False
    """

    def __init__(self, rules: Rules = DEFAULT_RULES, max_ticks: int = DEFAULT_MAX_TICKS) -> None:
        self._rules = rules
        self._max_ticks = max_ticks
        self._model: Model | None = None
        self._whereabouts: Whereabouts | None = None

    def update(self, world: World) -> Model:
        """Call it on every tick. The model that it returns is yours to play on."""
        model = self._model
        if model is None or model.board is not world.board or model.team is not world.team or world.tick < model.tick:
            grid, clock = Maze.of(world).grid, Simulation(world.timestep_ms, self._max_ticks)
            self._whereabouts = Whereabouts(grid)
            self._whereabouts.update(world)
            state = estimate(world, grid, self._rules, clock, self._whereabouts)
            model = self._model = Model(state, world.board, world.team)
        else:
            assert self._whereabouts is not None
            self._whereabouts.update(world)
            follow(model.state, world, self._whereabouts)
        return model.copy()

    def whereabouts(self, enemy_id: int) -> list[Tile]:
        """The tiles where an enemy can be, going by every world so far. The true tile is always among them."""
        if self._whereabouts is None:
            raise ValueError("the tracker has seen no world yet: call update(world) first")
        return sorted(self._whereabouts.tiles[enemy_id])
