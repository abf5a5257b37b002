"""What a step costs in the learning environments, with random actions and observations on."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import stepping
from benchmarks.floor import Floor
from benchmarks.timing import Row, Timer, interleaved, seconds
from foray.env import MOVES, VectorEnv, parallel_env

FIRST_RELEASE = "8a470fa"
GAMES = 1024
STEPS = 1000
SHORT_EPISODE = STEPS - 1
"""With the step that restarts it, this fills a round, so every round has a new maze for every game."""


def random_actions(*shape: int) -> Any:
    return np.random.default_rng(0).integers(len(MOVES), size=shape)


def step_timer(env: Any, actions: Any, games: int) -> Timer:
    """Seconds for one step of one game."""
    env.reset(seed=0)

    def play() -> None:
        for action in actions:
            env.step(action)

    return lambda: seconds(play) / len(actions) / games


def rate(work: str, step: float, least_rate: float | None) -> Row:
    return Row(work, step * 1e6, "µs", least_rate and 1e6 / least_rate, f"{1 / step:,.0f} steps a second")


def measure(folder: Path) -> Iterator[Row]:
    floor, actions = Floor(folder), random_actions(STEPS, GAMES, 6)

    def vector(**options: Any) -> Timer:
        return step_timer(VectorEnv(GAMES, **options), actions, GAMES)

    cases: list[tuple[str, dict[str, Any], float | None]] = [
        ("a game step", {}, 2.4e6),
        (f"with a new maze every {STEPS:,} steps", {"max_ticks": SHORT_EPISODE}, 2.4e6),
        ("under fog", {"fog": True}, None),
    ]
    for work, options, least_rate in cases:
        step, floor_seconds = interleaved(vector(**options), floor.tick_seconds)
        yield rate(work, step, least_rate)
        yield Row(work, step / floor_seconds, "floors", detail=f"a floor is {floor_seconds * 1e6:.2f} µs")
    if (os.cpu_count() or 1) > 1:
        two, one = interleaved(vector(threads=2), vector())
        detail = f"{1 / two:,.0f} steps a second; it needs two idle cores"
        yield Row("on two threads", two / one, "of one's time", 1 / 1.6, detail)

    single = parallel_env()
    dicts = [dict(zip(single.possible_agents, row, strict=True)) for row in random_actions(3 * STEPS, 6)]
    yield rate("through PettingZoo", interleaved(step_timer(single, dicts, 1), floor.tick_seconds)[0], 50_000)
    yield _against_the_first_release(folder)


def _against_the_first_release(folder: Path) -> Row:
    """It drew on the same arrays in every step, whoever held them."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE, "src"], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    with _stepping({}) as today, _stepping({"PYTHONPATH": str(folder / "src")}) as released:
        now, then = interleaved(today, released)
    detail = f"{1 / now:,.0f} steps a second against {1 / then:,.0f}"
    return Row("a loop that keeps no observations", now / then, "of 0.1.0's time", 1 / 0.8, detail)


@contextmanager
def _stepping(variables: dict[str, str]) -> Iterator[Timer]:
    command, pipe = [sys.executable, stepping.__file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables) as process:

        def timer() -> float:
            print(file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield timer
