"""The suite's scores for four bots of rising strength, and how long each takes."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from benchmarks.timing import FORAY, Row

BOTS = {"the starter": str(files("foray.manual") / "starters" / "python" / "bot.py")} | {
    name: name for name in ("fuel-probe", "queen", "empress")
}


def measure(folder: Path) -> Iterator[Row]:
    weaker_high = 0.0
    for name, bot in BOTS.items():
        started, before = time.perf_counter(), os.times()
        printed = subprocess.check_output([FORAY, "validate", bot, "--suite", "--seed", "1", "--json"])
        taken, after = time.perf_counter() - started, os.times()
        processor = after.children_user + after.children_system - before.children_user - before.children_system
        suite = json.loads(printed)["suite"]
        yield Row(f"{name}: the whole command", taken, "s", 60, f"{processor:.0f} s of processor time")
        detail = f"{suite['score']} ({suite['low']} to {suite['high']})"
        yield Row(f"{name}: overlap with the interval below", weaker_high - suite["low"], "points", 0, detail)
        weaker_high = suite["high"]
