"""Programs and numbers that are made up at random behave as they do on CPython. `make fuzz` tries fresh programs."""

import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.compiler.harness import natively
from tools.conformance.generator import fault_in


@pytest.mark.parametrize("seed", [1, 2])
def test_a_generated_program_behaves_as_on_the_sandboxed_cpython(seed):
    assert fault_in(seed) is None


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
