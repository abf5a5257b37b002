"""The parts of the library that follow from a formula or a table, and so are not written out."""

from collections.abc import Callable, Iterable, Iterator

from foray.compiler.front import logarithm_tables
from foray.compiler.front.entities import LIBRARY

BINARY = {
    **{"add": "a + b", "sub": "a - b", "mul": "a * b", "truediv": "a / b", "floordiv": "a // b", "mod": "a % b"},
    **{"and_": "a & b", "or_": "a | b", "xor": "a ^ b", "lshift": "a << b", "rshift": "a >> b", "matmul": "a @ b"},
}
TESTS = {
    **{"lt": "a < b", "le": "a <= b", "eq": "a == b", "ne": "a != b", "ge": "a >= b", "gt": "a > b"},
    **{"is_": "a is b", "is_not": "a is not b", "contains": "b in a", "getitem": "a[b]", "concat": "a + b"},
}
UNARY = {"neg": "-a", "pos": "+a", "invert": "~a", "not_": "not a", "truth": "bool(a)"}
ORDERINGS = {"lt": (True, False), "le": (True, True), "gt": (False, False), "ge": (False, True)}
"""Whether each holds for a lesser value, and for an equal one."""


def _operators() -> Iterator[str]:
    yield from (f"def {name}(a, b, /): return {code}" for name, code in (BINARY | TESTS).items())
    yield from (f"def {name}(a, /): return {code}" for name, code in UNARY.items())
    for name, code in BINARY.items():
        yield f"def i{name.rstrip('_')}(a, b, /): {code.replace(' b', '= b')}; return a"


def _orderings() -> Iterator[str]:
    for root, (is_less, or_equal) in ORDERINGS.items():
        yield f"class From_{root}:"
        for name, (wants_less, wants_equal) in ORDERINGS.items():
            # Turning an answer round also turns round what it says of equal values.
            is_reversed = is_less != wants_less
            equal = None if (or_equal != is_reversed) == wants_equal else wants_equal
            answer = f"_unless(self.__{root}__(other), {is_reversed}, self, other, {equal})"
            yield from [f"    def __{name}__(self, other): return {answer}"] * (name != root)


DERIVED: dict[str, Callable[[], Iterable[str]]] = {
    f"{LIBRARY}.operator": _operators,
    f"{LIBRARY}.orderings": _orderings,
    f"{LIBRARY}.logarithm_tables": logarithm_tables.source,
}
"""The lines that go at the end of a module."""
