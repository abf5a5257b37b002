"""The `time` module. As for a plain bot, every clock reads the match's time, which passes as fuel burns."""

from typing import Any

from foray.compiler.library.intrinsics import fuel_left, inline, is_noted, note
from foray.typed.clock import FuelClock

IS_READ = "the clock is read"

_clock: FuelClock | None = None


def _started() -> FuelClock:
    global _clock
    clock = _clock
    if clock is None:
        clock = _clock = FuelClock(fuel_left())
    return clock


@inline
def at_time_of(world: Any) -> Any:
    if is_noted(None, IS_READ):
        _started().start_step(world.tick, world.timestep_ms, fuel_left())
    return world


def time_ns() -> int:
    note(None, IS_READ)
    return _started().nanoseconds(fuel_left())


def time() -> float:
    return time_ns() / 1_000_000_000


def sleep(seconds: Any) -> None: ...


monotonic = time
perf_counter = time
process_time = time
thread_time = time
monotonic_ns = time_ns
perf_counter_ns = time_ns
process_time_ns = time_ns
thread_time_ns = time_ns
