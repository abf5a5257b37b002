"""How much thinking a tick can afford."""

from foray.game.grid import Grid
from foray.sdk import fuel_left

RESERVE = 450  # The work that is kept back for answering, and for the garbage collector.
SAVED_A_TICK = 3_000  # Deep searches are paid for out of savings, which grow by this much on every tick,
MOST_SAVED = 200_000  # up to about a whole tick's fuel. So a long, quiet match stays cheap.


class OutOfFuel(Exception):
    """The tick must end now, with the moves that have been chosen so far."""


class Budget:
    """Counts in units of *work*. One unit costs as much as searching three tiles, compiled or not."""

    def __init__(self) -> None:
        yard = Grid(8, 8, 4, [])
        before = fuel_left()
        tiles = len(yard.steps_from(yard.cell((0, 0))))
        self._price = max(1, (before - fuel_left()) * 3 // tiles)
        self._kept_fuel = 0
        self.savings = MOST_SAVED

    def start_tick(self) -> None:
        self.savings = min(MOST_SAVED, self.savings + SAVED_A_TICK)
        self._kept_fuel = fuel_left() // 2

    def can_spare(self, work: int) -> bool:
        """Whether there is fuel for work that is not needed. Half of a tick's is kept for acting on the plans."""
        return self.affords(work) and fuel_left() > self._kept_fuel

    def affords(self, work: int) -> bool:
        return fuel_left() > (work + RESERVE) * self._price

    def need(self, work: int) -> None:
        """Call this before work that cannot be broken off."""
        if not self.affords(work):
            raise OutOfFuel
