"""Compiles bots: the reference ones, and users'."""

from pathlib import Path

from foray.artifacts.cache import PACKAGE, Artifact, cached, is_cached

REFERENCES = ("random", "greedy-raider", "border-soldier", "fuel-probe")
"""The yardsticks, which play as the original's do."""
SHIPPED_BOTS = (*REFERENCES, "queen", "empress")
"""Every bot that can be played by name."""


def reference_source(name: str) -> Path:
    return PACKAGE / "bots" / f"{name.replace('-', '_')}.py"


def reference_path(name: str) -> Path:
    """A reference bot's module, built on first use."""

    def build() -> Artifact:
        from foray.artifacts.bot_build import build_artifact

        return build_artifact(reference_source(name), profile=False)

    return cached(f"{name}.wasm", build, title_of(name))


def is_built(name: str) -> bool:
    return is_cached(f"{name}.wasm")


def title_of(name: str) -> str:
    """What the user is told is being compiled."""
    return f"the bot {name}"


def build_bot(path: Path, *, profile: bool = False) -> bytes:
    """Compile a file of typed Python, with its neighbours, to a module. None of it runs.

    With `profile`, the module imports `foray.enter` and `foray.leave`, calls them around each function, and exports
    the functions' names as `foray_profile_names`. Raises `foray.compiler.BuildError`.
    """
    from foray.artifacts.bot_build import build_artifact

    return build_artifact(path, profile).data
