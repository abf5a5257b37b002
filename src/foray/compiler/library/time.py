"""The `time` module. As for a plain bot, every clock reads the match's time, and stands still within a tick."""

from typing import Any

from foray.compiler.library.intrinsics import inline, is_noted, note

IS_READ = "the clock is read"

_milliseconds: int = 0


@inline
def at_time_of(world: Any) -> Any:
    global _milliseconds
    if is_noted(None, IS_READ):
        _milliseconds = world.tick * world.timestep_ms
    return world


def time_ns() -> int:
    note(None, IS_READ)
    return _milliseconds * 1_000_000


def time() -> float:
    return time_ns() // 1_000_000 / 1000


def sleep(seconds: Any) -> None: ...


monotonic = time
perf_counter = time
process_time = time
monotonic_ns = time_ns
perf_counter_ns = time_ns
process_time_ns = time_ns
