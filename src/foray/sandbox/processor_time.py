"""The backstop behind fuel: how much processor time a side may take for the fuel that it burns."""

from functools import cache
from timeit import repeat

from foray.files import MIB
from foray.formats.compiled.limits import Limits
from foray.sandbox.engine import hard_memory_limit

# What a side may take on a fast machine, where an ordinary bot needs less than 0.2 ns a fuel.
# On a slower machine all of these are multiplied by `slowness()`.
SECONDS_PER_FUEL = 3e-9
SECONDS_PER_CALL = 0.000_25
GRACE_SECONDS = 2.0
GRACE_SECONDS_PER_BYTE = 1 / (256 * MIB)
"""For the page faults that come with the first use of each byte of memory."""

YARDSTICK = "sum(number * number % 7 for number in range(10_000))"
YARDSTICK_SECONDS = 0.0005


@cache
def slowness() -> float:
    """How many times slower than a fast machine this one is, as an emulator or an old processor would be."""
    return max(1.0, min(repeat(YARDSTICK, number=1, repeat=5)) / YARDSTICK_SECONDS)


def earned_seconds(fuel: int, calls: int) -> float:
    """The processor time that a side may take for this much work, on a fast machine."""
    return fuel * SECONDS_PER_FUEL + calls * SECONDS_PER_CALL


class TimeAccount:
    """One side's debt of processor time. Fuel pays it off, but cannot be saved up for later."""

    def __init__(self, limits: Limits) -> None:
        self.grace = GRACE_SECONDS + hard_memory_limit(limits) * GRACE_SECONDS_PER_BYTE
        self._debt = 0.0

    def spend(self, seconds: float) -> None:
        """Note processor time that the side's own code took, on the thread that ran it."""
        self._debt += seconds

    def earn(self, fuel: int, calls: int) -> None:
        """Note the fuel that the side burned in that time, and how many calls it finished."""
        earned = earned_seconds(fuel, calls)
        # The machine is timed only if that could matter, which it never does in most matches.
        self._debt = 0.0 if earned >= self._debt else max(0.0, self._debt - earned * slowness())

    def is_overdrawn(self, unknown_fuel: int = 0) -> bool:
        """Whether the side must forfeit. `unknown_fuel` is the most that a call still under way may have burned."""
        allowed = self.grace + unknown_fuel * SECONDS_PER_FUEL
        return self._debt > allowed and self._debt > allowed * slowness()
