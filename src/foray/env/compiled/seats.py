"""The bots that answer for one team in the slots of a shard."""

from foray.env.compiled.native_side import NOT_NATIVE, NativeSide
from foray.env.compiled.slot import Slot
from foray.formats.compiled.limits import Limits
from foray.game.action import Action
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import number_of
from foray.game.observer import Observer
from foray.game.world import world_of
from foray.match.compiled.seat import Seat
from foray.sandbox.compiled.calls import Handles
from foray.typed.foreign import view_at


class CheckedSide:
    """A side that is shown its worlds, and whose answers are checked just as in a match."""

    def __init__(self, slot: Slot, team: Team, handles: Handles | None, limits: Limits) -> None:
        self.seat = Seat(team, handles, limits)
        self.observer = Observer(slot.state, rng_seed=slot.rng_seed)

    def world(self) -> bytearray:
        return self.seat.briefer.text_of(world_of(self.observer, self.seat.team))

    def ask(self) -> int:
        """Have a wasm side answer, and return the fuel that it burned. Python has answered for any other already."""
        seat, caller = self.seat, self.seat.caller
        if caller is not None and seat.failure is None:
            seat.log.clear()
            seat.log_ends.clear()
            seat.ask(caller, self.world())
        fuel = sum(seat.fuel)
        seat.fuel.clear()
        return fuel


class Seats:
    """Each episode draws one of `bots`, which are places in NATIVE_BOTS or NOT_NATIVE.

    Native sides are started here, and Python seats the others. Moves go to `actions`, which has a row of six for each
    slot, and a side that fails sets its slot's byte in `failed`.
    """

    def __init__(self, team: Team, bots: list[int], slots: int, actions: int, failed: int) -> None:
        self.team = team
        self.bots = bots
        self.actions = view_at(actions, slots * 2 * ANTS_PER_TEAM)
        self.failed = view_at(failed, slots)
        self.episodes = [0] * slots
        """The episode that each slot's side was started for."""
        self.native: list[NativeSide | None] = [None for _ in range(slots)]
        self.checked: list[CheckedSide | None] = [None for _ in range(slots)]
        self.fuel_burned = 0

    def seat(self, index: int, slot: Slot, side: CheckedSide) -> None:
        self.episodes[index], self.native[index], self.checked[index] = slot.episode, None, side

    def checked_side(self, index: int) -> CheckedSide:
        side = self.checked[index]
        assert side is not None
        return side

    def ask(self, index: int, slot: Slot) -> bool:
        """Write the moves of a slot's side, or return False if it has failed."""
        if self.episodes[index] != slot.episode:
            bot = self.bots[slot.draw % len(self.bots)]
            self.episodes[index], self.checked[index] = slot.episode, None
            self.native[index] = None if bot == NOT_NATIVE else NativeSide(bot, self.team, slot.state, slot.rng_seed)
        if (native := self.native[index]) is not None:
            self._write(index, native.turn())
        elif (checked := self.checked[index]) is not None:
            self.fuel_burned += checked.ask()
            if checked.seat.failure is not None:
                self.failed[index] = 1
                return False
            self._write(index, checked.seat.action)
        return True

    def _write(self, index: int, action: Action) -> None:
        first, team = (2 * index + (self.team is Team.BLUE)) * ANTS_PER_TEAM, self.team
        self.actions[first] = number_of(action.first, team)
        self.actions[first + 1] = number_of(action.second, team)
        self.actions[first + 2] = number_of(action.third, team)
