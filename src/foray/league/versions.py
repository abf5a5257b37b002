"""The versions of everything but the bots that a result depends on."""

import hashlib
from functools import cache

from foray.artifacts.cache import PACKAGE

TOOLS = ("foray-arena", "wasmtime", "ziglang", "componentize-py")
# The rules, the metering and the verdict.
DECIDING_SOURCES = (
    *("game/**/*.py", "sandbox/**/*.py", "league/worker.py"),
    *(f"match/{module}.py" for module in ("compiled/loop", "play", "compiled/seat", "verdict")),
)


@cache
def versions() -> dict[str, str]:
    """Those of the tools, and `engine`: a hash that changes whenever the same game might get another result."""
    from importlib.metadata import version

    tools = {tool: version(tool) for tool in TOOLS}
    engine = hashlib.sha256(tools["wasmtime"].encode())
    for pattern in DECIDING_SOURCES:
        for file in sorted(PACKAGE.glob(pattern), key=lambda file: file.as_posix()):
            engine.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return tools | {"engine": engine.hexdigest()}
