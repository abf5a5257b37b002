"""The compiled built-ins and standard modules give what the sandboxed CPython's give."""

from pathlib import Path

import pytest

import foray
from foray.artifacts.bot_build import build_artifact
from foray.compiler import WASM, BuildError, compile_c
from tools.conformance.running import MAIN, on_interpreter, run_wasm, to_c

PROGRAMS = sorted(Path(__file__).with_name("library_programs").glob("*.py"))
# These collect their garbage at every chance.
STRESSED = ("containers", "iteration_tools", "set_order")
SHORT = foray.Simulation(max_ticks=4)


def compiled(text, stress=False):
    return run_wasm(compile_c(to_c({MAIN: text}, stress=stress), WASM))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_prints_what_the_sandboxed_cpython_prints(path):
    text = path.read_text("utf-8")
    expected, got = on_interpreter({MAIN: text}), compiled(text, stress=path.stem in STRESSED)
    assert expected.printed.endswith("\n") and expected.error is None and got.error is None
    assert got.printed.split("\n") == expected.printed.split("\n")


NODES = """
class Node:
    def __init__(self, size):
        self.size = size

class Wrapper:
    def __init__(self, node):
        self.node = node

    def __hash__(self):
        return hash(self.node)

def main():
    nodes = {Node(1), Node(2)}
"""


@pytest.mark.parametrize(
    "use",
    [
        "[node.size for node in nodes]",
        "nodes.pop().size",
        "max(nodes, key=lambda node: node.size).size",
        "sum(node.size / 3 for node in nodes)",
        "[pair[0] for pair in {(1, Node(1))}]",
        "hash((1, Node(1)))",
    ],
)
def test_an_order_that_depends_on_addresses_is_refused(use):
    with pytest.raises(BuildError, match=r"program.py:15:.*depends on (an )?address"):
        to_c({MAIN: f"{NODES}    print({use})"})


@pytest.mark.parametrize(
    "use", ["{node.size * 8 for node in nodes}", "[one.node.size for one in {Wrapper(Node(1)), Wrapper(Node(2))}]"]
)
def test_an_order_that_comes_from_addresses_at_one_remove_stops_the_program(use):
    outcome = compiled(f"{NODES}    print({use})")
    assert outcome.printed == "" and outcome.error.startswith("NotImplementedError at program.py:15")


CHANCY = """
import random
from foray.sdk import Action, Dir

FIRST = random.random()

def tick(world):
    print(FIRST, random.Random().randrange(1000))
    return Action(random.choice(list(Dir)))
"""


def test_a_compiled_bot_gets_the_numbers_of_the_plain_one(tmp_path):
    plain = tmp_path / "chancy.py"
    plain.write_text(CHANCY)
    wasm = tmp_path / "chancy.wasm"
    wasm.write_bytes(build_artifact(plain, False).data)
    logs = []
    for rng_seed in (3, 2**64 - 5):
        pair = [foray.play(bot, bot, seed=rng_seed, simulation=SHORT).record.logs for bot in (plain, wasm)]
        assert pair[0] == pair[1] and pair[0].red != pair[0].blue
        logs.append(pair[0])
    assert logs[0] != logs[1]


def test_only_a_bot_that_uses_random_asks_for_a_seed():
    assert "#define TAKES_SEED 1" in to_c({MAIN: "import random\ndef main(): print(random.random())"})
    assert "#define TAKES_SEED 0" in to_c({MAIN: "import random\ndef main(): print(1)"})
