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


@dataclass(frozen=True, slots=True)
class Failure:
    reason: Reason
    detail: str
