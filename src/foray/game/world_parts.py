"""The things that a world is made of. The order of the fields is the order of the JSON's keys."""

from dataclasses import dataclass

from foray.game.basics import Role, Team, Tile
from foray.typed import by_value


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
class Ant:
    """What a world shows of an ant of either team. `load` is what its seeds weigh, and what they would score."""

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
class Enemy(Ant):
    """An ant of the other team."""


@dataclass(frozen=True, slots=True)
class Agent(Ant):
    """One of your own ants, for which you also know whether it has the charge to step on this tick."""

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
