"""Running a toolchain on a user's own sources. Only `foray build` does this, since a build can run any code."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from foray.errors import ForayError


def find_tool(name: str, remedy: str) -> str:
    """The path of a program. `remedy` is a sentence that says how to get it."""
    path = shutil.which(name)
    if path is None:
        raise ForayError(f"`{name}` is not installed, or is not on the PATH. {remedy}")
    return path


def run_tool(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] = {}
) -> subprocess.CompletedProcess[str]:
    """Run a program in a folder. If it fails, what it printed is the message of a ForayError."""
    run = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if run.returncode:
        said = (run.stderr.strip() or run.stdout.strip()).expandtabs(4)
        raise ForayError(f"{Path(command[0]).stem} failed:\n{said or f'its status was {run.returncode}'}")
    return run
