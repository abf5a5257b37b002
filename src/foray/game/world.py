"""What a bot is shown before each tick. Field order is the order of the JSON's keys."""

from dataclasses import dataclass
from typing import Annotated

from foray.game.basics import Role, Tally, Team, Tile
from foray.typed import LEFT_OUT_IF_NONE, SELDOM_CHANGES, by_value


@dataclass(frozen=True, slots=True)
class Board:
    """The maze, which never changes during a match. Red's half is x < border_x."""

    width: int
    height: int
    border_x: int
    walls: tuple[Tile, ...]


@by_value
@dataclass(frozen=True, slots=True)
class SeedsRemaining:
    """The value on each half that has not been banked. Carried seeds still count."""

    red_half: int
    blue_half: int


@dataclass(frozen=True, slots=True)
class Enemy:
    """An ant of the other team. `load` is what its seeds weigh, and what they would score."""

    id: int
    x: int
    y: int
    role: Role
    carrying: int
    carrying_large: int
    load: int
    immune_ticks: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y


@dataclass(frozen=True, slots=True)
class Agent(Enemy):
    """One of your ants: what is known of an enemy, and whether it has the charge to step this tick."""

    can_move_this_tick: bool


@dataclass(frozen=True, slots=True)
class LargeSeed:
    """A large seed on the board. It drifts toward the border, and its own colony can recall it to its home."""

    x: int
    y: int
    home_x: int
    home_y: int
    half: Team
    value: int
    ticks_to_drift: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y


@dataclass(frozen=True, slots=True)
class Jelly:
    """A live node of royal jelly. Spent nodes are not listed, so `active` is always true."""

    x: int
    y: int
    active: bool

    @property
    def tile(self) -> Tile:
        return self.x, self.y


@dataclass(frozen=True, slots=True)
class Unseen:
    """An enemy that fog hides. `distances` are from your ants 0, 1 and 2: Manhattan, and each out by up to 6."""

    id: int
    distances: tuple[int, int, int]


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
    large_seeds: list[LargeSeed]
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
        """A world for a test, from a picture of the board. `carrying={"a": 3}` loads ant a. It does not compile."""
        from foray.game.observer import Observer
        from foray.game.picture import read_picture
        from foray.game.rules import Rules

        return Observer(read_picture(picture).position(Rules(), carrying or {}, immune_ticks or {})).world(Team(team))
