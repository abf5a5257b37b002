"""The forward model: the engine that plays the match, for a bot to try moves on."""

from foray.game.action import Action
from foray.game.basics import Team
from foray.game.copying import copied
from foray.game.estimation.state_from_worlds import estimate, follow
from foray.game.observer import Observer
from foray.game.rules import Rules, Simulation
from foray.game.state import State
from foray.game.tick import play_tick
from foray.game.world import World, world_of
from foray.game.world_parts import Agent, Board
from foray.sdk.maze import Maze

DEFAULT_RULES = Rules()
DEFAULT_MAX_TICKS = Simulation().max_ticks
STAND_STILL = Action()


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

    def agents(self, team: Team) -> list[Agent]:
        """List the ants of either team. This is much cheaper than a whole world."""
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

    def update(self, world: World) -> Model:
        """Call it on every tick. The model that it returns is yours to play on."""
        model = self._model
        if model is None or model.board is not world.board or model.team is not world.team or world.tick < model.tick:
            model = self._model = Model.of(world, self._rules, self._max_ticks)
        else:
            follow(model.state, world)
        return model.copy()
