"""Timing work as a ratio to a yardstick, by turns, so that a noisy machine slows both alike."""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

FORAY = Path(sysconfig.get_path("scripts")) / "foray"
ROUNDS = 9
EARLIER = os.environ.get("FORAY_EARLIER")
"""The `foray` command of release 0.1.0, to compare with."""
TURNS = 3

Timer = Callable[[], float]


@dataclass(frozen=True)
class Row:
    """A figure, for which less is better."""

    work: str
    value: float
    unit: str
    target: float | None = None
    detail: str = ""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def interleaved(work: Timer, yardstick: Timer) -> tuple[float, float]:
    """The median of each, after a round that warms the caches."""
    rounds = [(work(), yardstick()) for _ in range(1 + ROUNDS)][1:]
    return median(pair[0] for pair in rounds), median(pair[1] for pair in rounds)


def command_seconds(*command: object, env: dict[str, str] | None = None) -> float:
    return seconds(lambda: subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, env=env))


def start_seconds() -> float:
    """The yardstick for whole commands."""
    return command_seconds(sys.executable, "-c", "import wasmtime")


def in_starts(work: str, target: float | None, *arguments: object) -> Row:
    """Time a whole `foray` command."""
    taken, start = interleaved(lambda: command_seconds(FORAY, *arguments), start_seconds)
    return Row(work, taken / start, "starts", target, f"{taken * 1e3:.0f} ms; a start is {start * 1e3:.0f} ms")


def beside_earlier(work: str, target: float, timer: Callable[[object], float]) -> Row:
    """Time this `foray` command and the earlier one by turns, and compare the best of each."""
    turns = [(timer(FORAY), timer(EARLIER)) for _ in range(TURNS)]
    now, then = map(min, zip(*turns, strict=True))
    return Row(work, now / then, "of 0.1.0's time", target, f"{now:.1f} s against {then:.1f} s")
