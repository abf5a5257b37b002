"""The versions of everything but the bots that a result depends on."""

import hashlib
from functools import cache

from foray.artifacts.cache import PACKAGE

# The rules, the metering and the verdict. The sandbox names the one version of wasmtime that it takes.
DECIDING_SOURCES = (
    *("game/*.py", "sandbox/**/*.py", "league/games.py"),
    *(f"match/{module}.py" for module in ("loop", "play", "seat", "verdict")),
)


@cache
def engine_version() -> str:
    """A SHA-256 that changes whenever the same bots might get another result on the same maze."""
    digest = hashlib.sha256()
    for pattern in DECIDING_SOURCES:
        for file in sorted(PACKAGE.glob(pattern), key=lambda file: file.as_posix()):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def tool_versions() -> dict[str, str]:
    from importlib.metadata import version

    tools = ("foray-arena", "wasmtime", "ziglang", "componentize-py")
    return {tool: version(tool) for tool in tools} | {"engine": engine_version()}
