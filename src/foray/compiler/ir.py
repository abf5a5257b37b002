"""The form between Python and C: routines made of typed registers, labels and simple instructions.

An expression has no effects and reads only registers. Whatever touches memory, may fail or calls is an instruction,
which has at most one `target` and reads only its `operands`. `str` of a routine or a unit prints it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, TypeVar

from foray.compiler import types
from foray.compiler.types import BOOL, DYNAMIC, INT, NONE, Type

T = TypeVar("T")

LINE_BITS = 20
"""A site is the number of a file, and then this many bits for a line."""
HAS_RUN = " has run"
"""After a module's name, the global that keeps its top level from running twice."""
OVERFLOW = ("OverflowError", "the result does not fit in 64 bits")
ROOTS = types.Primitive("roots")
"""A chain of the values that the routines under way still need, for the collector."""


@dataclass(eq=False, slots=True)
class Register:
    """A parameter, a local or a temporary. It may be assigned many times."""

    type: Type
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(eq=False, slots=True)
class Constant:
    """None, a number, a str, bytes, an EnumMember, or a tuple of them."""

    type: Type
    value: Any

    def __str__(self) -> str:
        return f"member {self.value.index}" if hasattr(self.value, "cls") else repr(self.value)


@dataclass(eq=False, slots=True)
class Operation:
    """A calculation. The operators are:

    + - * / % << >> & | ^ neg ~    On ints they wrap, and divide and shift as a machine does.
    == != < <= > >= not or and     On two numbers of one type, or bools. `==` also takes enums and references.
    order                          A float with the sign of `int - float`, which is exact.
    cast                           A number or an enum's index as the result's type, or a bound method as its receiver.
    zero                           All bits zero, which for a union that allows it is None.
    pack                           A tuple, or an object that is stored in place, of the operands.
    item, pick                     The part that `detail` numbers or names, or that the second operand numbers.
    wrap                           The operand, which is of the option `detail`, as a union.
    holds, unwrap                  Whether a union holds the option `detail`; and its value, given that it does.
    retag                          A union as another union that has the option which it holds.
    """

    type: Type
    operator: str
    operands: tuple[Expression, ...] = ()
    detail: Any = None

    def __str__(self) -> str:
        detail = "" if self.detail is None else f"[{self.detail}]"
        return f"{self.operator}{detail}({', '.join(map(str, self.operands))})"


Expression = Register | Constant | Operation

TRUE, FALSE, NO_VALUE = Constant(BOOL, True), Constant(BOOL, False), Constant(NONE, None)


def number(value: int) -> Constant:
    return Constant(INT, value)


def test(operator: str, *operands: Expression) -> Operation:
    return Operation(BOOL, operator, operands)


def registers_in(expressions: Iterable[Expression]) -> list[Register]:
    found = []
    for expression in expressions:
        if type(expression) is Register:
            found.append(expression)
        elif type(expression) is Operation:
            found += registers_in(expression.operands)
    return found


@dataclass(eq=False, slots=True)
class Instruction:
    target: Register | None
    operands: tuple[Expression, ...]

    @property
    def falls_through(self) -> bool:
        return type(self) not in ENDINGS

    def __str__(self) -> str:
        details = (getattr(self, part.name) for part in fields(self)[2:])
        words = [type(self).__name__, *(getattr(detail, "name", str(detail)) for detail in details if detail)]
        assigned = f"{self.target} = " if self.target else ""
        return f"    {assigned}{' '.join(words)} ({', '.join(map(str, self.operands))})"


@dataclass(eq=False, slots=True)
class Label(Instruction):
    name: str

    def __str__(self) -> str:
        return f"  {self.name}:"


@dataclass(eq=False, slots=True)
class Jump(Instruction):
    """Operands: a condition, or none."""

    label: Label

    @property
    def falls_through(self) -> bool:
        return bool(self.operands)


@dataclass(eq=False, slots=True)
class Assign(Instruction):
    """Operands: the value."""


@dataclass(eq=False, slots=True)
class Checked(Instruction):
    """`+`, `-` or `*`, which fails on overflow. Operands: two ints and a site."""

    operator: str


@dataclass(eq=False, slots=True)
class New(Instruction):
    """An object, a frame or a generator, with all its fields zero. Operands: a site."""

    on_stack: bool = False


@dataclass(eq=False, slots=True)
class Load(Instruction):
    """A field, given an object; an array's item, given the array and an index; or a global, given nothing."""

    name: str | None = None


@dataclass(eq=False, slots=True)
class Store(Instruction):
    """Operands: those of a Load, and then the value."""

    name: str | None = None


@dataclass(eq=False, slots=True)
class Primitive(Instruction):
    """One of back/primitives.py. The last operand is a site."""

    name: str


@dataclass(eq=False, slots=True)
class Call(Instruction):
    """With no routine, the first operand is a Callable, which says what to call."""

    routine: Routine | None
    handler: Label | None = None
    """Where an exception leads, if not out of the routine. A pass turns it into a jump."""


@dataclass(eq=False, slots=True)
class MakeCallable(Instruction):
    """Operands: a box, which is given the address of the routine that takes it."""

    routine: Routine


@dataclass(eq=False, slots=True)
class Fail(Instruction):
    """Ends the host's call with an error. Operands: a condition, a site, and perhaps a str to follow the text."""

    exception: str
    text: str

    @property
    def falls_through(self) -> bool:
        return self.operands[0] is not TRUE


@dataclass(eq=False, slots=True)
class Throw(Instruction):
    """Raises the exception that has been stored in a global. Operands: a site. A pass turns it into a jump."""

    handler: Label | None


@dataclass(eq=False, slots=True)
class Yield(Instruction):
    """Returns its operand from a generator's routine, to go on here at the next call. A pass rewrites it."""


@dataclass(eq=False, slots=True)
class Keep(Instruction):
    """Makes a chain of ROOTS longer, until the routine's next Keep. Operands: a chain, and a tuple to add to it."""


@dataclass(eq=False, slots=True)
class Return(Instruction):
    """Operands: the result."""


@dataclass(eq=False, slots=True)
class Unreachable(Instruction):
    """No run gets here."""


ENDINGS = {Throw, Return, Unreachable}


@dataclass(eq=False)
class Routine:
    """A function with exact parameter types, or a module's top level. It becomes one C function."""

    name: str
    parameters: list[Register] = field(default_factory=list)
    result: Type = NONE
    code: list[Instruction] = field(default_factory=list)
    site: Expression | None = None
    """Where too deep a recursion is reported. A top level has none."""
    title: str | None = None
    """What a profile calls it. The library's routines have none."""
    is_library: bool = False
    is_users: bool = False
    """Whether it comes from outside Foray."""
    is_generator: bool = False
    """Whether it resumes the generator that is its first parameter."""
    marks: set[str] = field(default_factory=set)
    """From decorators: "seldom_called", "only_grows" and "compact". From passes: "inline", "apart", "recursive",
    "counted", "indirect", "raises", "collects" and "cold"."""

    def callees(self) -> list[Routine]:
        calls = [step for step in self.code if type(step) is Call or type(step) is MakeCallable]
        return [step.routine for step in calls if step.routine]

    def __str__(self) -> str:
        parameters = ", ".join(f"{parameter}: {parameter.type}" for parameter in self.parameters)
        heading = f"{' '.join([*sorted(self.marks), self.name])}({parameters}) -> {self.result}"
        return "\n".join([heading, *map(str, self.code)])


@dataclass
class Export:
    name: str
    routine: Routine
    is_narrow: list[bool]
    """For each parameter and then the result: whether an int crosses a wasm module's boundary as an i32."""
    is_seldom_called: bool


@dataclass
class Unit:
    """A whole program."""

    main: Routine
    exports: list[Export]
    routines: list[Routine]
    fields_of: Callable[[Type], dict[str, Type]]
    """The fields of a type of object, frame or generator. It gives the same dict each time, which a pass may add to."""
    globals: dict[str, Type]
    dynamic: tuple[Type, ...]
    """The options of DYNAMIC."""
    files: list[str]

    def options_of(self, kind: Type) -> tuple[Type, ...]:
        return self.dynamic if kind is DYNAMIC else types.options_of(kind)

    def stored_in(self, kind: Type) -> set[Type]:
        """The types of a value, and of all the parts that lie in it rather than behind a reference."""
        found: set[Type] = set()
        pending = [kind]
        while pending:
            kind = types.stored_as(pending.pop())
            if kind not in found and not types.is_reference(kind):
                parts = kind.items if isinstance(kind, types.Tuple) else self.fields_of(kind).values()
                pending += self.options_of(kind) if types.is_union(kind) else parts
            found.add(kind)
        return found

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.routines))


@lru_cache(maxsize=4096)
def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name).lstrip("_0123456789").rstrip("_") or "x"


def flag_of(name: str) -> str:
    """The field or global that says whether another has a value."""
    return f"{name} is set"


def reachable(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> list[T]:
    found = dict.fromkeys(roots)
    pending = list(found)
    while pending:
        new = [node for node in successors(pending.pop()) if node not in found]
        found |= dict.fromkeys(new)
        pending += new
    return list(found)
