"""The clock that a program reads in the place of the machine's. It is typed Python, for plain and compiled alike."""


class FuelClock:
    """Time that passes as fuel burns. All the fuel of a step takes the step's length, and loading takes 1 ns a fuel."""

    def __init__(self, loading_fuel: int) -> None:
        self._origin = 0
        """When step 0 starts. That is the last time that was read while loading, so the clock never goes back."""
        self._start = 0
        self._length = loading_fuel
        self._fuel = loading_fuel
        self._is_loading = True

    def start_step(self, number: int, milliseconds: int, fuel: int) -> None:
        self._length = milliseconds * 1_000_000
        self._start = self._origin + number * self._length
        self._fuel = fuel
        self._is_loading = False

    def nanoseconds(self, fuel_left: int) -> int:
        now = self._start + int(self._length * (max(0, self._fuel - fuel_left) / max(1, self._fuel)))
        if self._is_loading:
            self._origin = now
        return now
