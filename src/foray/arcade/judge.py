"""The judge: it runs any blob as the Arcade's hosts do, and turns every failure into a reject value."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from struct import unpack
from typing import Any, Generic, Self, TypeAlias, TypeVar

from foray.arcade.blob import Blob
from foray.arcade.instance import BlobInstance, CallFailed, Cause, Meter
from foray.arcade.kit.constants import NO_HANDLE, NO_MASK, NO_TURN, TOO_SMALL, UNDECIDED, WEIGHT_BYTES
from foray.arcade.script import Step

T = TypeVar("T")

REJECT_VALUES = {
    "arcade_is_valid": False,
    "arcade_whose_turn": NO_TURN,
    "arcade_turn_count": 0,
    "arcade_is_finished": False,
    "arcade_winner": UNDECIDED,
    "arcade_ejected_mask": NO_MASK,
    "arcade_release": 0,
}
"""Of the exports that take only a handle. Those with False must answer 0 or 1."""
QUERIES = tuple(REJECT_VALUES)[:-1]

Explainer: TypeAlias = Callable[[Callable[["Judge"], object]], str | None]
"""It is given a function that makes a trapping call again on another judge, and names the exception behind the trap."""


class Mode(StrEnum):
    CHAIN = "chain"
    """A fresh instance for each parsed state, and nothing is ever freed."""
    BROWSER = "browser"
    """One instance for good. Every buffer is freed and every handle released."""


@dataclass(slots=True, unsafe_hash=True)
class BlobAnswer(Generic[T]):
    """What a call came to. With a `failure`, the value is the export's reject value; None stands for no bytes."""

    value: T
    failure: CallFailed | None = None


class Judge:
    """Calls a blob. No blob can make it raise.

    For example: `with judge.parse(2, judge.initial_state(2).value) as parsed: parsed.whose_turn().value`.
    """

    def __init__(
        self, blob: Blob, mode: Mode = Mode.CHAIN, explainer: Explainer | None = None, meter: Meter | None = None
    ) -> None:
        self.blob = blob
        self.mode = mode
        self.meter = Meter() if meter is None else meter
        self.frees = mode is Mode.BROWSER
        self._shared: BlobInstance | None = None
        self._explainer = explainer

    def initial_state(self, seats: int, cfg: bytes = b"") -> BlobAnswer[bytes | None]:
        instance = self.instance()
        state = instance if isinstance(instance, CallFailed) else _written(instance, seats, "arcade_initial_state", cfg)
        if isinstance(state, CallFailed):
            return BlobAnswer(None, self.explained(state, lambda judge: judge.initial_state(seats, cfg)))
        return BlobAnswer(state)

    def parse(self, seats: int, state: bytes) -> "Parsed":
        """A handle on a state, to use in a `with` block. If it was rejected, so is every call on it."""
        instance = self.instance()
        handle = instance if isinstance(instance, CallFailed) else instance.parse(seats, state)
        if isinstance(handle, CallFailed):
            return Parsed(self, seats, self.explained(handle, lambda judge: judge.parse(seats, state)))
        if handle == NO_HANDLE:
            return Parsed(self, seats, CallFailed(Cause.REJECTED, "`arcade_parse_state` rejected the state"))
        if handle < 0:
            return Parsed(self, seats, CallFailed(Cause.ANSWER, f"`arcade_parse_state` returned {handle}"))
        return Parsed(self, seats, instance, handle, state)

    def instance(self) -> BlobInstance | CallFailed:
        """The instance for the next state."""
        try:
            instance = self._shared or BlobInstance(self.blob, self.meter, frees=self.frees)
        except CallFailed as failure:
            # Its traceback would keep the instance and its memory alive.
            return failure.with_traceback(None)
        self._shared = instance if self.frees else None
        return instance

    def explained(self, failure: CallFailed, again: Callable[["Judge"], object]) -> CallFailed:
        """The failure to hand over. If it is a trap whose exception can be learned, it names that exception."""
        if failure.cause is Cause.TRAP and self._explainer and (exception := self._explainer(again)):
            return CallFailed(Cause.TRAP, f"{str(failure).partition(' trapped')[0]} raised {exception}")
        return failure

    def lending_failure(self, *buffers: tuple[int, bytes]) -> CallFailed | None:
        """Have the blob lend a buffer of each size, put its content there, and give them all back."""
        if isinstance(instance := self.instance(), CallFailed):
            return instance
        lent = []
        for size, content in buffers:
            if isinstance(address := instance.lend(size, content), CallFailed):
                return address
            lent.append((address, size))
        return next(filter(None, (instance.give_back(*each) for each in reversed(lent))), None)


class Parsed:
    """A state that the blob has parsed, or has refused to."""

    def __init__(
        self, judge: Judge, seats: int, home: BlobInstance | CallFailed, handle: int = NO_HANDLE, state: bytes = b""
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

    def release(self) -> CallFailed | None:
        return self._query("arcade_release").failure

    def is_valid(self) -> BlobAnswer[bool]:
        return self._query("arcade_is_valid")

    def whose_turn(self) -> BlobAnswer[int]:
        return self._query("arcade_whose_turn")

    def turn_count(self) -> BlobAnswer[int]:
        return self._query("arcade_turn_count")

    def is_finished(self) -> BlobAnswer[bool]:
        return self._query("arcade_is_finished")

    def winner(self) -> BlobAnswer[int]:
        return self._query("arcade_winner")

    def ejected_mask(self) -> BlobAnswer[int]:
        return self._query("arcade_ejected_mask")

    def queries(self, names: tuple[str, ...] = QUERIES) -> list[BlobAnswer[Any]]:
        """The answers of several exports that take only the handle. Asking for them together is much quicker."""
        if isinstance(self._home, CallFailed):
            return [BlobAnswer(REJECT_VALUES[name], self._home) for name in names]
        return list(map(self._checked, names, self._home.query(names, self.handle)))

    def share_weights(self) -> BlobAnswer[tuple[int, ...] | None]:
        """One weight for each seat, whatever they add up to."""
        return self._output(_weights, self.seats)

    def apply_move(self, move: bytes) -> BlobAnswer[bytes | None]:
        return self._output(_written, "arcade_apply_move", move)

    def resolve_timeout(self, seat: int) -> BlobAnswer[bytes | None]:
        return self._output(_written, "arcade_resolve_timeout", seat)

    def take(self, step: Step, late_seat: int) -> BlobAnswer[bytes | None]:
        """Apply a move, or resolve a timeout of `late_seat`."""
        return self.resolve_timeout(late_seat) if step is None else self.apply_move(step)

    def ask_helper(self, name: str, room: int) -> BlobAnswer[bytes | None]:
        """The bytes that a helper export writes about the state."""
        return self._output(_written, name, b"", room)

    def _query(self, name: str) -> BlobAnswer[Any]:
        return self.queries((name,))[0]

    def _checked(self, name: str, result: int | CallFailed) -> BlobAnswer[Any]:
        if isinstance(result, CallFailed):
            return BlobAnswer(REJECT_VALUES[name], self._explained(result, lambda parsed: parsed._query(name)))
        if REJECT_VALUES[name] is not False:
            return BlobAnswer(result)
        if result in (0, 1):
            return BlobAnswer(result == 1)
        return BlobAnswer(False, CallFailed(Cause.ANSWER, f"`{name}` returned {result}, and not 0 or 1"))

    def _output(self, ask: Callable[..., T | CallFailed], *arguments: object) -> BlobAnswer[T | None]:
        if isinstance(self._home, CallFailed):
            return BlobAnswer(None, self._home)
        if isinstance(result := ask(self._home, self.handle, *arguments), CallFailed):
            return BlobAnswer(None, self._explained(result, lambda parsed: parsed._output(ask, *arguments)))
        return BlobAnswer(result)

    def _explained(self, failure: CallFailed, again: Callable[["Parsed"], object]) -> CallFailed:
        return self.judge.explained(failure, lambda judge: again(judge.parse(self.seats, self.state)))


def _written(
    instance: BlobInstance, subject: int, name: str, given: bytes | int, room: int | None = None
) -> bytes | CallFailed:
    """What an export writes about a handle, or about a count of seats."""
    room = instance.blob.limits.output_bytes if room is None else room
    if isinstance(result := instance.output(name, room, subject, given), CallFailed):
        return result
    length, written = result
    if length == TOO_SMALL or length > room:
        return CallFailed(Cause.ANSWER, f"`{name}` returned {length}: it needs more than {room:,} bytes")
    return written if length >= 0 else CallFailed(Cause.REJECTED, f"`{name}` returned {length}")


def _weights(instance: BlobInstance, handle: int, seats: int) -> tuple[int, ...] | CallFailed:
    name, size = "arcade_share_weights", WEIGHT_BYTES * seats
    if isinstance(result := instance.output(name, instance.blob.limits.weights_bytes, handle), CallFailed):
        return result
    length, written = result
    if length <= 0:
        return CallFailed(Cause.REJECTED, f"`{name}` returned {length}")
    if len(written) != size:
        return CallFailed(Cause.WEIGHTS, f"`{name}` returned {length}, and {seats} seats need {size}")
    return unpack(f"<{seats}H", written)
