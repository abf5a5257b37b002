"""Golden traces: the steps of a game, each with the state after it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from foray.arcade.judge import Judge
from foray.arcade.kit.constants import MAX_SEATS, MIN_SEATS
from foray.arcade.run import Channel
from foray.arcade.script import MAX_SCRIPT_BYTES, Script, Step, step_of, step_text
from foray.arcade.text import decoded, from_hex, read_text
from foray.errors import ForayError
from foray.files import MIB, blaming, writing


@dataclass(frozen=True, slots=True)
class Trace:
    """`states` has the first state, and then the one that the channel holds after each step."""

    seats: int
    cfg: bytes
    steps: list[Step]
    states: list[bytes]

    def script(self, name: str) -> Script:
        return Script(name, self.steps, self.cfg)

    def require_state(self, number: int, state: bytes) -> None:
        """Raise a ForayError unless this is the state after that many steps."""
        if state != (golden := self.states[number]):
            at = _first_difference(state, golden)
            raise ForayError(
                f"the state differs from the trace's at byte {at}: from there the blob gives "
                f"{state[at : at + 16].hex() or 'nothing'}, and the trace has {golden[at : at + 16].hex() or 'nothing'}"
            )

    def replay(self, judge: Judge) -> None:
        """Raise a ForayError unless the blob goes through exactly these states."""
        with blaming("the start"):
            channel = Channel.open(judge, self.seats, self.cfg)
            self.require_state(0, channel.position.state)
        for number, step in enumerate(self.steps, 1):
            with blaming(f"step {number}"):
                channel.take(step)
                self.require_state(number, channel.position.state)


@dataclass(frozen=True, slots=True)
class _StoredStep:
    move: str
    state: str


@dataclass(frozen=True, slots=True)
class _Stored:
    trace_version: Literal[1]
    seats: Annotated[int, msgspec.Meta(ge=MIN_SEATS, le=MAX_SEATS)]
    cfg: str
    start: str
    steps: list[_StoredStep]


def _first_difference(one: bytes, other: bytes) -> int:
    return next(
        (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), min(map(len, (one, other)))
    )


def read_trace(path: Path) -> Trace:
    with blaming(path):
        stored = decoded(read_text(path, MAX_SCRIPT_BYTES), _Stored, "a trace from `foray arcade run --trace-out`")
        states = [from_hex(stored.start), *(from_hex(step.state) for step in stored.steps)]
        return Trace(stored.seats, from_hex(stored.cfg), [step_of(step.move) for step in stored.steps], states)


def write_trace(path: Path, trace: Trace) -> None:
    steps = [
        _StoredStep(step_text(step), state.hex()) for step, state in zip(trace.steps, trace.states[1:], strict=True)
    ]
    stored = _Stored(1, trace.seats, trace.cfg.hex(), trace.states[0].hex(), steps)
    text = msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"
    if len(text) > MAX_SCRIPT_BYTES:
        raise ForayError(f"{path}: a trace holds at most {MAX_SCRIPT_BYTES // MIB} MiB, so record a shorter game")
    with writing(path) as file:
        file.write(text)
