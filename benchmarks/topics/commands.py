"""Whole commands on a warm cache."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from benchmarks.timing import FORAY, Row, in_starts

# A child's peak includes its parent's size at the fork, so the parent must be small.
PEAK_OF_CHILD = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""


def measure(folder: Path) -> Iterator[Row]:
    replay, indented = folder / "replay.json", folder / "indented.json"
    simulate = ("simulate", "--classic", "--seed", "0xC0FFEE", "--out", str(replay))
    full = (*simulate, "--red", "border-soldier", "--blue", "border-soldier")

    yield in_starts("foray --help", 1.3, "--help")
    yield in_starts("greedy-raider v random, 511 ticks", 2.1, *simulate, "--red", "greedy-raider", "--blue", "random")
    yield in_starts("border-soldier v itself, 37,500 ticks", 4.5, *full)
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK_OF_CHILD, FORAY, *full]))
    yield Row("peak memory of that match", peak / 1e6, "MB", 150)
    indented.write_bytes(msgspec.json.format(replay.read_bytes()))
    yield in_starts(f"verify it, indented to {indented.stat().st_size / 1e6:.0f} MB", 2, "verify", indented)
