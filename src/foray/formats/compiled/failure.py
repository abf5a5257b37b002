"""Why a bot forfeits."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    """What a bot did to forfeit."""

    FUEL = "fuel"
    MEMORY = "memory"
    TRAP = "trap"
    INVALID_ACTION = "invalid_action"
    LOAD = "load"
    TIME = "time"
    RESIGNED = "resigned"
    """Only a person who plays by hand can do this."""


@dataclass(frozen=True, slots=True)
class Failure:
    reason: Reason
    detail: str


def out_of_time() -> Failure:
    return Failure(Reason.TIME, "its processor time was out of all proportion to its fuel")
