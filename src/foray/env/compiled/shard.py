"""The slots of a batch that one thread steps."""

from foray.env.compiled.addresses import ObservationAddresses
from foray.env.compiled.handoff import Handoff
from foray.env.compiled.opponent_seat import OpponentSeat
from foray.env.compiled.prefetch import prefetch_ahead
from foray.env.compiled.slot import EpisodeSettings, Slot, StepAddresses
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.game.outcome import Ending, Result
from foray.game.state import start
from foray.sandbox.compiled.calls import Handles
from foray.typed import wrapping_add

# Garbage is collected between calls, so a call pauses once it has made this much maze.
TILES_PER_CALL = 16_384
DONE = -1


class Shard:
    """The first shard has the other shards' handoffs, and `lead`s. Each of those has its own, and `follow`s.

    Both take the slot to go on from, 0 at first, and return that of the next call or DONE.
    """

    def __init__(
        self,
        settings: EpisodeSettings,
        count: int,
        observations_at: ObservationAddresses,
        step_at: StepAddresses,
        handoffs: list[Handoff],
    ) -> None:
        opening = start(settings.layout, settings.rules, settings.simulation)
        self.slots = [
            Slot(settings, opening, observations_at.later(index), step_at.later(index)) for index in range(count)
        ]
        self.opponents: dict[int, OpponentSeat] = {}
        self.handoffs = handoffs
        self.area = observations_at.width * observations_at.height
        self.tiles_made = 0

    def lead(self, first: int) -> int:
        """Take one step, together with the other shards."""
        if first == 0:
            for handoff in self.handoffs:
                handoff.hand_over()
        following = self._step(first)
        if following == DONE:
            self.wait_for_others()
        return following

    def follow(self, first: int) -> int:
        """Take the step that was handed over, and more for as long as they come quickly."""
        handoff = self.handoffs[0]
        while (first := self._step(first)) == DONE:
            handoff.hand_back()
            if not handoff.comes_soon():
                break
            first = 0
        return first

    def wait_for_others(self) -> None:
        for handoff in self.handoffs:
            handoff.wait_until_idle()

    def reseed(self, rng_seed: int) -> None:
        for index, slot in enumerate(self.slots):
            slot.reseed(wrapping_add(rng_seed, index))

    def abandon(self) -> None:
        """Have the next step restart every slot."""
        for slot in self.slots:
            slot.is_due = True

    def forfeit(self, index: int, team: Team) -> None:
        self.slots[index].state.end(Ending.FORFEIT, team.other)

    def seat_opponent(self, index: int, team: Team, handles: Handles | None, limits: Limits) -> None:
        """Give the episode that has just begun in a slot its opponent."""
        self.opponents[index] = OpponentSeat(self.slots[index], team, handles, limits)

    def ask_opponent(self, index: int) -> bool:
        return self.opponents[index].ask()

    def opponent_world(self, index: int) -> bytes:
        return bytes(self.opponents[index].world())

    def accept_opponent_action(self, index: int, action: memoryview) -> bool:
        return self.opponents[index].accept(action)

    def opponent_failure(self, index: int) -> Failure | None:
        return self.opponents[index].seat.failure

    def opponent_invalid_action(self, index: int) -> bytes:
        return self.opponents[index].seat.invalid_action

    def opponent_log(self, index: int) -> bytes:
        """What a wasm opponent printed in its latest tick."""
        return bytes(self.opponents[index].seat.log)

    def rng_seed(self, index: int) -> int:
        return self.slots[index].rng_seed

    def move_codes(self, index: int) -> bytes:
        return bytes(self.slots[index].move_codes)

    def result(self, index: int) -> Result | None:
        return self.slots[index].state.result

    def _step(self, first: int) -> int:
        for index in range(first, len(self.slots)):
            slot = self.slots[index]
            if not slot.is_due:
                prefetch_ahead(self.slots, index)
                slot.step()
            elif self.tiles_made >= TILES_PER_CALL and index > first:
                self.tiles_made = 0
                return index
            else:
                slot.restart()
                self.tiles_made += self.area
        return DONE
