"""Shows that V8, which runs a blob in the browser, gives the same bytes as wasmtime, which runs it on the chain."""

import base64
import shutil
import struct
import subprocess
from pathlib import Path

import msgspec

from foray.arcade.blob import Blob
from foray.arcade.judge import Judge
from foray.arcade.script import Step
from foray.arcade.trace import Trace
from foray.errors import ForayError, MachineError

SCRIPT = Path(__file__).with_name("v8.cjs")
BASE_SECONDS = 60
SECONDS_PER_STEP = 0.1
"""V8 has no fuel, so only the clock can stop it."""

Answers = dict[str, int | str | None]


class _Reply(msgspec.Struct):
    version: str
    answers: list[Answers]
    error: str | None


def has_node() -> bool:
    return shutil.which("node") is not None


def require_agreement(blob: Blob, trace: Trace) -> str:
    """Raise a ForayError unless both engines give the same answers all along a trace. Returns the version of V8."""
    judge = Judge(blob)
    start = judge.initial_state(trace.seats, trace.cfg).value
    expected: list[Answers] = [{"arcade_initial_state": _hex(start)}]
    for number, state in enumerate(trace.states):
        expected.append(_answers(judge, trace.seats, state, trace.steps[number : number + 1]))
    reply = _ask_node(blob, trace)
    for number, ours in enumerate(expected):
        where = f"in the state after step {number - 1}" if number > 1 else "at the start"
        if number == len(reply.answers):
            raise ForayError(f"{where}, V8 alone fails: {reply.error}")
        for name, value in ours.items():
            if (theirs := reply.answers[number].get(name)) != value:
                raise ForayError(f"{where}, `{name}` gives {value} in wasmtime, and {theirs} in V8")
    return reply.version


def _answers(judge: Judge, seats: int, state: bytes, steps: list[Step]) -> Answers:
    parsed = judge.parse(seats, state)
    turn, is_finished = parsed.whose_turn().value, parsed.is_finished().value
    weights = parsed.share_weights().value if is_finished else None
    answers: Answers = {
        "arcade_is_valid": int(parsed.is_valid().value),
        "arcade_whose_turn": turn,
        "arcade_turn_count": parsed.turn_count().value,
        "arcade_is_finished": int(is_finished),
        "arcade_winner": parsed.winner().value,
        "arcade_ejected_mask": parsed.ejected_mask().value,
        "arcade_share_weights": None if weights is None else struct.pack(f"<{seats}H", *weights).hex(),
    }
    for step in steps:
        if step is None:
            answers["arcade_resolve_timeout"] = _hex(parsed.resolve_timeout(turn).value)
        else:
            answers["arcade_apply_move"] = _hex(parsed.apply_move(step).value)
    return answers


def _ask_node(blob: Blob, trace: Trace) -> _Reply:
    if (node := shutil.which("node")) is None:
        raise MachineError("V8 is run through Node, and there is no `node` on the PATH; install Node.js")
    job = {
        "wasm": base64.b64encode(blob.wasm).decode(),
        "seats": trace.seats,
        "cfg": trace.cfg.hex(),
        "steps": list(map(_hex, trace.steps)),
        "states": list(map(_hex, trace.states)),
        "outputBytes": blob.limits.output_bytes,
        "weightsBytes": blob.limits.weights_bytes,
    }
    seconds = BASE_SECONDS + SECONDS_PER_STEP * len(trace.steps)
    try:
        run = subprocess.run(
            [node, SCRIPT], input=msgspec.json.encode(job), capture_output=True, timeout=seconds, check=False
        )
        return msgspec.json.decode(run.stdout, type=_Reply)
    except subprocess.TimeoutExpired:
        raise ForayError(f"V8 has not finished after {seconds:.0f} seconds") from None
    except msgspec.DecodeError:
        raise MachineError(f"Node failed: {run.stderr.decode(errors='replace').strip():.500}") from None


def _hex(data: bytes | None) -> str | None:
    return None if data is None else data.hex()
