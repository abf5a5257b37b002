"""One pass over one routine: the C written so far, and what is known where it stops."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from foray.compiler.back.layout import identifier
from foray.compiler.back.statics import c_string
from foray.compiler.errors import Location, Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower.program import Routine
from foray.compiler.lower.scope import Flow, Label, Scope
from foray.compiler.lower.slots import Slot
from foray.compiler.types import NEVER, NONE, Static, Type

if TYPE_CHECKING:
    from foray.compiler.lower.merging import Merge

Widen = Callable[[Type], None]


@dataclass
class Value:
    type: Type
    code: str = "0"
    """A C expression with no effects, which keeps its value to the end of the statement."""
    constant: Any = UNKNOWN
    widen: Widen | None = None
    """Asks the source of this value to give it another type in the next pass, as when `[]` proves to hold ints."""
    stream: Stream | None = None
    origin: Location | None = None


@dataclass
class Stream:
    """An iteration that has been set up. Running `lines` gives the next `item`, or jumps to `done`."""

    item: Value = field(default_factory=lambda: Value(NEVER))
    lines: list[str] = field(default_factory=list)
    done: str = ""
    unordered: Location | None = None
    """The set that it goes over, if any."""
    is_consumed: bool = False


@dataclass
class Loop:
    on_continue: Label
    on_break: Label


class Unreachable(Exception):
    """An operand has no value, so the expression that needs it has none either."""


def nothing() -> Value:
    return Value(NEVER)


def none() -> Value:
    return Value(NONE, constant=None)


def static(entity: object) -> Value:
    return Value(Static(entity))


class Body:
    exit: Merge
    """Where `return` leads."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.program = routine.program
        self.layout = routine.program.layout
        self.scope = routine.scope
        self.lines: list[str] = []
        self.node: ast.AST = routine.function.node if routine.function else routine.scope.module.tree
        self.flow = Flow()
        self.is_dead = False
        """Whether no way leads to the end of `lines`."""
        self.loops: list[Loop] = []
        self.frames: dict[Scope, str] = {}
        self.streams: dict[tuple[Scope, str], Value] = {}
        self.inlined_at: Location | None = None
        """The call that the hidden code being lowered was inlined at."""
        self.inline_depth = 0
        self.modules_run: set[object] = set()
        self._variables: dict[Hashable, str] = {}
        self._count = 0
        routine.declarations, routine.lines, routine.callees, routine.refusals = [], self.lines, {}, []

    @property
    def location(self) -> Location:
        return self.inlined_at or self.scope.module.at(self.node)

    @property
    def site(self) -> str:
        return "site" if self.routine.takes_site else str(self.program.site(self.location))

    @property
    def is_checked(self) -> bool:
        return not (self.scope.function and "unchecked" in self.scope.function.decorators)

    def report(self, refusal: Refusal) -> None:
        if self.inlined_at:
            refusal.location = self.inlined_at
        self.routine.refusals.append(refusal.at(self.location))

    def slot(self, *purpose: Hashable) -> Slot:
        """A slot that belongs to the node being lowered."""
        return self.scope.slot((self.node, *purpose))

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def fresh_name(self, stem: str) -> str:
        self._count += 1
        return f"{identifier(stem)}_l{self._count}"

    def declare(self, c_type: str, stem: str = "t", initial: str = "") -> str:
        name = self.fresh_name(stem)
        self.routine.declarations.append(f"{c_type} {name}{initial and ' = '}{initial};")
        return name

    def variable(self, owner: Hashable, stem: str, kind: Type) -> str:
        """The C variable that holds a local while it has this type."""
        if (owner, stem, kind) not in self._variables:
            self._variables[owner, stem, kind] = self.declare(self.layout.name(kind), stem)
        return self._variables[owner, stem, kind]

    def temporary(self, kind: Type, code: str | None = None, widen: Widen | None = None) -> Value:
        name = self.declare(self.layout.name(kind))
        if code is not None:
            self.emit(f"{name} = {code};")
        return Value(kind, name, widen=widen)

    def placeholder(self, kind: Type) -> Value:
        """A value for code that cannot run, or for a pass that is going to be repeated."""
        return Value(kind, f"({self.layout.name(kind)}){{}}", widen=lambda _: None)

    def fail(self, exception: str, message: str | Value, when: str | None = None) -> None:
        """Raise a Python exception, always or on a C condition."""
        if isinstance(message, str):
            failure = f"FAIL({c_string(f'{exception}: {message}' if message else exception)}, {self.site});"
        else:
            failure = f'{{ runtime->message = (Text *){message.code}; FAIL("{exception}: ", {self.site}); }}'
        self.emit(f"if (UNLIKELY({when})) {failure}" if when else failure)

    def label(self, stem: str = "to") -> Label:
        return Label(self.fresh_name(stem))

    def jump(self, label: Label, when: str | None = None, flow: Flow | None = None) -> None:
        if not self.is_dead:
            self.emit(f"if ({when}) goto {label.name};" if when else f"goto {label.name};")
            label.flow = (flow or self.flow).merge(label.flow)
            self.is_dead = not when

    def place(self, label: Label) -> None:
        if label.flow is not None:
            self.emit(f"{label.name}:;")
            self.flow = label.flow if self.is_dead else self.flow.merge(label.flow)
            self.is_dead = False

    @contextmanager
    def aside(self, lines: list[str]) -> Iterator[None]:
        """Write into other lines, and come back to the point where this started."""
        saved = self.lines, self.flow, self.is_dead
        self.lines = lines
        try:
            yield
        finally:
            self.lines, self.flow, self.is_dead = saved

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer
