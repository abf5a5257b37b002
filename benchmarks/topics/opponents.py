"""What a step costs against an opponent, and with each observation. The learner's actions are random."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.timing import Row, Timer, interleaved
from benchmarks.topics.learning import random_actions, rate, step_timer
from foray import Limits
from foray.env import TeamVectorEnv

EPISODE_TICKS = 1000
LEAST_SPEEDUP = 1.6


def _timer(opponent: str, games: int, steps: int, **options: Any) -> Timer:
    env = TeamVectorEnv(games, opponent, max_ticks=EPISODE_TICKS, **options)
    return step_timer(env, random_actions(steps, games, 3), games)


def measure(folder: Path) -> Iterator[Row]:
    for opponent, games, steps, least_rate in (("border-soldier", 1024, 100, 250_000), ("queen", 256, 50, 28_000)):
        one, two = interleaved(_timer(opponent, games, steps), _timer(opponent, games, steps, threads=2))
        yield rate(f"against {opponent}", one, least_rate)
        if (os.cpu_count() or 1) > 1:
            detail = f"{1 / two:,.0f} steps a second; it needs two idle cores"
            yield Row("on two threads", two / one, "of one's time", 1 / LEAST_SPEEDUP, detail)
    others = {
        "against border-soldier in the sandbox": _timer("border-soldier", 256, 50, limits=Limits()),
        "against border-soldier, with the centred observation": _timer("border-soldier", 256, 20, observe="centred"),
        "against border-soldier, with the flat observation": _timer("border-soldier", 256, 20, observe="flat"),
    }
    for work, timer in others.items():
        yield rate(work, median(timer() for _ in range(9)), None)
