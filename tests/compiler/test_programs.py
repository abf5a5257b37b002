"""Whole programs print what CPython prints."""

import math
from pathlib import Path

import pytest

from foray.compiler import WASM, Loader, Options, Source, compile_c, translate
from tests.compiler.harness import WasmProgram, as_wasm, natively, on_cpython

PROGRAMS = {path.stem: path.read_text("utf-8") for path in sorted(Path(__file__).with_name("programs").glob("*.py"))}
# The targets differ in calls, errors, memory and arithmetic, not in the library.
ALSO_NATIVE = [
    "arithmetic",
    "classes",
    "exceptions",
    "functions",
    "generators",
    "mcts",
    "statements",
    "tables",
    "unions",
]


@pytest.mark.parametrize(
    ("name", "build"), [*((name, as_wasm) for name in PROGRAMS), *((name, natively) for name in ALSO_NATIVE)]
)
def test_a_program_prints_what_cpython_prints(name, build):
    """In wasm, garbage is collected and spoilt at every chance."""
    expected, got = on_cpython(PROGRAMS[name]), build(PROGRAMS[name], stress=build is as_wasm).run()
    assert expected.printed and expected.error is None and got.error is None
    assert got.printed.split("\n") == expected.printed.split("\n")


CLOSURE_AND_TUPLE = """
def apply(function, tile):
    return function(tile)

def main():
    origin = [1, 2]
    for tile in (5, 7), (0, 0):
        print(apply(lambda tile, scale=3: scale * (sum(tile) - sum(origin)), tile), end=" ")
"""


def test_a_closure_is_passed_whole_beside_a_tuple_that_is_spread():
    assert as_wasm(CLOSURE_AND_TUPLE).run().printed == "27 -9 "


POWERS = """
import math

def main() -> None:
    for n in range(1, 400):
        x = n * n / 977
        print(math.exp(x), math.exp(-4 * x), math.log(x), math.log2(x), x**1.7, 0.9**n)
        print(math.hypot(x, n), math.tanh(x / 50))
"""


def test_exponentials_differ_in_the_last_digit_at_most():
    pairs = zip(as_wasm(POWERS).run().printed.split(), on_cpython(POWERS).printed.split(), strict=True)
    assert max(abs(float(got) - float(expected)) / math.ulp(float(expected)) for got, expected in pairs) <= 2


OWN_CLEAN_UP = """
def halved(number: int) -> int:
    try:
        return 10 // number
    finally:
        print("cleaned")
"""
CALLER = """
from foray.own import halved
from foray.typed import export

@export
def main() -> None:
    halved(2)
    try:
        halved(0)
    except {caught}:
        print("caught")
"""


@pytest.mark.parametrize(
    ("caught", "printed"), [("ZeroDivisionError", "cleaned\ncleaned\ncaught\n"), ("KeyError", "cleaned\n")]
)
def test_a_finally_of_forays_own_is_passed_by_only_by_an_error_that_nothing_catches(caught, printed):
    texts = {"foray.own": OWN_CLEAN_UP, "entry": CALLER.format(caught=caught)}
    loader = Loader(None, {name: Source(f"{name}.py", text) for name, text in texts.items()})
    outcome = WasmProgram(compile_c(translate(loader.require("entry"), Options(is_wasm=True)), WASM)).run()
    assert (outcome.printed, outcome.error is None) == (printed, caught == "ZeroDivisionError")
