"""The tests that a submission reports, besides the check: the rebuild, the golden traces and V8."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from foray.arcade.blob import Blob
from foray.arcade.build import build_blob, build_sources
from foray.arcade.judge import Judge, Mode
from foray.arcade.referee import SeatRange, host_passes
from foray.arcade.run import cfg_text
from foray.arcade.trace import Trace
from foray.arcade.twin import Twin
from foray.arcade.v8 import has_node, require_agreement
from foray.errors import ForayError, MachineError


class TestOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"


@dataclass(frozen=True, slots=True)
class TestResult:
    test: str
    outcome: TestOutcome
    detail: str


def rebuild_result(blob: Blob, twin: Twin | None) -> TestResult:
    if twin is None:
        return TestResult("rebuild", TestOutcome.NOT_RUN, "Foray has no typed-Python source for this blob")

    def rebuild() -> str:
        if (build_blob() if twin.sources is None else build_sources(twin.sources)) != blob.wasm:
            raise ForayError("a clean build with this version of Foray gives another hash")
        return "a clean build gives the same hash"

    return _result("rebuild", rebuild)


def trace_results(blob: Blob, seats: SeatRange, suffix: bytes, traces: dict[str, Trace]) -> Iterator[TestResult]:
    """A game keeps traces that were made under its registered cfg, so having none is a failure."""

    def replay(trace: Trace) -> str:
        if not host_passes(trace.cfg, suffix):
            raise ForayError(f"it was made under {cfg_text(trace.cfg)}, which the host does not pass to this game")
        if seats.clamp(trace.seats) != trace.seats:
            raise ForayError(f"it has {trace.seats} seats, which the game does not register")
        trace.replay(Judge(blob, Mode.CHAIN))
        return f"{trace.seats} seats, and all {len(trace.states):,} states match"

    def agree(trace: Trace) -> str:
        return f"wasmtime and V8 {require_agreement(blob, trace)} agree on every byte"

    if not traces:
        yield TestResult("traces", TestOutcome.FAILED, "none was given; make one with `foray arcade run --trace-out`")
    for name, trace in traces.items():
        yield (replayed := _result(f"trace {name}", partial(replay, trace)))
        if replayed.outcome is TestOutcome.PASSED and has_node():
            yield _result(f"V8 on {name}", partial(agree, trace))
        else:
            yield TestResult(
                f"V8 on {name}", TestOutcome.NOT_RUN, "the trace failed" if has_node() else "Node is not installed"
            )


def _result(test: str, run: Callable[[], str]) -> TestResult:
    try:
        return TestResult(test, TestOutcome.PASSED, run())
    except MachineError:
        raise
    except ForayError as error:
        return TestResult(test, TestOutcome.FAILED, str(error))
