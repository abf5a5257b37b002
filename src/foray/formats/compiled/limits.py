"""The limits that a bot runs under."""

from dataclasses import dataclass

from foray.game.rules import out_of_range

LARGEST_LIMIT = 0x7FFF_FFFF_FFFF_FFFF
LOADING_FUEL = 2_000_000_000
"""The fuel for running a Python bot's file and then its `setup`, or for a module's `foray_setup`."""
MAX_ACTION_BYTES = 1 << 20
MAX_LOG_BYTES_PER_TICK = 16 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    """What each bot may use. `entry` is the name of its entry point, the function that a match calls on each tick.

    >>> match = foray.play("greedy-raider", "random", limits=foray.Limits(fuel_per_tick=1000))
    >>> match.record.forfeits[0].detail
    'it used up the 1,000 fuel of one tick'
    """

    fuel_per_tick: int = 50_000_000
    max_memory_bytes: int = 67_108_864
    entry: str = "tick"

    def problem(self) -> str | None:
        """Say which limit is out of range, or return None if all are valid."""
        return out_of_range("fuel_per_tick", self.fuel_per_tick, 1, LARGEST_LIMIT) or out_of_range(
            "max_memory_bytes", self.max_memory_bytes, 1, LARGEST_LIMIT
        )
