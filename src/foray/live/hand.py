"""A person as a side of a match. The side is given worlds like any other, and they are all that it has to pass on."""

from collections.abc import Callable, Generator
from dataclasses import replace

import msgspec

from foray.formats.compiled.failure import Failure, Reason
from foray.formats.compiled.limits import MAX_ACTION_BYTES, Limits
from foray.game.action import Action, ActionMessage
from foray.game.basics import Dir, Team
from foray.game.world import World
from foray.live.mailbox import Mailbox
from foray.live.messages import Choose, Command, HandBack, Head, Heading, Look, Resign, Send, Step, Tick, Update
from foray.live.steering import Steering
from foray.sandbox.bot import Bot
from foray.sandbox.side import Side, Turn

MOST_TICKS_WAITED = 16
"""How long a step waits for an ant's charge. Under some rules an ant never has any."""
RESIGNATION = Failure(Reason.RESIGNED, "the match was stopped by hand")


class Hand(Side):
    """A person and the bot that helps them, for one match. It is not metered, so it can never win on fuel.

    Only the helper is shown the worlds before `first_tick`. Then `on_ready` is called, and the mailbox is read.
    """

    _helper_side: Side
    _steering: Steering

    def __init__(
        self, helper: Bot, heading: Heading, first_tick: int, mailbox: Mailbox, on_ready: Callable[[], None]
    ) -> None:
        self.name = heading.participants.of(heading.team)
        self._helper = helper
        self._heading = heading
        self._first_tick = first_tick
        self._mailbox = mailbox
        self._on_ready = on_ready
        self._tick = -1
        self._first_world = self._world = b""
        self._unsent: list[bytes] = []
        self._under_way: Generator[None, None, None] | None = None
        """The command that is being carried out. It yields each time that it needs a tick to be played."""

    def start(self, team: Team, rng_seed: int, limits: Limits) -> Side:
        self._helper_side = self._helper.start(team, rng_seed, limits)
        return self

    def turn(self, world: bytes) -> Turn:
        self._tick += 1
        self._first_world, self._world = self._first_world or world, world
        if self._tick < self._first_tick:
            return self._helper_side.turn(world)
        self._see(msgspec.json.decode(world, type=World))
        # The page has its answer before the helper thinks, so that the two overlap.
        needs_tick = self._carry_on()
        advice = self._helper_side.turn(world)
        if (advised := _action_of(advice)) is None:
            return advice
        while not needs_tick:
            command = self._mailbox.next_command()
            if isinstance(command, Resign):
                return replace(advice, failure=RESIGNATION)
            self._under_way = self._obey(command)
            needs_tick = self._carry_on()
        return replace(advice, action=msgspec.json.encode(self._steering.action(advised).message()))

    def _see(self, world: World) -> None:
        if self._tick == self._first_tick:
            self._steering = Steering(world)
            self._on_ready()
        else:
            self._steering.see(world)
            self._unsent.append(self._world)

    def _carry_on(self) -> bool:
        """Go on with the command under way, and say whether it needs a tick. Once it is done, it is answered."""
        if self._under_way is None:
            return False
        for _ in self._under_way:
            return True
        worlds, steering = [msgspec.Raw(world) for world in self._unsent or [self._world]], self._steering
        self._under_way, self._unsent = None, []
        self._mailbox.answer(Update(self._heading, self._tick, worlds, steering.steered, steering.routes()))
        return False

    def _obey(self, command: Command) -> Generator[None, None, None]:
        steering = self._steering
        match command:
            case Look():
                self._unsent = [self._first_world, self._world]
            case Choose(ant):
                steering.choose(ant)
            case HandBack():
                steering.hand_back()
            case Send(tile):
                steering.send(tile)
            case Head(way):
                steering.head(way)
            case Tick():
                yield
            case Step(way):
                steering.halt()
                steering.head(way)
                if way is not Dir.STOP:
                    yield from self._wait_for_charge()
                yield
                steering.halt()
                yield from self._wait_for_charge()

    def _wait_for_charge(self) -> Generator[None, None, None]:
        for _ in range(MOST_TICKS_WAITED):
            if self._steering.can_move:
                return
            yield


def _action_of(turn: Turn) -> Action | None:
    """The action in a turn, or None if the match would make the side forfeit for it."""
    if turn.failure is not None or len(turn.action) > MAX_ACTION_BYTES:
        return None
    try:
        return msgspec.json.decode(turn.action, type=ActionMessage).action()
    except (ValueError, RecursionError):
        return None
