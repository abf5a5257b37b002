"""The game's constants and its clock."""

from dataclasses import dataclass

from foray.typed import seldom_called

MAX_TICKS = 1_000_000
MAX_CONSTANT = 4_294_967_295
# These are multiplied together, and the product must fit 64 bits.
MAX_FACTOR = 1_000_000


@dataclass(frozen=True, slots=True)
class Rules:
    """The constants of the game. `symmetric` is false for classic play, which favours Red in places.

    `fog` hides distant enemies from a world. It changes nothing in a tick. `stalemate_ticks` ends a match in which
    nobody has banked for that long, and is 0 to let it run to the time limit.

    >>> Rules().raider_speed(load=5)
    6
    """

    move_resolution: int = 8
    soldier_speed: int = 7
    light_load: int = 3
    min_speed: int = 1
    jelly_immunity_ticks: int = 40
    jelly_respawn_ticks: int = 1200
    large_seed_value: int = 3
    large_seed_drift_ticks: int = 300
    large_seed_recall_ticks: int = 150
    large_seed_recall_min_steps: int = 3
    symmetric: bool = True
    fog: bool = False
    stalemate_ticks: int = 0

    def load(self, carrying: int, carrying_large: int) -> int:
        """What that many ordinary and large seeds weigh, and are worth."""
        return self._mixed_load(carrying, carrying_large) if carrying_large else carrying

    @seldom_called
    def _mixed_load(self, carrying: int, carrying_large: int) -> int:
        return carrying + self.large_seed_value * carrying_large

    def raider_speed(self, load: int) -> int:
        """The charge that a raider gains in a tick. A step costs `move_resolution`."""
        return self.move_resolution if load <= self.light_load else self._laden_speed(load)

    @seldom_called
    def _laden_speed(self, load: int) -> int:
        slowdown = (self.move_resolution - self.soldier_speed) * (load - self.light_load)
        return max(self.min_speed, self.move_resolution - slowdown)

    def problem(self) -> str | None:
        """Say which value is out of its range, or return None if a match can be played with them."""
        return (
            out_of_range("move_resolution", self.move_resolution, 1, MAX_FACTOR)
            or out_of_range("soldier_speed", self.soldier_speed, 0, self.move_resolution)
            or out_of_range("light_load", self.light_load, 0, MAX_CONSTANT)
            or out_of_range("min_speed", self.min_speed, 1, self.move_resolution)
            or out_of_range("jelly_immunity_ticks", self.jelly_immunity_ticks, 0, MAX_CONSTANT)
            or out_of_range("jelly_respawn_ticks", self.jelly_respawn_ticks, 0, MAX_CONSTANT)
            or out_of_range("large_seed_value", self.large_seed_value, 1, MAX_FACTOR)
            or out_of_range("large_seed_drift_ticks", self.large_seed_drift_ticks, 0, MAX_CONSTANT)
            or out_of_range("large_seed_recall_ticks", self.large_seed_recall_ticks, 0, MAX_CONSTANT)
            or out_of_range("large_seed_recall_min_steps", self.large_seed_recall_min_steps, 0, MAX_CONSTANT)
            or out_of_range("stalemate_ticks", self.stalemate_ticks, 0, MAX_TICKS)
        )


@dataclass(frozen=True, slots=True)
class Simulation:
    """The clock: how much game time a tick stands for, and how many a match may last."""

    timestep_ms: int = 16
    max_ticks: int = 37_500

    def problem(self) -> str | None:
        """Say which value is out of its range, or return None if a match can be played with them."""
        return out_of_range("timestep_ms", self.timestep_ms, 0, MAX_CONSTANT) or out_of_range(
            "max_ticks", self.max_ticks, 1, MAX_TICKS
        )


def out_of_range(name: str, value: int, least: int, most: int) -> str | None:
    if least <= value <= most:
        return None
    return f"{name} must be from {least} to {most}, not {value}"
