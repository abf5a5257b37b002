"""What one tick costs the host, and the rules alone."""

from collections.abc import Iterator
from pathlib import Path

import foray
from benchmarks.floor import Floor, idle_bot
from benchmarks.timing import Row, seconds
from foray.formats.setup import new_setup
from foray.match.play import play_match


def measure(folder: Path) -> Iterator[Row]:
    floor, idle, setup = Floor(folder), idle_bot(), new_setup()

    def idle_tick() -> float:
        return seconds(lambda: play_match(setup, idle, idle, foray.Limits())) / setup.simulation.max_ticks

    yield floor.row("a tick, both sides always Stop", 4, idle_tick)
    replay = foray.play("random", "random").replay
    yield floor.row(
        "the rules alone, on random moves", 0.7, lambda: seconds(lambda: foray.verify(replay)) / replay.ticks
    )
