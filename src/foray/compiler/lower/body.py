"""One pass over one routine: the IR written so far, and what is known where it stops."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from foray.compiler import ir
from foray.compiler.errors import Location, Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.modules import Module, library
from foray.compiler.lower.program import Draft
from foray.compiler.lower.scope import Flow, Label, Local, Scope
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.values import Arguments, Lines, Unreachable, Value, Widen, constant, known, nothing, static
from foray.compiler.types import DYNAMIC, NEVER, SITE, Instance, Type, options_of

ROUGH = "~"
"""Before a message whose words are not CPython's. Its exception can be caught, but the message cannot be read."""


@dataclass
class Loop:
    on_continue: Label
    on_break: Label
    guard_count: int


@dataclass
class Guard:
    """A `try` or a `with` that the code being lowered is in."""

    handler: Label
    clean_up: Callable[[], None] | None
    loop_count: int
    sees_every_exit: bool
    """Whether it would act on a GeneratorExit."""


@dataclass(slots=True)
class _Reporting:
    """Every statement is lowered in one, and `contextmanager` would take three times as long."""

    body: Body
    node: ast.AST

    def __enter__(self) -> None:
        self.node, self.body.node = self.body.node, self.node

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Unreachable):
            self.body.stop()
        elif isinstance(error, Refusal):
            self.body.report(error)
        self.body.node = self.node
        return error is None or isinstance(error, (Unreachable, Refusal))


class Body(ABC):
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.program = draft.program
        self.scope = draft.scope
        self.lines: Lines = []
        self.node: ast.AST = draft.function.node if draft.function else ast.Pass()
        self.flow = Flow()
        self.is_dead = False
        """Whether no way leads to the end of `lines`. Nothing is emitted then."""
        self.leave: Callable[[Value], None] = lambda _: None
        """What `return` does."""
        self.loops: list[Loop] = []
        self.guards: list[Guard] = []
        self.outer_guard_count = 0
        """The guards that are the caller's, in a function that is lowered inside it."""
        self.handling: list[tuple[Value, Value]] = []
        """The exception and its site, for each `except` that the code is in."""
        self.frames: dict[Scope, ir.Expression] = {}
        self.streams: dict[Local, Value] = {}
        self.inlined_at: Location | None = None
        """The call that the hidden code being lowered was inlined at."""
        self.inline_depth = 0
        self.given_site: ir.Expression | None = ir.Register(SITE, "site") if draft.takes_site else None
        self._variables: dict[Hashable, ir.Register] = {}
        self._count = 0
        draft.callees, draft.refusals = {}, []

    # The walk's ways back to its start.

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value:
        """One that is refused is reported, and has the type NEVER."""

    @abstractmethod
    def block(self, nodes: list[ast.stmt]) -> None: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def call(self, callee: Value, given: Arguments) -> Value: ...

    @abstractmethod
    def call_method(self, receiver: Value, name: str, given: Arguments) -> Value: ...

    @abstractmethod
    def library(self, path: str, *values: Value) -> Value:
        """Call the library's `module.name`."""

    def method(self, receiver: Value, name: str, *values: Value) -> Value:
        return self.call_method(receiver, name, Arguments(list(values)))

    def operand(self, node: ast.expr) -> Value:
        """The value of an expression that the caller cannot do without."""
        return self.operands(node)[0]

    def operands(self, *nodes: ast.expr) -> list[Value]:
        values = [self.evaluate(node) for node in nodes]
        if any(value.type is NEVER for value in values):
            raise Unreachable
        return values

    # Where it is.

    @property
    def location(self) -> Location:
        return self.inlined_at or Location(self.scope.module.source, self.node)

    @property
    def site(self) -> ir.Expression:
        return self.given_site or ir.Constant(SITE, self.program.site(self.location))

    @property
    def module(self) -> Module:
        assert isinstance(self.scope.module, Module)
        return self.scope.module

    @property
    def handler(self) -> Label | None:
        return self.guards[-1].handler if self.guards else None

    def report(self, refusal: Refusal) -> None:
        if self.inlined_at:
            refusal.location = self.inlined_at
        self.draft.refusals.append(refusal.at(self.location))

    def slot(self, *purpose: Hashable) -> Slot:
        """A slot that belongs to the node being lowered."""
        return self.scope.slot((self.node, *purpose))

    def options(self, kind: Type) -> tuple[Type, ...]:
        return options_of(self.program.dynamic.read(self.draft) if kind is DYNAMIC else kind)

    # Writing.

    def emit(self, instruction: ir.Instruction) -> None:
        if not self.is_dead:
            self.lines.append(instruction)
            self.is_dead = not instruction.falls_through

    def register(self, kind: Type, stem: str = "t") -> ir.Register:
        self._count += 1
        return ir.Register(kind, f"{stem}_l{self._count}")

    def variable(self, owner: Hashable, name: str, kind: Type) -> ir.Register:
        """The register that holds a local while it has this type."""
        if (owner, name, kind) not in self._variables:
            self._variables[owner, name, kind] = self.register(kind, ir.identifier(name))
        return self._variables[owner, name, kind]

    def adopt(self, name: str, parameter: Value) -> None:
        """Leave a parameter where it arrives, unless the function assigns to it."""
        if self.scope.function and name not in self.scope.function.assigned and type(parameter.code) is ir.Register:
            self._variables[self.scope, name, parameter.type] = parameter.code

    def set(self, target: Value | ir.Register, value: Value) -> None:
        register = target.code if isinstance(target, Value) else target
        assert isinstance(register, ir.Register)
        if register is not value.code:
            self.emit(ir.Assign(register, (value.code,)))

    def copy(self, value: Value) -> Value:
        """The value in a register of its own."""
        register = self.register(value.type)
        self.set(register, value)
        return Value(value.type, register, widen=value.widen, origin=value.origin)

    def load(self, kind: Type, name: str | None, *place: ir.Expression, widen: Widen | None = None) -> Value:
        register = self.register(kind)
        self.emit(ir.Load(register, place, name))
        return Value(kind, register, widen=widen)

    def label(self, stem: str = "to") -> Label:
        self._count += 1
        return Label(None, (), f"{stem}_l{self._count}")

    def jump(self, label: Label, when: Value | None = None, flow: Flow | None = None) -> None:
        if not self.is_dead and not (when and when.constant is False):
            label.flow = (flow or self.flow).merge(label.flow)
            self.emit(ir.Jump(None, (when.code,) if when and when.constant is not True else (), label))

    def place(self, label: Label) -> None:
        if label.flow is not None:
            self.flow = label.flow if self.is_dead else self.flow.merge(label.flow)
            self.is_dead = False
            self.emit(label)

    def loop_top(self) -> Label:
        """A label here, for later jumps back."""
        label = self.label("loop")
        self.emit(label)
        return label

    def gap(self) -> Lines:
        """A place here, to be written in later."""
        lines: Lines = []
        self.lines.append(lines)
        return lines

    def stop(self) -> None:
        """An expression has no value, so nothing gets further."""
        if not self.program.is_listing_refusals:
            self.emit(ir.Unreachable(None, ()))

    def attempt(self, lower: Callable[..., Value], *arguments: object) -> Value:
        """For code that has labels still to place, whether or not this gives a value."""
        try:
            value = lower(*arguments)
        except Unreachable:
            value = nothing()
        if value.type is NEVER:
            self.stop()
        return nothing() if self.is_dead else value

    @contextmanager
    def aside(self, lines: Lines) -> Iterator[None]:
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

    def reporting(self, node: ast.AST) -> _Reporting:
        """Report a refusal in the block at `node`, and carry on after it."""
        return _Reporting(self, node)

    # Errors.

    def halt(self, exception: str, message: str | Value, when: Value | None = None) -> None:
        """End the host's call with an error that no `except` sees."""
        if not (when and when.constant is False):
            operands = (when.code if when else ir.TRUE, self.site)
            text, rest = (message, ()) if isinstance(message, str) else ("", (message.code,))
            self.emit(ir.Fail(None, (*operands, *rest), exception, text.removeprefix(ROUGH)))

    def fail(self, exception: str, message: str, when: Value | None = None) -> None:
        """Raise what CPython raises here. If nothing could catch it, no object is made."""
        cls = library(f"exceptions.{exception}")
        assert isinstance(cls, Class)
        if not self.program.may_catch(cls, self.draft):
            self.halt(exception, message, when)
            return
        onward, raising = self.label(), self.label("raising")
        self.jump(raising, when)
        self.jump(onward)
        self.place(raising)
        if not self.is_dead:
            texts = [constant(message.removeprefix(ROUGH)), known(message.startswith(ROUGH))] if message else []
            self.library("exceptions.throw", static(Instance(cls)), *texts)
            self.emit(ir.Unreachable(None, ()))
        self.place(onward)

    def mistake(self, exception: str, message: str) -> Unreachable:
        """For an operation that CPython refuses too, when it gets there. Raise what this returns."""
        # CPython's own built-ins mostly word their complaints in other ways than the operators do.
        is_rough = self.module.is_library and "RAISES_AS_OPERATORS_DO" not in self.module.definitions
        self.fail(exception, ROUGH + message.removeprefix(ROUGH) if is_rough else message)
        return Unreachable()
