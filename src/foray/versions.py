"""The versions of everything but the bots that a result depends on."""

from functools import cache

RESULTS_VERSION = 2
"""The version of the rules and the metering. Stored matches are kept under it, and a cluster's workers must share it.

Raise it when the same two bots, maze and limits can give other moves, other fuel or another winner than they gave in
the last release. The golden matches in tests/golden say when that is so.
"""

DISTRIBUTION = "foray-arena"
TOOLS = (DISTRIBUTION, "wasmtime", "ziglang", "componentize-py")


@cache
def versions() -> dict[str, str]:
    """The versions of the installed tools, for reports, and RESULTS_VERSION under the key `engine`."""
    from importlib.metadata import version

    return {tool: version(tool) for tool in TOOLS} | {"engine": str(RESULTS_VERSION)}
