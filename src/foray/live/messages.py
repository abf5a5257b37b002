"""What the page and a live match say to each other. The page sends one command at a time, and gets one update."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Raw, Struct

from foray.game.basics import Dir, Team, Tile
from foray.game.layout import MAX_SIDE
from foray.game.replay import Participants
from foray.game.rules import Rules

Coordinate: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_SIDE)]


class Look(Struct, tag=True):
    """Ask how the match stands, as a page does when it opens."""


class Choose(Struct, tag=True):
    """Steer this ant from now on."""

    ant: Literal[0, 1, 2]


class HandBack(Struct, tag=True):
    """Give the steered ant back to the bot."""


class Send(Struct, tag=True):
    """Send the steered ant to a tile."""

    tile: tuple[Coordinate, Coordinate]


class Head(Struct, tag=True):
    """Have the steered ant turn this way as soon as it can, and keep going."""

    way: Dir


class Step(Struct, tag=True):
    """Move the steered ant once, and play on until it can move again."""

    way: Dir


class Tick(Struct, tag=True):
    """Play one tick."""


class Resign(Struct, tag=True):
    """End the match here."""


Command: TypeAlias = Look | Choose | HandBack | Send | Head | Step | Tick | Resign


@dataclass(frozen=True, slots=True)
class Heading:
    """What the top of the page says of a match. It has no maze seed, since a world has none."""

    map: str
    participants: Participants
    rules: Rules
    team: Team
    """The team that is played by hand."""


@dataclass(frozen=True, slots=True)
class Ended:
    match: str
    """The whole match and its record, packed as a page holds them."""
    note: str
    """Where it was saved, or why it was not."""


@dataclass(frozen=True, slots=True)
class Update:
    heading: Heading
    tick: int
    worlds: list[Raw]
    """The team's worlds since the last update, or else the present one. `Look` also gets the match's first."""
    steered: int | None
    routes: list[list[Tile] | None]
    """For each ant that was sent somewhere, the tiles that it has still to walk."""
    ended: Ended | None = None
