"""Syntax that the sandbox's Python takes compiles on a host whose Python is older."""

import re

import pytest

from foray.compiler import WASM, BuildError, Refusal, compile_c
from tools.conformance.running import MAIN, on_interpreter, run_wasm, to_c

PROGRAM = r"""
from dataclasses import dataclass

type Tile = tuple[int, int]
type Tree[T] = list[Tree[T]] | T

def first[*Rest, U, T: (int, str) = int](items: list[T]) -> T:
    return items[0]

@dataclass
class Box[
    T,  # A comment, with a ] in it.
]:
    item: T

class Crate[T](Box[T]):
    def later(self, other: Later) -> Tile:
        return 1, 2

class Later: ...

def main():
    type = {"a": 1}
    print(first([3]), Crate[int](4), Crate("x").later(Later()), "def f[T](): type X = 1")
    print(f"{type["a"]} {type["a"]=} {type['a'] = !s:>{type["a"] + 3}} {"\n".join(f"{key}{"!"}" for key in type)} {{}}")
    print(f"\N{EM DASH} {1 +  # A comment, with a } in it.
        2} and {f"{
        3}"}", rf"\{type["a"]}")
    try:
        type["b"]
    except ValueError, KeyError:
        print("caught")
    print(f"{
        type["c"]
    }")
"""


def test_the_syntax_of_python_3_14_compiles_and_keeps_its_lines():
    expected, got = on_interpreter({MAIN: PROGRAM}), run_wasm(compile_c(to_c({MAIN: PROGRAM}), WASM))
    assert expected.printed.endswith("caught\n") and got.agrees_with(expected)
    assert got.error.startswith("KeyError at program.py:34")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("def f[T](): return nowhere", "program.py:2:20: `nowhere` is not defined"),
        ('def f(): return f"{ {"a": 1}["a"] }" + nowhere', "program.py:2:40: `nowhere` is not defined"),
        ('def f(): return t"{1}"', "program.py:2:17: a template string does not compile"),
        ("def f[T(): pass", "program.py:2:.*this is not Python"),
        ('def f(): return f"{"a"', "program.py:2:.*this is not Python"),
    ],
)
def test_a_refusal_points_at_the_users_own_text(line, said):
    with pytest.raises((BuildError, Refusal)) as caught:
        to_c({MAIN: f"def main(): f()\n{line}\n"})
    error = caught.value
    assert re.match(said, error.render() if isinstance(error, Refusal) else str(error))
