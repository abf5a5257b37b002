"""The JSON code that the compiler derives agrees with msgspec."""

import dataclasses
import json
import sys
import types

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from foray.typed.json import decode, encode
from tests.compiler.harness import as_wasm, natively, on_cpython

TYPES = """
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Annotated, Literal
from foray.typed import SELDOM_CHANGES

class Colour(StrEnum):
    RED = "red"
    REDDISH = "reddish"

class Level(IntEnum):
    LOW = -1
    HIGH = 7

@dataclass
class Part:
    at: tuple[int, int]
    colour: Colour
    inner: "Part | None" = None

@dataclass
class Whole:
    number: int
    flag: bool
    text: str
    level: Level | None
    kind: Literal["a", "bc"]
    parts: list[Part]
    walls: Annotated[tuple[tuple[int, int], ...], SELDOM_CHANGES]
    names: list[str] = field(default_factory=list)
"""
ENTRY = """
from foray.typed import export, json
from program import Whole

@export
def echo(text: memoryview) -> bytes:
    return json.encode(json.decode(text, Whole))
"""

numbers = st.integers(-(2**63), 2**63 - 1) | st.integers(-99, 99)
tiles = st.lists(numbers, min_size=2, max_size=2)
parts = st.deferred(
    lambda: st.fixed_dictionaries(
        {"at": tiles, "colour": st.sampled_from(["red", "reddish"])}, optional={"inner": st.none() | parts}
    )
)
anything = st.recursive(
    st.none() | st.booleans() | numbers | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
FIELDS = {
    "number": numbers,
    "flag": st.booleans(),
    "text": st.text(),
    "level": st.sampled_from([None, -1, 7]),
    "kind": st.sampled_from(["a", "bc"]),
    "parts": st.lists(parts, max_size=3),
    "walls": st.just([[1, 2], [3, 4]]) | st.lists(tiles, max_size=3),
}
wholes = st.fixed_dictionaries(FIELDS, optional={"names": st.lists(st.text(max_size=3)), "unknown": anything})
VALID = {"number": 1, "flag": True, "text": "", "level": None, "kind": "a", "parts": [], "walls": []}


@st.composite
def texts(draw, values):
    pairs = list(draw(values).items())
    layout = draw(st.sampled_from([{"separators": (",", ":")}, {"indent": 2}]))
    ordered = dict(draw(st.just(pairs) | st.permutations(pairs)))
    return json.dumps(ordered, ensure_ascii=draw(st.booleans()), **layout).encode()


@pytest.fixture(scope="module")
def both():
    """The text as it is after being read and written: compiled, and by msgspec."""
    module = sys.modules["json_types"] = types.ModuleType("json_types")
    exec(TYPES, vars(module))
    program = natively(TYPES, entry=ENTRY)

    def echo(text):
        # Through a dict, since msgspec does not write a field that it has left to its default in reading.
        whole = decode(text, module.Whole)
        return program.exchange("echo", text), encode(whole and dataclasses.asdict(whole))

    yield echo
    del sys.modules["json_types"]


@given(text=texts(wholes))
def test_a_valid_text_is_read_and_written_alike(both, text):
    compiled, expected = both(text)
    assert compiled == expected != b"null"


@settings(max_examples=200)
@given(name=st.sampled_from([*FIELDS, "names"]), value=anything)
@example(name="kind", value="b")
@example(name="level", value=0)
def test_a_field_of_any_type_gets_the_same_verdict(both, name, value):
    compiled, expected = both(json.dumps(VALID | {name: value}).encode())
    assert compiled == expected


def test_a_damaged_text_gets_the_same_verdict(both):
    full = VALID | {"text": "é\n🐜", "parts": [{"at": [10, -2], "colour": "red"}], "other": [1.5e3, {"a": "é"}]}
    for text in (json.dumps(full).encode(), json.dumps(full, separators=(",", ":"), ensure_ascii=False).encode()):
        for at in range(len(text)):
            patches = [b"", *(bytes([byte]) for byte in b' ,:"\\0-.e[]{}\x00\xff')]
            for damaged in (text[:at], *(text[:at] + patch + text[at + 1 :] for patch in patches)):
                compiled, expected = both(damaged)
                assert compiled == expected, damaged


LOOSELY_TYPED = """
from dataclasses import dataclass
from foray.typed.json import decode, encode

@dataclass
class Board:
    scores: list[float]
    cells: list[list[int | None]]

def main():
    board = Board([0, 0], [[None] * 2])
    for side in range(2):
        board.scores[side] += side + 0.5
    print(encode(board), decode(encode(board), Board))
"""


def test_a_field_may_hold_other_types_than_its_annotation_says():
    assert as_wasm(LOOSELY_TYPED).run() == on_cpython(LOOSELY_TYPED)
