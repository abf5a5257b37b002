"""Runs the zig that is installed with Foray, which compiles C and C++ as well as Zig."""

import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from foray.artifacts.cache import announce, cache_folder
from foray.files import MIB
from foray.languages.tools import run_tool

TARGET = "wasm32-wasi"
STACK_BYTES = 1 * MIB


def run_zig(arguments: Sequence[str | Path], folder: Path, scratch: Path, first_builds: str = "") -> None:
    """Run zig in a folder, and pass on its warnings.

    zig compiles a standard library when it first needs it, and keeps it. `first_builds` names that for the user.
    """
    cache = cache_folder() / "zig"
    mark = cache / f"built {first_builds}"
    if first_builds and not mark.exists():
        announce(first_builds)
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(cache), "ZIG_LOCAL_CACHE_DIR": str(scratch)}
    sys.stderr.write(run_tool([str(files("ziglang") / "zig"), *arguments], folder, caches).stderr)
    if first_builds:
        mark.touch()
