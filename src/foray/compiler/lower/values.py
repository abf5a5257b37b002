"""What an expression comes to: a type, and the IR that gives it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from foray.compiler import ir, types
from foray.compiler.errors import Location, Refusal
from foray.compiler.front.classes import EnumMember
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower.scope import Label
from foray.compiler.lower.slots import Slot
from foray.compiler.types import BOOL, FLOAT, INT, NEVER, NONE, Instance, Static, Tuple, Type, is_union, options_of
from foray.compiler.types.joins import relative

Widen = Callable[[Type], None]
Lines = list["ir.Instruction | Lines"]
"""An inner list is a gap that is filled in later."""

SCALARS: dict[type, Type] = {type(None): NONE, bool: BOOL, int: INT, float: FLOAT}
INT_RANGE = range(-(2**63), 2**63)


@dataclass(slots=True)
class Value:
    type: Type
    code: ir.Expression = ir.NO_VALUE
    """It keeps its value to the end of the statement."""
    constant: Any = UNKNOWN
    widen: Widen | None = None
    """Asks the source of a container to give it a wider type in the next pass, as when `[]` proves to hold ints."""
    stream: Stream | None = None
    origin: Location | None = None
    is_fresh: bool = False
    """Whether it is a container that nothing else refers to, so that a copy would do as well."""


@dataclass
class Stream:
    """An iteration that has been set up. Running `lines` gives the next `item`, or jumps to `done`."""

    done: Label
    item: Value = field(default_factory=lambda: Value(NEVER))
    lines: Lines = field(default_factory=list)
    is_consumed: bool = False
    keep: Callable[[], None] | None = None
    """Asks the expression that made it to make an object in the next pass."""
    count: Callable[[], Value] | None = None
    """Emits the code for how many items there will be, unless their source changes on the way."""
    index: Value | None = None
    """For a list or the like: the register that holds the index of its next item."""


@dataclass
class Arguments:
    positional: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)
    spread: Value | None = None
    """The last positional arguments, as a sequence whose length is known only at run time."""
    mapping: Value | None = None
    """`**mapping`."""

    def after(self, first: Value) -> Arguments:
        return Arguments([first, *self.positional], self.keywords, self.spread, self.mapping)

    @property
    def has_names(self) -> bool:
        return bool(self.keywords or self.mapping)

    @property
    def has_no_value(self) -> bool:
        return any(value.type is NEVER for value in (*self.positional, *self.keywords.values()))


class Unreachable(Exception):
    """The code cannot get past this point, so the expression being lowered has no value."""


def nothing() -> Value:
    return Value(NEVER)


def none() -> Value:
    return Value(NONE, constant=None)


def static(entity: object) -> Value:
    return Value(Static(entity))


def known(answer: bool) -> Value:
    return Value(BOOL, ir.TRUE if answer else ir.FALSE, answer)


def computed(kind: Type, operator: str, *operands: Value) -> Value:
    return Value(kind, ir.Operation(kind, operator, tuple(operand.code for operand in operands)))


def negation(test: Value) -> Value:
    return known(not test.constant) if test.constant is not UNKNOWN else computed(BOOL, "not", test)


def placeholder(kind: Type) -> Value:
    """A value for code that cannot run, or for a pass that is going to be repeated."""
    return Value(kind, ir.Operation(kind, "zero"), widen=lambda _: None)


def constant(value: Any) -> Value:
    kind = _type_of(value)
    return Value(kind, ir.Constant(kind, value), value)


def _type_of(value: Any) -> Type:
    if type(value) is int and value not in INT_RANGE:
        advice = "use a smaller number, math.inf, or the wrapping helpers of foray.typed"
        raise Refusal(f"this number needs {value.bit_length() + 1:,} bits, and an int has 64; {advice}")
    if isinstance(value, tuple):
        return Tuple(tuple(map(_type_of, value)))
    if isinstance(value, EnumMember):
        return Instance(value.cls)
    return SCALARS.get(type(value)) or types.built_in_type(type(value).__name__)


def widener(slot: Slot) -> Widen | None:
    return None if slot.root.fixed else slot.accept


def demand(value: Value, wanted: Type) -> None:
    """Ask for each container that the value may be to become its relative in `wanted`."""
    if value.widen:
        for option in options_of(value.type):
            if option.has_contents and (wider := relative(option, wanted)) and wider is not option:
                value.widen(wider)


def demander(*sources: Value) -> Widen | None:
    """For a value that is one of these."""

    def widen(wanted: Type) -> None:
        for source in sources:
            demand(source, wanted)

    return widen if any(source.widen for source in sources) else None


def wrapped_as(kind: Type, inner: Value) -> Value:
    """A closure, a bound method or `super()`, whose value at run time is `inner`."""
    return Value(kind, inner.code, widen=inner.widen and (lambda wanted: demand(inner, wanted.parts()[0])))


def inside(value: Value) -> Value:
    """The reverse of `wrapped_as`."""
    outer, kind = value.widen, value.type
    widen: Widen | None = outer and (lambda wanted: outer(kind.with_parts((wanted,))))
    inner = kind.parts()[0]
    code = ir.Operation(inner, "cast", (value.code,)) if is_union(inner) else value.code
    return Value(inner, code, widen=widen, origin=value.origin)
