"""The opponent's seat in one episode. It checks answers just as a match does."""

from foray.env.compiled.slot import Slot
from foray.formats.compiled.limits import Limits
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.observation.moves import numbers_of
from foray.game.observer import Observer
from foray.game.world import world_of
from foray.match.compiled.seat import Seat
from foray.sandbox.compiled.calls import Handles
from foray.typed.foreign import view_at
from foray.typed.json import encode_into


class OpponentSeat:
    """`ask` and `accept` write the opponent's moves among the slot's actions, or return False if it has failed."""

    def __init__(self, slot: Slot, team: Team, handles: Handles | None, limits: Limits) -> None:
        self.seat = Seat(team, handles, limits)
        self.observer = Observer(slot.state, rng_seed=slot.rng_seed)
        self.actions = slot.step_at.actions + (0 if team is Team.RED else ANTS_PER_TEAM)
        self.shown = bytearray()

    def world(self) -> bytearray:
        self.shown.clear()
        encode_into(world_of(self.observer, self.seat.team), self.shown)
        return self.shown

    def ask(self) -> bool:
        """Have a wasm side answer."""
        seat, caller = self.seat, self.seat.caller
        assert caller is not None
        seat.log.clear()
        seat.log_ends.clear()
        seat.ask(caller, self.world())
        return self._hand_in()

    def accept(self, action: memoryview) -> bool:
        """Take the answer of any other side."""
        self.seat.accept(action, 0)
        return self._hand_in()

    def _hand_in(self) -> bool:
        self.seat.fuel.clear()
        actions = view_at(self.actions, ANTS_PER_TEAM)
        for ant, number in enumerate(numbers_of(self.seat.action, self.seat.team)):
            actions[ant] = number
        return self.seat.failure is None
