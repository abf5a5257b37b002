"""The first match on an empty cache."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import FORAY, Row, command_seconds


def measure(folder: Path) -> Iterator[Row]:
    empty = {"FORAY_CACHE": str(folder / "foray"), "ZIG_GLOBAL_CACHE_DIR": str(folder / "zig")}
    match = ("simulate", "--red", "greedy-raider", "--blue", "border-soldier")
    yield Row("a match on an empty cache", command_seconds(FORAY, *match, env=os.environ | empty), "s", 20)
