"""The loop that plays a match. It is typed Python and runs compiled, so it calls nothing back: it pauses instead.

The engine is imported inside the methods, because a command needs only their signatures, and so starts sooner.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.layout import Layout
from foray.game.outcome import Ending, Result
from foray.game.packed_moves import action_at, append_tick
from foray.game.rules import Rules, Simulation
from foray.sandbox.compiled.calls import Handles
from foray.typed import seldom_called
from foray.typed.foreign import address_of, store_word

if TYPE_CHECKING:
    from foray.match.compiled.seat import Seat

# A slice ends at the first of these, so that Ctrl-C is seen and garbage is collected.
SLICE_TICKS = 1024
SLICE_FUEL = 50_000_000
SLICE_BYTES = 8 * 1024 * 1024


class Pause(IntEnum):
    """Why `MatchLoop.run` returned."""

    FINISHED = 0
    SLICE_OVER = 1
    RED_TO_ACT = 2
    BLUE_TO_ACT = 3


@dataclass(frozen=True, slots=True)
class SeatReport:
    """What a seat knows at the end of a match. `Seat` explains the fields."""

    failure: Failure | None
    peak_fuel: int
    total_fuel: int
    log_ends: list[tuple[int, int]]
    log_bytes_dropped: int


class MatchLoop:
    """Call `run` until it is finished. When a side is to act, read `world` and call `answer` or `forfeit`."""

    def __init__(
        self,
        layout: Layout,
        rules: Rules,
        simulation: Simulation,
        rng_seed: int,
        limits: Limits,
        red: Handles | None,
        blue: Handles | None,
    ) -> None:
        from foray.game.observer import Observer
        from foray.game.state import start
        from foray.match.compiled.seat import Seat

        self.state = start(layout, rules, simulation)
        self.observer = Observer(self.state, rng_seed=rng_seed)
        self.red = Seat(Team.RED, red, limits)
        self.blue = Seat(Team.BLUE, blue, limits)
        self.packed_moves = bytearray()
        self.opening = b""

    def open_with(self, moves: memoryview) -> None:
        """Play these packed moves first. The sides are still shown those ticks, but what they answer is set aside."""
        self.opening = bytes(moves)

    def run(self) -> Pause:
        from foray.game.world import world_of

        ticks = fuel = traffic = 0
        while self.state.result is None:
            if ticks >= SLICE_TICKS or fuel >= SLICE_FUEL or traffic >= SLICE_BYTES:
                return Pause.SLICE_OVER
            if not self.red.answered:
                # Copying a text that has only just been written would stall the processor, so both are written first.
                for seat in (self.red, self.blue):
                    seat.shown = seat.briefer.text_of(world_of(self.observer, seat.team))
            for seat in (self.red, self.blue):
                if seat.answered:
                    continue
                caller = seat.caller
                if caller is None:
                    return Pause.RED_TO_ACT if seat.team is Team.RED else Pause.BLUE_TO_ACT
                traffic += len(seat.shown) + seat.ask(caller, seat.shown)
                fuel += caller.fuel_used
            self._settle()
            ticks += 1
        return Pause.FINISHED

    def world(self) -> bytes:
        """The world of the side that is to act."""
        return bytes(self._to_act().shown)

    def answer(self, action: memoryview, fuel: int, log: memoryview) -> None:
        seat = self._to_act()
        seat.accept(action, fuel)
        seat.keep_log(log)

    def forfeit(self, failure: Failure, fuel: int, log: memoryview) -> None:
        seat = self._to_act()
        seat.fail(failure, fuel)
        seat.keep_log(log)

    def tick(self) -> int:
        return self.state.tick

    def result(self) -> Result | None:
        return self.state.result

    def moves(self) -> bytes:
        return bytes(self.packed_moves)

    @seldom_called  # Pasted into its export, which is not optimised, this loop would be slow.
    def report(self, team: Team) -> SeatReport:
        seat = self._seat(team)
        peak = total = 0
        for fuel in seat.fuel:
            peak, total = max(peak, fuel), total + fuel
        return SeatReport(seat.failure, peak, total, seat.log_ends, seat.log_bytes_dropped)

    @seldom_called
    def copy_fuel(self, team: Team, words: memoryview) -> int:
        """Write the fuel of each tick as a 64-bit word, which crosses far sooner than JSON, and say how many."""
        fuel = self._seat(team).fuel
        assert len(words) >= 8 * len(fuel)
        for tick, burned in enumerate(fuel):
            store_word(address_of(words) + 8 * tick, burned)
        return len(fuel)

    def log(self, team: Team) -> bytes:
        return bytes(self._seat(team).log)

    def invalid_action(self, team: Team) -> bytes:
        return self._seat(team).invalid_action

    def _settle(self) -> None:
        """Both sides have answered: play the tick, unless either failed."""
        from foray.game.tick import play_tick

        red, blue = self.red, self.blue
        if red.failure is None and blue.failure is None:
            if (played := len(self.packed_moves)) < len(self.opening):
                red.action = action_at(self.opening, played)
                blue.action = action_at(self.opening, played + ANTS_PER_TEAM)
            append_tick(self.packed_moves, red.action, blue.action)
            play_tick(self.state, red.action, blue.action)
            red.answered = blue.answered = False
        elif red.failure is None:
            self.state.end(Ending.FORFEIT, Team.RED)
        elif blue.failure is None:
            self.state.end(Ending.FORFEIT, Team.BLUE)
        else:
            self.state.end(Ending.FORFEIT, None)

    def _to_act(self) -> "Seat":
        return self.blue if self.red.answered else self.red

    def _seat(self, team: Team) -> "Seat":
        return self.red if team is Team.RED else self.blue
