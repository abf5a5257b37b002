"""What a program may ask of the host that runs it. The compiler has its own form of `fuel_left` and `data`."""

import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

USUAL_FUEL = 50_000_000
FUEL_PER_SECOND = 5_000_000_000
"""About how fast the sandbox burns fuel. Where nothing counts fuel, it is estimated from the processor's time."""


class Host(threading.local):
    """Whatever runs a program on CPython sets these. Until then they suit a program that a test calls directly."""

    def __init__(self) -> None:
        self.fuel_left: Callable[[], int] = _refilling_estimate
        self.data: Callable[[str], bytes] = _beside_caller


def fuel_left() -> int:
    """How much more fuel the bot may burn in this tick. While the bot loads, it is what is left for loading."""
    return host.fuel_left()


def data(name: str) -> bytes:
    """The bytes of one of the bot's own files. `name` is its path from the bot's folder, such as `nets/first.bin`."""
    return host.data(name)


def estimated_fuel(fuel: int) -> Callable[[], int]:
    """Start a count from `fuel` down to 0, which follows this thread's processor time."""
    started = time.thread_time()
    return lambda: max(0, fuel - int((time.thread_time() - started) * FUEL_PER_SECOND))


def _refilling_estimate() -> int:
    """Nothing says when a tick starts, so the count starts at the first call, and again after it has reached 0."""
    count = estimated_fuel(USUAL_FUEL)

    def read() -> int:
        if (left := count()) == 0:
            host.fuel_left = _refilling_estimate
        return left

    host.fuel_left = read
    return USUAL_FUEL


def _beside_caller(name: str) -> bytes:
    """Nothing says where the bot's folder is, so look beside the file that called `data`, and then further up."""
    folders = Path(sys._getframe(2).f_code.co_filename).absolute().parents
    return next((folder / name for folder in folders if (folder / name).is_file()), folders[0] / name).read_bytes()


host = Host()
