"""The slots of a batch that one thread steps."""

from foray.env.compiled.handoff import Handoff
from foray.env.compiled.page import Page, PageAddresses
from foray.env.compiled.prefetch import prefetch_ahead, prefetch_sides
from foray.env.compiled.seats import CheckedSide, Seats
from foray.env.compiled.slot import EpisodeSettings, Slot, StepAddresses
from foray.env.compiled.whole_view import whole_view
from foray.formats.compiled.failure import Failure
from foray.formats.compiled.limits import Limits
from foray.game.basics import Team
from foray.game.observation.planes import WORD
from foray.game.outcome import Ending, Result
from foray.game.state import start
from foray.sandbox.compiled.calls import Handles
from foray.typed import wrapping_add
from foray.typed.foreign import load_word

# Garbage is collected and Ctrl-C is seen between calls, so a call pauses after as much effort as it takes to make
# this many tiles of maze.
EFFORT_PER_CALL = 65_536
SEARCHES_PER_MAZE = 16
FUEL_PER_TILE = 1024
DONE = -1

# The jobs. Any number from 0 up asks the seats of that number for their moves.
STEP = -1
RESTART = -2
DRAW = -3
QUIT = -4


class Shard:
    """The first shard has the other shards' handoffs, and `lead`s. Each of those has its own, and `follow`s.

    Both take the slot to go on from, 0 at first, and return that of the next call or DONE. `orders` is the address of
    three words: the job to do, the number of the page to draw on, and 0 or the address of an array into which the
    caller's planes are copied as they are drawn.
    """

    def __init__(
        self, settings: EpisodeSettings, count: int, step_at: StepAddresses, orders: int, handoffs: list[Handoff]
    ) -> None:
        opening = start(settings.layout, settings.rules, settings.simulation)
        self.slots = [Slot(settings, opening, step_at.later(index)) for index in range(count)]
        self.pages: list[Page] = []
        self.seats: list[Seats] = []
        self.opponents: Seats | None = None
        self.orders = orders
        self.handoffs = handoffs
        self.width, self.height = settings.layout.width, settings.layout.height
        self.search_effort = 1 + self.width * self.height // SEARCHES_PER_MAZE
        self.effort = 0

    def lead(self, first: int) -> int:
        """Do one job, together with the other shards."""
        if first == 0:
            for handoff in self.handoffs:
                handoff.hand_over()
        self.effort = 0
        following = self._work(first)
        if following == DONE:
            self.wait_for_others()
        return following

    def follow(self, first: int) -> int:
        """Do the job that was handed over, and more for as long as they come quickly."""
        handoff, self.effort, earlier = self.handoffs[0], 0, 0
        while (first := self._work(first)) == DONE:
            handoff.hand_back()
            if not handoff.comes_soon(min(self.effort - earlier, EFFORT_PER_CALL)) or load_word(self.orders) == QUIT:
                break
            first, earlier = 0, self.effort
        return first

    def wait_for_others(self) -> None:
        for handoff in self.handoffs:
            handoff.wait_until_idle(min(self.effort, EFFORT_PER_CALL))

    def set_page(self, number: int, at: PageAddresses) -> None:
        """Add the next page, or move one that there is."""
        if number == len(self.pages):
            self.pages.append(Page(at, len(self.slots), self.width, self.height))
        else:
            self.pages[number].move_to(at)

    def reseed(self, rng_seed: int) -> None:
        for index, slot in enumerate(self.slots):
            slot.reseed(wrapping_add(rng_seed, index))

    def abandon(self) -> None:
        """Make every slot due for a restart."""
        for slot in self.slots:
            slot.is_due = True

    def forfeit(self, index: int, team: Team) -> None:
        self.slots[index].state.end(Ending.FORFEIT, team.other)

    def add_seats(self, team: Team, bots: list[int], actions: int, failed: int, are_opponents: bool) -> None:
        """Opponents are asked in every step, and forfeit if they fail."""
        self.seats.append(Seats(team, bots, len(self.slots), actions, failed))
        if are_opponents:
            self.opponents = self.seats[-1]

    def seat(self, seats: int, index: int, handles: Handles | None, limits: Limits) -> None:
        """Give a slot's episode a side that Python has started."""
        slot = self.slots[index]
        self.seats[seats].seat(index, slot, CheckedSide(slot, self.seats[seats].team, handles, limits))

    def world(self, seats: int, index: int) -> bytes:
        return bytes(self.seats[seats].checked_side(index).world())

    def accept(self, seats: int, index: int, action: memoryview) -> None:
        self.seats[seats].checked_side(index).seat.accept(action, 0)

    def fail(self, seats: int, index: int, failure: Failure) -> None:
        self.seats[seats].checked_side(index).seat.fail(failure, 0)

    def failure(self, seats: int, index: int) -> Failure | None:
        return self.seats[seats].checked_side(index).seat.failure

    def invalid_action(self, seats: int, index: int) -> bytes:
        return self.seats[seats].checked_side(index).seat.invalid_action

    def log(self, seats: int, index: int) -> bytes:
        """What a wasm side printed in its latest tick."""
        return bytes(self.seats[seats].checked_side(index).seat.log)

    def rng_seed(self, index: int) -> int:
        return self.slots[index].rng_seed

    def move_codes(self, index: int) -> bytes:
        return bytes(self.slots[index].move_codes)

    def result(self, index: int) -> Result | None:
        return self.slots[index].state.result

    def whole_view(self, index: int) -> bytes:
        return whole_view(self.slots[index].state)

    def origin(self, index: int) -> tuple[int, int]:
        return self.slots[index].origin

    def restart_from(self, index: int, origin: tuple[int, int]) -> None:
        self.slots[index].restart_from(origin)

    def catch_up(self, index: int, move_codes: memoryview, shows_opponent: bool) -> None:
        """Play ticks that were played before. An opponent that is shown them comes to remember what it did then."""
        slot, opponents = self.slots[index], self.opponents
        for offset in range(0, len(move_codes), 2):
            if shows_opponent and opponents is not None:
                opponents.ask(index, slot)
            slot.play(move_codes[offset], move_codes[offset + 1])
        slot.settle()

    def _work(self, first: int) -> int:
        job, page = load_word(self.orders), self.pages[load_word(self.orders + WORD)]
        slots, opponents, copies = self.slots, self.opponents, load_word(self.orders + 2 * WORD)
        for index in range(first, len(slots)):
            if self.effort >= EFFORT_PER_CALL and index > first:
                return index
            slot = slots[index]
            if job == STEP and not slot.is_due:
                prefetch_ahead(slots, page.writers, index)
                if opponents is not None and not self._ask(opponents, index):
                    self.forfeit(index, opponents.team)
                slot.step()
            elif job >= 0:
                if not slot.is_due:
                    self._ask(self.seats[job], index)
                continue
            elif job == QUIT:
                break
            elif job != DRAW:
                if not slot.is_due:
                    continue
                slot.restart()
                self.effort += self.width * self.height
            page.draw(index, slot)
            if copies:
                page.copy_planes(index, copies)
            if page.has_extras:
                page.draw_extras(index)
                self.effort += self.search_effort
        return DONE

    def _ask(self, seats: Seats, index: int) -> bool:
        prefetch_sides(seats.native, index)
        has_answered = seats.ask(index, self.slots[index])
        self.effort += self.search_effort + seats.fuel_burned // FUEL_PER_TILE
        seats.fuel_burned = 0
        return has_answered
