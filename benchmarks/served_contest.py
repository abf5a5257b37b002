"""What the topics about the contest server share."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.timing import FORAY

T = TypeVar("T")


def fill(*arguments: object) -> Any:
    """Run `benchmarks.contest_data`, and give what it prints."""
    command = [sys.executable, "-m", "benchmarks.contest_data", *map(str, arguments)]
    return json.loads(subprocess.check_output(command) or "null")


def starter(folder: Path) -> Path:
    subprocess.run([FORAY, "new", folder / "starter"], check=True, stdout=subprocess.DEVNULL)
    return folder / "starter" / "bot.py"


def compiled_starters(folder: Path, count: int) -> list[Path]:
    """Modules that play alike. Each ends in a custom section of its own, so none shares another's matches."""
    built = folder / "starter.wasm"
    subprocess.run([FORAY, "build", starter(folder), "--out", built], check=True, stdout=subprocess.DEVNULL)
    paths = [folder / f"starter{number}.wasm" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_bytes(built.read_bytes() + b"\0\3\1n" + bytes([number]))
    return paths


def wait_for(condition: Callable[[], T], every: float = 0.1) -> T:
    deadline = time.monotonic() + 600
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(every)
    return value
