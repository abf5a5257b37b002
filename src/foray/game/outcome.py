"""What happens in a match, and how it ends."""

from dataclasses import dataclass
from enum import StrEnum

from foray.game.basics import Tally, Team, Tile


class Ending(StrEnum):
    """Why a match stopped."""

    SWEPT = "swept"
    TIME_LIMIT = "time_limit"
    FORFEIT = "forfeit"


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome by the rules alone. They know nothing of fuel, so a level match has no winner."""

    winner: Team | None
    score: Tally
    kills: Tally
    ended: Ending
    ticks: int


class EventKind(StrEnum):
    BANK = "bank"
    TAG = "tag"
    JELLY = "jelly"
    RECALL = "recall"


@dataclass(frozen=True, slots=True)
class Event:
    """An ant banked, was tagged, ate jelly or recalled a large seed. `amount` is the load banked or dropped."""

    tick: int
    kind: EventKind
    team: Team
    ant: int
    tile: Tile
    amount: int
