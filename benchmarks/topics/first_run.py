"""The first match on an empty cache, between compiled bots and with a plain Python one."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import EARLIER, FORAY, Row, beside_earlier, command_seconds
from foray.artifacts.bots import reference_source


def measure(folder: Path) -> Iterator[Row]:
    plain = shutil.copy(reference_source("greedy-raider"), folder / "plain.py")
    for work, red, target in (
        ("a first compiled match", "greedy-raider", 12),
        ("a first plain Python match", plain, 30),
    ):
        timer = partial(_first_seconds, red)
        yield beside_earlier(work, 0.6, timer) if EARLIER else Row(work, timer(FORAY), "s", target)


def _first_seconds(red: object, command: object) -> float:
    with TemporaryDirectory() as empty:
        environment = os.environ | {"FORAY_CACHE": f"{empty}/foray", "ZIG_GLOBAL_CACHE_DIR": f"{empty}/zig"}
        return command_seconds(command, "simulate", "--red", red, "--blue", "border-soldier", env=environment)
