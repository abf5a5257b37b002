"""What the viewer is told of a match: its scenery, and a frame for each tick."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, Dir, Role, Tally, Team, Tile
from foray.game.observer import Observer
from foray.game.outcome import Event, Result
from foray.game.state import AntState, State

EVENT_SHOWN_TICKS = 6


@dataclass(frozen=True, slots=True)
class Scenery:
    """The parts of the board that never change in a match."""

    id: str
    width: int
    height: int
    border_x: int
    walls: list[Tile]
    red_nest: Tile | None
    blue_nest: Tile | None
    """A team's view leaves out a nest that it did not see at the start."""
    jelly_nodes: list[Tile]
    to_sweep: Tally
    """The score at which each team has banked all of the other's seeds."""


@dataclass(slots=True)
class ShownAnt:
    """An ant as it is shown."""

    id: int
    team: Team
    x: int
    y: int
    role: Role
    carrying: int
    carrying_large: int
    load: int
    immune_ticks: int
    can_move_this_tick: bool | None
    """A team's view does not have this for an enemy."""
    facing: Dir
    order: Dir | None = None
    """The move that its bot gave in answer to this frame, if that is known."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A position, once `tick` ticks have been played."""

    tick: int
    agents: list[ShownAnt]
    seeds: list[Tile]
    """The ordinary seeds, without the large ones."""
    large_seeds: list[Tile]
    drifting: list[Tile]
    """The large seeds that have yet to reach the border."""
    jelly: list[Tile]
    """The live nodes."""
    score: Tally
    kills: Tally | None
    """A team's view does not have these, since no world does."""
    result: Result | None
    events: list[Event]
    """The events of the last few ticks, if they are known."""


def scenery_of(state: State, name: str = "") -> Scenery:
    grid = state.grid
    return Scenery(
        id=name,
        width=grid.width,
        height=grid.height,
        border_x=grid.border_x,
        walls=list(Observer(state).board.walls),
        red_nest=grid.tile(state.red.nest),
        blue_nest=grid.tile(state.blue.nest),
        jelly_nodes=[grid.tile(node.cell) for node in state.jelly],
        to_sweep=Tally(state.blue.worth, state.red.worth),
    )


def frame_of(state: State) -> Frame:
    """The frame of a state. A state has no past, so its frame has no events and each ant faces the enemy's half."""
    grid = state.grid
    large_seeds = state.large_seeds_on_board()
    return Frame(
        tick=state.tick,
        agents=[_shown(state, ant) for ant in state.ants],
        seeds=[grid.tile(cell) for cell in state.seed_cells()],
        large_seeds=[grid.tile(large.cell) for large in large_seeds],
        drifting=[grid.tile(large.cell) for large in large_seeds if large.is_astray],
        jelly=[grid.tile(node.cell) for node in state.jelly if node.live],
        score=state.score,
        kills=state.kills,
        result=state.result,
        events=[],
    )


def ant_index(ant: ShownAnt) -> int:
    """An ant's place among all six, Red's first."""
    return ant.id + (0 if ant.team is Team.RED else ANTS_PER_TEAM)


def idle_facing(team: Team) -> Dir:
    return Dir.E if team is Team.RED else Dir.W


def _shown(state: State, ant: AntState) -> ShownAnt:
    x, y = state.grid.tile(ant.cell)
    return ShownAnt(
        id=ant.id,
        team=ant.team,
        x=x,
        y=y,
        role=state.role(ant),
        carrying=ant.carrying,
        carrying_large=ant.carrying_large,
        load=state.load(ant),
        immune_ticks=ant.immune_ticks,
        can_move_this_tick=state.can_move(ant),
        facing=idle_facing(ant.team),
    )
