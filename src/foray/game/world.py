"""What a bot is shown before each tick. The order of the fields is the order of the JSON's keys."""

from dataclasses import dataclass
from typing import Annotated

from foray.game.basics import Tally, Team, Tile
from foray.game.observer import Observer
from foray.game.world_parts import Agent, Board, Enemy, Jelly, LargeSeed, SeedsRemaining, Unseen
from foray.typed import LEFT_OUT_IF_NONE, SELDOM_CHANGES


@dataclass(slots=True)
class World:
    """One team's view. `tick` counts the ticks played, and `seeds` has a tile for each seed, ordinary or large."""

    tick: int
    timestep_ms: int
    team: Team
    board: Annotated[Board, SELDOM_CHANGES]
    score: Tally
    seeds_remaining: SeedsRemaining
    my_agents: list[Agent]
    enemies: list[Enemy]
    seeds: Annotated[list[Tile], SELDOM_CHANGES]
    large_seeds: Annotated[list[LargeSeed], SELDOM_CHANGES]
    jelly: Annotated[list[Jelly], SELDOM_CHANGES]
    fog: Annotated[list[Unseen] | None, LEFT_OUT_IF_NONE] = None

    @property
    def unseen(self) -> list[Unseen]:
        """The enemies that are not in `enemies`: `fog`, or none in a match without it."""
        fog = self.fog
        return [] if fog is None else fog

    @property
    def enemy_seeds(self) -> list[Tile]:
        """The `seeds` on the other half, which are the ones that this team can take."""
        border_x, red = self.board.border_x, self.team is Team.RED
        return [seed for seed in self.seeds if (seed[0] >= border_x) == red]

    @staticmethod
    def from_text(
        picture: str,
        team: Team = Team.RED,
        carrying: dict[str, int] | None = None,
        immune_ticks: dict[str, int] | None = None,
    ) -> "World":
        """Make a world for a test from a picture of the board. `carrying={"a": 3}` loads ant a. It does not compile.

        >>> world = World.from_text("Ra..o.xB")
        >>> world.my_agents[0].tile, world.enemy_seeds
        ((1, 0), [(4, 0)])
        """
        from foray.game.picture import read_picture
        from foray.game.rules import Rules

        state = read_picture(picture).position(Rules(), carrying or {}, immune_ticks or {})
        return world_of(Observer(state), Team(team))


def world_of(observer: Observer, team: Team) -> World:
    """What a team is shown now. An observer's worlds share some lists, so give a bot one from a new observer."""
    state = observer.state
    observer.list_fixtures()
    world = World(
        tick=state.tick,
        timestep_ms=state.simulation.timestep_ms,
        team=team,
        board=observer.board,
        score=state.score,
        seeds_remaining=SeedsRemaining(state.red.worth - state.blue.score, state.blue.worth - state.red.score),
        my_agents=observer.agents(team),
        enemies=observer.enemies(team),
        seeds=observer.seeds,
        large_seeds=observer.large_seeds,
        jelly=observer.jelly,
    )
    if state.rules.fog:
        world.enemies, world.fog = observer.under_fog(team, world.enemies)
    return world
