"""Builds a network's plan, and a whole bot that plays it. The file may be a stranger's, so a limited child reads it."""

from pathlib import Path

from foray.children.messages import Allowance
from foray.children.parent import call_in_child
from foray.errors import ForayError
from foray.extras import require_extra
from foray.files import MIB, blaming
from foray.game.rules import Simulation
from foray.loading.compiling import build_module
from foray.outputs import FileKind, starts_like
from foray.sandbox.cpython.sources import Sources

NETWORK_FILE = FileKind("a network", starts_like(rb"foray network \d+\n"))
ALLOWANCE = Allowance("reading it", 60, 2048 * MIB)

# The first run draws the maze, which the fuel for loading can pay for.
BOT = """\
{imports}
from foray.sdk import data
from foray.sdk.network import Network

network = Network(data("policy.net"), max_ticks={max_ticks})


def setup(world):
    network.run(world)


def tick(world):
    return network.run(world).{choice}
"""


def build_plan(path: Path, size: tuple[int, int] | None = None, scores_only: bool = False) -> bytes:
    """What `foray.sdk.network.Network` takes. `size` is the maze's width and height, if the file leaves them open."""
    require_extra("onnx", "building a network")
    with blaming(path):
        return call_in_child(_convert, path.absolute(), size, scores_only, allowance=ALLOWANCE)


def build_entry(
    path: Path, size: tuple[int, int] | None = None, sample: bool = False, max_ticks: int | None = None
) -> bytes:
    """A wasm module that plays the network's best moves, or with `sample` draws them."""
    clock = Simulation() if max_ticks is None else Simulation(max_ticks=max_ticks)
    if problem := clock.problem():
        raise ForayError(problem)
    imports, choice = ("import random", "sample(random.random)") if sample else ("", "best()")
    source = BOT.format(imports=imports, max_ticks=clock.max_ticks, choice=choice)
    return build_module(Sources("policy.py", {"policy.py": source}, {"policy.net": build_plan(path, size, True)}))


def _convert(path: Path, size: tuple[int, int] | None, scores_only: bool) -> bytes:
    from foray.networks.converting import convert

    return convert(path, size, scores_only)
