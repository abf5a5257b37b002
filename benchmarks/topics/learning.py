"""What a step costs in the learning environments, with random actions and observations on."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.floor import Floor
from benchmarks.timing import Row, Timer, interleaved, seconds
from foray.env import MOVES, TeamVectorEnv, VectorEnv, parallel_env

GAMES = 1024
STEPS = 1000
SHORT_EPISODE = STEPS - 1
"""With the step that restarts it, this fills a round, so every round has a new maze for every game."""


def _random_actions(*shape: int) -> Any:
    return np.random.default_rng(0).integers(len(MOVES), size=shape)


def _timer(env: Any, actions: Any, games: int) -> Timer:
    """Seconds for one step of one game."""
    env.reset(seed=0)

    def play() -> None:
        for action in actions:
            env.step(action)

    return lambda: seconds(play) / len(actions) / games


def _rate(work: str, step: float, least_rate: float | None) -> Row:
    return Row(work, step * 1e6, "µs", least_rate and 1e6 / least_rate, f"{1 / step:,.0f} steps a second")


def measure(folder: Path) -> Iterator[Row]:
    floor, actions = Floor(folder), _random_actions(STEPS, GAMES, 6)

    def vector(**options: Any) -> Timer:
        return _timer(VectorEnv(GAMES, **options), actions, GAMES)

    cases: list[tuple[str, dict[str, Any], float | None]] = [
        ("a game step", {}, 2.4e6),
        (f"with a new maze every {STEPS:,} steps", {"max_ticks": SHORT_EPISODE}, 2.4e6),
        ("under fog", {"fog": True}, None),
    ]
    for work, options, least_rate in cases:
        step, floor_seconds = interleaved(vector(**options), floor.tick_seconds)
        yield _rate(work, step, least_rate)
        yield Row(work, step / floor_seconds, "floors", detail=f"a floor is {floor_seconds * 1e6:.2f} µs")
    if (os.cpu_count() or 1) > 1:
        two, one = interleaved(vector(threads=2), vector())
        detail = f"{1 / two:,.0f} steps a second; it needs two idle cores"
        yield Row("on two threads", two / one, "of one's time", 1 / 1.6, detail)

    single = parallel_env()
    dicts = [dict(zip(single.possible_agents, row, strict=True)) for row in _random_actions(3 * STEPS, 6)]
    yield _rate("through PettingZoo", interleaved(_timer(single, dicts, 1), floor.tick_seconds)[0], 50_000)
    team = _timer(TeamVectorEnv(16, "border-soldier", max_ticks=STEPS), _random_actions(STEPS, 16, 3), 16)
    yield _rate("through Gymnasium, against border-soldier", interleaved(team, floor.tick_seconds)[0], None)
