"""Programs and numbers that Hypothesis makes up behave as they do on CPython."""

import struct

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.compiler.harness import as_wasm, natively, on_cpython

FUNCTIONS = 12
# Templates by the type that they give. `<kind>` is another expression, and ints are kept far below 64 bits.
LEAVES = {
    "int": ["a", "b", "0", "1", "-3", "7", "len(xs)", "box.value", "bump()"],
    "bool": ["True", "flag", "(maybe is None)"],
    "float": ["real", "0.5", "-2.25"],
    "str": ["text", "''", "'ab'"],
    "list": ["xs", "ys", "[a, 2, b]", "box.items"],
    "maybe": ["maybe", "table.get(a)"],
    "pair": ["pair", "(b, a)"],
}
BRANCHES = {
    "int": [
        *(f"(<int> {symbol} <int>)" for symbol in "+-&|^"),
        *("(<int> * <int> % 1009)", "(<int> // (<int> or 2))", "(<int> % (<int> or -5))", "(-<int>)", "(~<int> >> 1)"),
        *("(<int> if <bool> else <int>)", "(<maybe> or <int>)", "(<int> and <int>)", "(<bool> + <bool>)"),
        *(
            "(<list> + [0])[<int> % 2 - 1]",
            "<pair>[<int> % 2]",
            "table.get(<int>, <int>)",
            "table.setdefault(<int>, <int>)",
        ),
        *("min(<int>, <int>)", "max(<list>, default=<int>)", "sum(x % 9 for x in <list> if <bool>)", "noted(<int>)"),
        *("round(<float>)", "len(<str>)", "<str>.find(<str>)", "(lambda n: n - b)(<int>)", "len({*<list>} - {<int>})"),
    ],
    "bool": [
        *(
            "(<int> < <int> <= <int>)",
            "(<float> >= <int>)",
            "(<str> < <str>)",
            "(<list> <= <list>)",
            "(<pair> > <pair>)",
        ),
        *("(<maybe> == <int>)", "(<int> in <list>)", "(<int> not in table)", "(not <list>)", "(xs is <list>)"),
        *("(<bool> and <bool>)", "(<bool> or <bool>)", "any(x > <int> for x in <list>)"),
    ],
    "float": ["(<float> + <int>)", "(<int> / 7)", "(<float> * <float> % 11)", "(<float> // 0.3)", "round(<float>, 1)"],
    "str": [
        "(<str> + <str>)",
        "<str>[<int>:<int>]",
        "str(<maybe>)",
        "repr(<pair>)",
        "format(<float>, '.2f')",
        "(<str> or <str>)",
    ],
    "list": [
        *(
            "(<list> + <list>)",
            "<list>[<int>:<int>]",
            "<list>[::<int> or -1]",
            "(<list> or <list>)",
            "[*<pair>, <int>]",
        ),
        *(
            "sorted(<list>, key=lambda n: n % 3, reverse=<bool>)",
            "[x + <int> for x in <list> if <bool>]",
            "list(table)",
        ),
        "[x - y for x, y in zip(<list>, reversed(<list>))]",
    ],
    "maybe": ["(<int> if <bool> else None)", "next((x for x in <list> if x > <int>), None)", "table.pop(<int>, None)"],
    "pair": ["(<int>, <int>)", "divmod(<int>, 4)", "min(<pair>, <pair>)", "<pair>[::-1]"],
}
STATEMENTS = [
    *(
        "a = <int> % 1000",
        "b -= <int> % 50",
        "a, b = <pair>",
        "flag = <bool>",
        "real = <float> % 99",
        "text = <str>[:9]",
    ),
    *("maybe = <maybe>", "pair = <pair>", "xs = <list>[:9]", "ys = xs", "xs.append(<int>)", "ys += <list>[:2]"),
    *("xs[<int>] += <int>", "del ys[<int>:<int>]", "table[<int>] = <int>", "box.value += <int>", "box.items = ys"),
    *("print(<int>, <str>, <list>)", "print((a := <int> % 99) + a, <float>)", "if maybe is not None: b = maybe"),
    "if <bool> and <bool>: return",
]
BLOCKS = ["if <bool>:", "if <maybe>:", "for a in <list>[:3]:", "for b in range(<int> % 4):", "while goes_on():"]
HEAD = """
class Box:
    def __init__(self) -> None:
        self.value, self.items, self.turns = 0, [5], 0

box, table = Box(), {}

def bump() -> int:
    box.value += 1
    return box.value

def goes_on() -> bool:
    box.turns += 1
    return box.turns < 20 and box.turns % 4 != 0

def noted(n: int) -> int:
    print(n)
    return n
"""
START = (
    "a, b, flag, real, text, xs, ys, pair, maybe = 3, -8, False, 1.5, 'ant', [4, -1, 4, 9], [0], (1, 2), table.get(1)"
)
END = "print(a, b, flag, real, text, xs, ys, pair, maybe, table, box.value, box.items)"


def filled(random, template, depth):
    for kind in LEAVES:
        while f"<{kind}>" in template:
            options = BRANCHES[kind] if depth and random.random() < 0.6 else LEAVES[kind]
            template = template.replace(f"<{kind}>", filled(random, random.choice(options), depth - 1), 1)
    return template


def block(random, depth, in_loop):
    for _ in range(random.randint(1, 3) + 2 * (depth == 2)):
        if depth and random.random() < 0.3:
            heading = random.choice(BLOCKS)
            yield filled(random, heading, 2)
            yield from (f"    {line}" for line in block(random, depth - 1, in_loop or not heading.startswith("if")))
            if random.random() < 0.4:
                yield "else:"
                yield from (f"    {line}" for line in block(random, depth - 1, in_loop))
        else:
            yield filled(
                random, random.choice(STATEMENTS + ["if <bool>: break", "if <bool>: continue"] * 2 * in_loop), 3
            )


def program(random):
    lines = [HEAD]
    for index in range(FUNCTIONS):
        lines += [f"def case_{index}() -> None:", *(f"    {line}" for line in (START, *block(random, 2, False), END))]
    lines += ["def main(case: int) -> None:", "    box.__init__()", "    table.clear()"]
    return "\n".join(lines + [f"    if case == {index}: case_{index}()" for index in range(FUNCTIONS)])


# Each example costs a run of the C compiler, so there are a few large ones, and they are not shrunk.
@settings(max_examples=5, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_a_generated_program_behaves_as_on_cpython(random):
    text = program(random)
    compiled = as_wasm(text)
    for case in range(FUNCTIONS):
        assert compiled.run(case) == on_cpython(text, case), f"case {case} of\n{text}"


NUMBERS = """
def show(text: str) -> str:
    first, second, whole, divisor = text.split()
    x, y, n, d = float(first), float(second), int(whole), int(divisor)
    return f"{x} {x:.3f} {x:.17g} {x:,.0f} {round(x, n % 9 - 3)} {x // y} {x % y} {n / d} {n % d} {n < x} {n:_x}"
"""
NUMBERS_ENTRY = """
from foray.typed import export
import program

@export
def show(text: memoryview) -> bytes:
    return program.show(bytes(text).decode()).encode()
"""
any_bits = st.binary(min_size=8, max_size=8).map(lambda data: struct.unpack("d", data)[0])
reals = st.floats() | any_bits | st.floats(-1000, 1000)
wholes = st.integers(-(2**63), 2**63 - 1)


@pytest.fixture(scope="module")
def numbers():
    return natively(NUMBERS, entry=NUMBERS_ENTRY)


@settings(max_examples=500)
@given(x=reals, y=reals.filter(bool), n=wholes, d=wholes.filter(bool), digits=st.integers(0, 30))
def test_numbers_are_read_divided_and_shown_exactly(numbers, x, y, n, d, digits):
    namespace, text = {}, f"{x!r} {y:.{digits}e} {n} {d}"
    exec(NUMBERS, namespace)
    assert numbers.exchange("show", text.encode()).decode() == namespace["show"](text)
