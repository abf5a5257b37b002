"""The judge: it runs any blob as the Arcade's hosts do, and turns every failure into a reject value."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from struct import unpack
from typing import Generic, Self, TypeAlias, TypeVar

from foray.arcade.blob import Blob
from foray.arcade.instance import CallFailed, Cause, Instance, Meter
from foray.arcade.kit.constants import NO_HANDLE, NO_MASK, NO_TURN, TOO_SMALL, UNDECIDED, WEIGHT_BYTES

T = TypeVar("T")

Explainer: TypeAlias = Callable[[Callable[["Judge"], object]], str | None]
"""It is given a function that makes a trapping call again on another judge, and names the exception behind the trap."""


class Mode(StrEnum):
    CHAIN = "chain"
    """A fresh instance for each parsed state, and nothing is ever freed."""
    BROWSER = "browser"
    """One instance for good. Every buffer is freed and every handle released."""


@dataclass(slots=True, unsafe_hash=True)
class Answer(Generic[T]):
    """What a call came to. With a `failure`, the value is the export's reject value; None stands for no bytes."""

    value: T
    failure: CallFailed | None = None


class Judge:
    """Calls a blob. No blob can make it raise.

    For example: `with judge.parse(2, judge.initial_state(2).value) as parsed: parsed.whose_turn().value`.
    """

    def __init__(self, blob: Blob, mode: Mode = Mode.CHAIN, explainer: Explainer | None = None) -> None:
        self.blob = blob
        self.mode = mode
        self.meter = Meter()
        self.frees = mode is Mode.BROWSER
        self._shared: Instance | None = None
        self._explainer = explainer

    def initial_state(self, seats: int, cfg: bytes = b"") -> Answer[bytes | None]:
        try:
            return Answer(self.transition(self.instance(), "arcade_initial_state", seats, cfg))
        except CallFailed as failure:
            return Answer(None, self.explained(failure, lambda judge: judge.initial_state(seats, cfg)))

    def parse(self, seats: int, state: bytes) -> "Parsed":
        """A handle on a state, to use in a `with` block. If it was rejected, so is every call on it."""
        try:
            instance = self.instance()
            address = instance.allocate(len(state), state)
            try:
                handle = instance.call("arcade_parse_state", seats, address, len(state))
            finally:
                self._free(instance, address, len(state))
        except CallFailed as failure:
            return Parsed(self, seats, self.explained(failure, lambda judge: judge.parse(seats, state)))
        if handle == NO_HANDLE:
            return Parsed(self, seats, CallFailed(Cause.REJECTED, "`arcade_parse_state` rejected the state"))
        if handle < 0:
            return Parsed(self, seats, CallFailed(Cause.ANSWER, f"`arcade_parse_state` returned {handle}"))
        return Parsed(self, seats, instance, handle, state)

    def instance(self) -> Instance:
        """The instance for the next state. It raises CallFailed."""
        if not self.frees:
            return Instance(self.blob, self.meter, is_brief=True)
        self._shared = self._shared or Instance(self.blob, self.meter)
        return self._shared

    @contextmanager
    def buffer(self, instance: Instance, size: int, content: bytes = b"") -> Iterator[int]:
        """Lend a buffer in the blob's memory. It raises CallFailed."""
        address = instance.allocate(size, content)
        try:
            yield address
        finally:
            self._free(instance, address, size)

    def transition(self, instance: Instance, name: str, subject: int, given: bytes | int) -> bytes:
        """Call an export that writes a state. It raises CallFailed."""
        if isinstance(given, int):
            return self.output(instance, name, self.blob.limits.output_bytes, subject, given)
        address = instance.allocate(len(given), given)
        try:
            return self.output(instance, name, self.blob.limits.output_bytes, subject, address, len(given))
        finally:
            self._free(instance, address, len(given))

    def output(self, instance: Instance, name: str, room: int, *arguments: int) -> bytes:
        """Call an export whose last two parameters are a buffer that it writes to. It raises CallFailed."""
        address = instance.allocate(room)
        try:
            length = instance.call(name, *arguments, address, room)
            if length == TOO_SMALL or length > room:
                raise CallFailed(Cause.ANSWER, f"`{name}` returned {length}: it needs more than {room:,} bytes")
            if length < 0:
                raise CallFailed(Cause.REJECTED, f"`{name}` returned {length}")
            return instance.read(address, length)
        finally:
            self._free(instance, address, room)

    def explained(self, failure: CallFailed, again: Callable[["Judge"], object]) -> CallFailed:
        """The failure to hand over. If it is a trap whose exception can be learned, it names that exception."""
        if failure.cause is Cause.TRAP and self._explainer and (exception := self._explainer(again)):
            return CallFailed(Cause.TRAP, f"{str(failure).partition(' trapped')[0]} raised {exception}")
        return failure.detached()

    def _free(self, instance: Instance, address: int, size: int) -> None:
        if self.frees:
            instance.call("arcade_free", address, size)


class Parsed:
    """A state that the blob has parsed, or has refused to."""

    def __init__(
        self, judge: Judge, seats: int, home: Instance | CallFailed, handle: int = NO_HANDLE, state: bytes = b""
    ) -> None:
        self.judge = judge
        self.seats = seats
        self.handle = handle
        self.state = state
        self.failure = home if isinstance(home, CallFailed) else None
        self._home = home

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.judge.frees:
            self.release()

    def release(self) -> Answer[int]:
        return self._query("arcade_release", 0)

    def is_valid(self) -> Answer[bool]:
        return self._flag("arcade_is_valid")

    def whose_turn(self) -> Answer[int]:
        return self._query("arcade_whose_turn", NO_TURN)

    def turn_count(self) -> Answer[int]:
        return self._query("arcade_turn_count", 0)

    def is_finished(self) -> Answer[bool]:
        return self._flag("arcade_is_finished")

    def winner(self) -> Answer[int]:
        return self._query("arcade_winner", UNDECIDED)

    def ejected_mask(self) -> Answer[int]:
        return self._query("arcade_ejected_mask", NO_MASK)

    def share_weights(self) -> Answer[tuple[int, ...] | None]:
        """One weight for each seat, whatever they add up to."""

        def ask(parsed: Parsed, instance: Instance) -> tuple[int, ...]:
            name, size, room = "arcade_share_weights", WEIGHT_BYTES * self.seats, instance.blob.limits.weights_bytes
            if misfit := instance.blob.misfits.get(name):
                raise CallFailed(Cause.EXPORT, misfit)
            with parsed.judge.buffer(instance, room) as address:
                length = instance.call(name, parsed.handle, address, room)
                if length <= 0:
                    raise CallFailed(Cause.REJECTED, f"`{name}` returned {length}")
                if length != size or length > room:
                    raise CallFailed(Cause.WEIGHTS, f"`{name}` returned {length}, and {self.seats} seats need {size}")
                return unpack(f"<{self.seats}H", instance.read(address, length))

        return self._answer(ask, None)

    def apply_move(self, move: bytes) -> Answer[bytes | None]:
        name = "arcade_apply_move"
        return self._answer(lambda parsed, instance: parsed.judge.transition(instance, name, parsed.handle, move), None)

    def resolve_timeout(self, seat: int) -> Answer[bytes | None]:
        name = "arcade_resolve_timeout"
        return self._answer(lambda parsed, instance: parsed.judge.transition(instance, name, parsed.handle, seat), None)

    def ask_helper(self, name: str, room: int) -> Answer[bytes | None]:
        """The bytes that a helper export writes about the state."""
        return self._answer(lambda parsed, instance: parsed.judge.output(instance, name, room, parsed.handle), None)

    def _query(self, name: str, reject_value: int) -> Answer[int]:
        # This is `_answer` without its closures, since most of a check's calls are queries.
        if isinstance(home := self._home, CallFailed):
            return Answer(reject_value, home)
        try:
            return Answer(home.call(name, self.handle))
        except CallFailed as failure:
            return Answer(reject_value, self._explained(failure, lambda parsed: parsed._query(name, reject_value)))

    def _flag(self, name: str) -> Answer[bool]:
        answer = self._query(name, 0)
        if answer.value not in (0, 1):
            return Answer(False, CallFailed(Cause.ANSWER, f"`{name}` returned {answer.value}, and not 0 or 1"))
        return Answer(answer.value == 1, answer.failure)

    def _answer(self, ask: Callable[["Parsed", Instance], T], reject_value: T) -> Answer[T]:
        if isinstance(self._home, CallFailed):
            return Answer(reject_value, self._home)
        try:
            return Answer(ask(self, self._home))
        except CallFailed as failure:
            return Answer(reject_value, self._explained(failure, lambda parsed: parsed._answer(ask, reject_value)))

    def _explained(self, failure: CallFailed, again: Callable[["Parsed"], object]) -> CallFailed:
        return self.judge.explained(failure, lambda judge: again(judge.parse(self.seats, self.state)))
