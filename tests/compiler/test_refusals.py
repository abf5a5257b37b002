"""What does not compile is refused with its line, and with what to write instead."""

import pytest

from foray.compiler import BuildError, Refusal
from tests.compiler.harness import to_c

HEAD = """\
import heapq, math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple
@dataclass(frozen=True)
class Spot:
    x: int
class Plain:
    pass
class Side(Enum):
    LEFT = 1
def takes(n: int, m: int = 0) -> int: return n
def ints() -> list[int]: return [1]
def main() -> None: pass
"""
FUNCTION = "def f(n: int, flag: bool, xs: list[int], s: set[int], d: dict[str, int]) -> None:\n"

# The refused line is the one that ends in `#`, or else the last.
IN_A_FUNCTION = [
    ("try: pass #\nexcept ValueError: pass", "test for the case with `if`"),
    ("with xs: pass", "write the steps out"),
    ("match n: #\n    case 1: pass", "write `if` and `elif`"),
    ("yield 1", "append to a list"),
    ("yield from xs", "extend a list"),
    ("class Inner: pass", "top level"),
    ("import os", "top level"),
    ("raise Plain()", "raise ValueError"),
    ("raise ValueError(1, 2)", "one message"),
    ("error = ValueError('x')", "write `raise ValueError"),
    ("print(zip(xs, xs))", "wrap it in list"),
    ("print(1j)", "use an int, a float"),
    ("print(2**64)", "wrapping helpers"),
    ("print(missing)", "`missing` is not defined"),
    ("getattr(xs, 'append')", "built-in that does not compile"),
    ("type(n)", "do without it"),
    ("memoryview(b'a')", "use the bytes"),
    ("hash(n)", "use the value itself"),
    ("isinstance(n, 3)", "needs a class"),
    ("for x in s: pass", "`for x in sorted(s): pass`"),
    ("ys = list(s)", "`ys = list(sorted(s))`"),
    ("ys = [x for x in s]", "`ys = [x for x in sorted(s)]`"),
    ("a, b = s", "`a, b = sorted(s)`"),
    ("min(s, key=abs)", "`min(sorted(s), key=abs)`"),
    ("sorted(s, key=abs)", "sorted(sorted(s), key=abs)"),
    ("sum(x / 2 for x in s)", "in sorted(s)"),
    ("next(iter(s))", "sorted(s)"),
    ("list(enumerate(s))", "enumerate(sorted(s))"),
    ("dict.fromkeys(s)", "fromkeys(sorted(s))"),
    ("print(*s)", "sorted(s)"),
    ("xs.extend(s)", "extend(sorted(s))"),
    ("int.from_bytes(s)", "from_bytes(sorted(s))"),
    ("dict([xs])", "write tuple(...)"),
    ("'a'.strip(['a'])", "str(...)"),
    ("s.pop()", "sorted(s)[0]"),
    ("print(s)", "write sorted(...)"),
    ("sorted({frozenset(xs)})", "keep them in a list"),
    ("s | xs", "wrap it in set(...)"),
    ("{xs: 1}", "use a tuple"),
    ("{s}", "frozenset(...)"),
    ("{d}", "tuple(sorted(d.items()))"),
    ("evens = (x for x in xs)", "wrap it in list(...)"),
    ("[zip(xs, xs)]", "wrap it in list(...)"),
    ("if (x for x in xs): pass", "any(...)"),
    ("next(xs)", "next(iter(...))"),
    ("len(x for x in xs)", "sum(1 for"),
    ("reversed(zip(xs, xs))", "wrap it in list(...)"),
    ("for x in n: pass", "range(...)"),
    ("zip(*[xs, xs])", "loop over the list"),
    ("takes(*xs, 1)", "must come last"),
    ("takes(**d)", "name each argument"),
    ("takes()", "needs an argument for `n`"),
    ("takes(1, 2, 3)", "too many arguments"),
    ("takes(1, n=2)", "given twice"),
    ("d.get('a', default=1)", "pass it by position"),
    ("takes(flag)", "write int(...)"),
    ("takes(1.5)", "write int(...)"),
    ("takes(None)", "`int | None`"),
    ("n()", "remove the parentheses"),
    ("truth: bool = n", "write bool(...)"),
    ("side: Side = 1", "Side.LEFT"),
    ("reals: list[float] = ints()", "copy it with list(...)"),
    ("mixed: list[int | str] = []", "only `| None` compiles"),
    ("ys = [1, 'a']", "a variable of its own"),
    ("y = 1 if flag else 'a'", "a variable of its own"),
    ("y = xs and n", "bool(...) around the whole"),
    ("d.get('a', 'none')", "make the default match"),
    ("y = 1\nif flag: y = 'a'\nprint(y)", "a variable of its own"),
    ("y: int = 1\ny: str = 'a'", "use another name"),
    ("ys = []\nys.append(ys)", "use a dataclass"),
    ("steps = [lambda x: x, lambda x: -x]", "Callable[[int], int]"),
    ("g: Callable[[int], int] = abs\ng(x=1)", "by position"),
    ("g: Callable[[], list[int]] = ints\nprint(g == ints)", "keep a name or an enum"),
    ("(1, 'a')[n]", "index it with constants"),
    ("(1, 2)[2]", "always IndexError"),
    ("a, b = 1, 2, 3", "name each"),
    ("(1, 2)[0] = 3", "use a list"),
    ("n[0]", "use a list"),
    ("'a' + n", "str"),
    ("xs + (1,)", "list(...)"),
    ("1.5 & n", "int(...)"),
    ("-xs", "use it on a number"),
    ("Plain() < Plain()", "`__lt__`"),
    ("n is n", "write =="),
    ("'%d' % n", "f-string"),
    ("'{}'.format(n)", "f-string"),
    ("f'{n!a}'", "!r"),
    ("','.join(xs)", "str(...)"),
    ("print(Plain())", "`__repr__`"),
    ("xs.apend(1)", "did you mean `append`?"),
    ("xs.items", "it has append"),
    ("math.gamma(1)", "math has no attribute `gamma`"),
    ("Spot(1).x = 2", "make a new one"),
    ("Plain().x = 2", "set it in `__init__`"),
    ("del Spot(1).x", "set it to None"),
    ("replace(xs, x=1)", "a dataclass"),
    ("g = lambda: n\ndel n", "set `n` to None"),
    ("math.pi = 3", "fixed when the program is built"),
    ("for x in []:\n    print(missing)", "`missing` is not defined"),
]
AT_THE_TOP = [
    ("def f(n): pass", "`n: int`"),
    ("def f(n: int): return n", "`-> int`"),
    ("def f(*numbers: int) -> None: pass", "take a list"),
    ("def f(**options: int) -> None: pass", "name each parameter"),
    ("def f(n: complex) -> None: pass", "not a type that compiles"),
    ("def f(n: dict[int]) -> None: pass", "takes 2 type arguments"),
    ("def f(n: 3) -> None: pass", "not a type"),
    ("def f(n: int) -> int | str: return n\nf(1) #", "no one type"),
    ("def f(xs: Iterable[int]) -> int: return sum(xs) + sum(xs) #\nf(x for x in [1])", "pass a list"),
    ("async def f() -> None: pass", "plain `def`"),
    ("@takes #\ndef f() -> None: pass", "keep results in a dict"),
    ("def takes() -> None: pass", "rename one"),
    ("if math.pi > 3:\n    def f() -> None: pass", "top level"),
    ("f() #\ndef f() -> None: pass", "move this line below it"),
    ("class Child(Plain): pass", "keep an instance of the other class"),
    ("class Oops(Exception): pass", "inheritance"),
    ("class C(metaclass=type): pass", "metaclass"),
    ("@takes #\nclass C: pass", "only @dataclass"),
    ("@dataclass(repr=False) #\nclass C: pass", "it takes eq, order"),
    ("@dataclass\nclass C:\n    x: int = field(hash=True)", "it takes default"),
    ("@dataclass\nclass C:\n    def __init__(self) -> None: pass", "__post_init__"),
    ("@dataclass\nclass C:\n    x: int\nkeys = {C(1)}", "frozen=True"),
    ("class C:\n    def __iter__(self) -> None: pass", "ordinary method"),
    ("class C:\n    print(1)", "move this out"),
    ("class C:\n    def x(self) -> None: pass\n    def x(self) -> None: pass", "a name of its own"),
    ("class C(Enum):\n    A = [1]", "constant or auto()"),
    ("class C(NamedTuple):\n    rest: 'C | None' #\nC(None)", "make it a dataclass"),
    ("class C(NamedTuple):\n    def __eq__(self, other: int) -> bool: return True", "ordinary method"),
    (
        "class C(NamedTuple):\n    x: int\n    def __add__(self, other: 'C') -> int: return 0\n"
        "def f(t: tuple[int]) -> None: print(t + t) #\nf(C(1))",
        "annotate it as that throughout",
    ),
    ("import itertools", "there are foray.sdk, the neighbouring files, collections"),
    ("from collections import Counter", "it has defaultdict, deque"),
    ("from heapq import merge", "it has heapify"),
    (f"TABLE = {(0,) * 5000}\nprint(TABLE)", "write a list"),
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
    refusals = refusals_of(HEAD + code)
    assert {(refusal.location.source.name, refusal.location.line_number) for refusal in refusals} == {
        ("program.py", line)
    }
    assert advice in refusals[0].message


def test_every_error_is_listed_once_in_order_with_a_caret():
    text = "def unused(n):\n    pass\n\ndef main() -> None:\n    é = 'é' + missing\n    print(é, [1].size)\n"
    with pytest.raises(BuildError) as caught:
        to_c(text)
    lines = str(caught.value).split("\n")
    assert [line.split(" ")[0] for line in lines[::3]] == ["program.py:1:12:", "program.py:5:15:", "program.py:6:14:"]
    assert lines[4:6] == ["    é = 'é' + missing", "              ^^^^^^^"]


def test_a_quoted_line_cannot_steer_the_terminal():
    with pytest.raises(BuildError) as caught:
        to_c("def main() -> None:\n    print('\x1b[2J', missing)\n")
    assert "\x1b" not in str(caught.value)
