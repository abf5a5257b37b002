"""The words that the whole game shares: tiles, directions, teams and roles."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from foray.typed import by_value

Tile: TypeAlias = tuple[int, int]
"""(x, y), with x growing east and y growing south."""

ANTS_PER_TEAM = 3


def steps_apart(tile: Tile, other: Tile) -> int:
    """The number of steps between two tiles if there were no walls, which is their Manhattan distance.

    >>> steps_apart((1, 1), (4, 3))
    5
    """
    return abs(tile[0] - other[0]) + abs(tile[1] - other[1])


class Dir(StrEnum):
    """A move: one step north, south, east or west, or none."""

    N = "N"
    S = "S"
    E = "E"
    W = "W"
    STOP = "Stop"

    @property
    def dx(self) -> int:
        return (self is Dir.E) - (self is Dir.W)

    @property
    def dy(self) -> int:
        return (self is Dir.S) - (self is Dir.N)

    def of(self, tile: Tile) -> Tile:
        """The tile that lies this way from `tile`, whether or not it is floor.

        >>> Dir.N.of((3, 5))
        (3, 4)
        """
        return tile[0] + self.dx, tile[1] + self.dy


COMPASS = (Dir.N, Dir.S, Dir.E, Dir.W)
"""The four steps, in the order that breaks ties."""


class Team(StrEnum):
    """One of the two teams. Red's half is the west."""

    RED = "red"
    BLUE = "blue"

    @property
    def other(self) -> "Team":
        return Team.BLUE if self is Team.RED else Team.RED


class Role(StrEnum):
    """An ant is a soldier on its own half and a raider on the other."""

    SOLDIER = "soldier"
    RAIDER = "raider"


@by_value
@dataclass(frozen=True, slots=True)
class Tally:
    """A count for each team."""

    red: int
    blue: int

    def of(self, team: Team) -> int:
        return self.red if team is Team.RED else self.blue

    def leader(self) -> Team | None:
        """The team with the higher count, or None when they are level."""
        if self.red == self.blue:
            return None
        return Team.RED if self.red > self.blue else Team.BLUE
