"""How much `foray tune` recovers for a queen whose constants were spoiled. The Elo does not depend on the machine."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import FORAY, Row

SPOILED = "queen:PATIENCE_TICKS=0,FIDGET_TICKS=2,FULL_LOAD=16,HEAVY_DETOUR=20"
RANGES = ("PATIENCE_TICKS=0..120", "FIDGET_TICKS=2..20", "FULL_LOAD=1..16", "HEAVY_DETOUR=0..20")
TERMS = ("--max-ticks", "500", "--jobs", "2", "--json")
LEAST_GAIN = 100
CHECKING_MATCHES = 100


def _run(*arguments: str) -> dict:
    return json.loads(subprocess.check_output([FORAY, *arguments, *TERMS]))


def measure(folder: Path) -> Iterator[Row]:
    began = time.perf_counter()
    tuned = _run("tune", SPOILED, *RANGES, "--against", "queen", "--games", "500", "--mazes", "5")
    detail = (
        f"{tuned['trials']} trials in {time.perf_counter() - began:.0f} s, less if resumed, chose {tuned['values']}"
    )
    elo = tuned["confirmation"]["elo"]
    yield Row("confirmed gain, short of 100", LEAST_GAIN - elo["estimate"], "Elo", 0, f"{elo}; {detail}")
    # The tuner's own figure is not the only evidence.
    before, after = (_run("compare", bot, "queen", "--games", str(CHECKING_MATCHES)) for bot in (SPOILED, tuned["bot"]))
    gain = after["elo"]["estimate"] - before["elo"]["estimate"]
    yield Row("gain against queen, short of 100", LEAST_GAIN - gain, "Elo", 0, f"{before['elo']} to {after['elo']}")
