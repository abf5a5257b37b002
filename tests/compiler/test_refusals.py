"""What does not compile is refused with its line, and with what to write instead."""

import pytest

from foray.compiler import BuildError, Refusal
from tests.compiler.harness import to_c

HEAD = """\
import heapq, math, socket
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple
from foray.sdk import Action, Dir
class Plain:
    pass
def takes(n, m=0): return n
def main(): pass
"""
FUNCTION = "def f(n, xs, d):\n"
CALL = "\nf(1, [1], {'a': 1})"

# The refused line is the one that ends in `#`, or else the last.
IN_A_FUNCTION = [
    ("try: n //= 0 #\nexcept* ValueError: pass", "write `except`"),
    ("async def g(): pass", "plain `def`"),
    ("ValueError().args = (1,)", "cannot be given"),
    ("raise", "only inside `except`"),
    ("try: pass\nexcept Plain: pass", "needs a class of exception"),
    ("print(zip(xs, xs))", "has no text"),
    ("print(1j)", "two parts as floats"),
    ("print(2**64)", "wrapping helpers"),
    (f"print([0x{'f' * 5000}])", "needs 20,001 bits"),
    ("print(missing)", "`missing` is not defined"),
    ("eval('1')", "the built-in `eval` does not compile"),
    ("socket.socket()", "`socket` does not compile"),
    ("getattr(xs, str(n))", "must be a constant"),
    ("memoryview(b'a')", "use the bytes"),
    ("isinstance(n, 3)", "needs a class"),
    ("takes()", "needs an argument for 'n'"),
    ("takes(1, 2, 3)", "too many arguments"),
    ("takes(1, n=2)", "given twice"),
    ("takes(**d, **d)", "join the dicts"),
    ("d.get('a', default=1)", "pass it by position"),
    ("Action(1)", "write a member, such as Dir."),
    ("Action().anything = 1", "frozen"),
    ("g = lambda: n\nprint(g == g)", "keep a name or an enum"),
    ("print(Plain())", "`__repr__`"),
    ("xs.apend(1)", "did you mean `append`?"),
    ("Plain().sise", "it has none"),
    ("takes.__name__ = 'gives'", "fixed when the program is built"),
    ("replace(xs, x=1)", "a dataclass"),
    ("math.pi = 3", "fixed when the program is built"),
    ("print((int | str) == (str | int))", "unions of types cannot be compared"),
    ("isinstance(xs, list[int])", "give a plain class"),
]
AT_THE_TOP = [
    ("async def f(): pass\nf()", "`async def f` does not compile"),
    ("class Child(socket.socket): pass #\nChild()", "keep one in a field"),
    ("class C(metaclass=type): pass", "metaclass"),
    ("@str #\nclass C: pass", "must return the class"),
    ("@dataclass(weakref_slot=True) #\nclass C: pass\nC()", "it takes init, repr"),
    ("@dataclass\nclass C:\n    x: int = field(doc='')", "it takes default"),
    ("class C:\n    def __del__(self): pass #\nC()", "ordinary method"),
    ("class C:\n    @takes\n    def __len__(self): return 0", "have it call a decorated method"),
    ("class C:\n    print(1)", "move this out"),
    ("class C:\n    x = 1\n    x = 2", "rename one"),
    ("class C(Enum):\n    A = [1]", "constant or auto()"),
    ("class C(NamedTuple):\n    def __eq__(self, other): return True #\nC()", "ordinary method"),
    *(
        (f"import copy\nclass C:\n    def {hook}(self, *state): pass\ncopy.{verb}(C())", "write `__copy__`")
        for hook, verb in (("__setstate__", "copy"), ("__getstate__", "deepcopy"), ("__reduce__", "deepcopy"))
    ),
    ("from typing import Protocol\nclass P(Protocol): pass\nisinstance(1, P)", "@runtime_checkable"),
    ("@dataclass\nclass C: #\n    x: list = []", "mutable default"),
    ("@dataclass\nclass C: #\n    x: int = 0\n    y: int", "follows default argument"),
    ("@dataclass(frozen=True)\nclass B: x: int\n@dataclass\nclass C(B): pass", "from a frozen one"),
    ("class B(Plain): pass\nclass C(Plain, B): pass", "method resolution"),
    ("class C: #\n    __slots__ = ('x',)\n    x = 1", "conflicts with class variable"),
    ("class C(NamedTuple): _x: int", "cannot start with an underscore"),
    ("import numpy", "there are foray.sdk, the neighbouring files"),
    ("from heapq import shuffle", "it has heapify"),
    ("T0 = (1, 2)\n" + "".join(f"T{n + 1} = (T{n}, T{n}){' #' * (n == 17)}\n" for n in range(30)), "write lists"),
    ("def f(:", "this is not Python"),
    ("break", "this is not Python"),
]


def refusals_of(text):
    with pytest.raises((BuildError, Refusal)) as caught:
        to_c(text)
    return getattr(caught.value, "refusals", [caught.value])


def in_function(code):
    return FUNCTION + "\n".join(f"    {line}" for line in code.split("\n"))


@pytest.mark.parametrize(
    ("code", "advice"),
    [*((in_function(code), advice) for code, advice in IN_A_FUNCTION), *AT_THE_TOP],
    ids=[code[:40] for code, _ in IN_A_FUNCTION + AT_THE_TOP],
)
def test_a_refusal_has_the_line_and_advice(code, advice):
    lines = (HEAD + code).split("\n")
    line = next((number for number, text in enumerate(lines, 1) if text.endswith("#")), len(lines))
    refusals = refusals_of(HEAD + code + CALL * code.startswith(FUNCTION))
    assert {(refusal.location.source.name, refusal.location.line_number) for refusal in refusals} == {
        ("program.py", line)
    }
    assert advice in refusals[0].message


def test_every_error_is_listed_once_in_order_with_a_caret():
    text = "def later(n):\n    n.apend\n\ndef main():\n    é = 'é' + missing\n    print(é, [1].size)\n    later([])"
    with pytest.raises(BuildError) as caught:
        to_c(text)
    lines = str(caught.value).split("\n")
    assert [line.split(" ")[0] for line in lines[::3]] == ["program.py:2:5:", "program.py:5:15:", "program.py:6:14:"]
    assert lines[4:6] == ["    é = 'é' + missing", "              ^^^^^^^"]


def test_one_refusal_hides_no_other():
    text = """
import numpy
class Brain:
    def __init__(self, weights): self.weights = weights
    def think(self): return eval("1")
def main():
    brain = Brain(numpy.zeros(3))
    for move in brain.think():
        print(move, 1j)
"""
    assert sorted({refusal.location.line_number for refusal in refusals_of(text)}) == [2, 5, 7, 9]


def test_a_quoted_line_cannot_steer_the_terminal():
    with pytest.raises(BuildError) as caught:
        to_c("def main() -> None:\n    print('\x1b[2J', missing)\n")
    assert "\x1b" not in str(caught.value)
