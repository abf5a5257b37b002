"""The program being compiled: its routines, and the slots that they share."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from foray.compiler.back.layout import Layout, identifier
from foray.compiler.back.statics import Statics
from foray.compiler.errors import Location, Refusal
from foray.compiler.front.annotations import field_pattern, resolve
from foray.compiler.front.entities import Function, Global
from foray.compiler.front.modules import Loader, Module
from foray.compiler.joins import settle
from foray.compiler.lower.scope import Scope
from foray.compiler.lower.slots import Slot, Watched
from foray.compiler.types import Closure, Instance, Type

LINE_BITS = 20
MAX_PASSES = 200


@dataclass(eq=False)
class Routine:
    """A function with exact parameter types, or a module's top level. It becomes one C function."""

    program: Program
    name: str
    scope: Scope
    parameters: list[Type]
    result: Slot
    closure: Closure | None = None
    pass_number: int = 0
    is_stale: bool = True
    is_active: bool = False
    is_called_indirectly: bool = False
    verdict: Watched = field(default_factory=Watched)
    """Changes when the routine starts or stops compiling."""
    # What the latest pass made.
    declarations: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    callees: dict[Routine, None] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)

    @property
    def function(self) -> Function | None:
        return self.scope.function

    @property
    def takes_site(self) -> bool:
        """Whether its errors are reported at its caller's line, which it gets as a hidden argument."""
        return self.function is not None and self.program.is_hidden(self.scope.module)

    def invalidate(self) -> None:
        self.is_stale = True
        self.program.stale[self] = None


class Program:
    def __init__(self, loader: Loader, lower: Callable[[Routine], None], hide_own_modules: bool) -> None:
        self.loader = loader
        self.lower = lower
        self.hide_own_modules = hide_own_modules
        self.layout = Layout(self.field)
        self.statics = Statics(self.layout)
        self.routines: dict[Hashable, Routine] = {}
        self.stale: dict[Routine, None] = {}
        self.globals: dict[Global, tuple[Slot, str]] = {}
        self.first_imports: dict[Module, ast.stmt | None] = {}
        """The statement that runs each module's top level."""
        self.files: dict[str, int] = {}
        self.only_tested: set[ast.expr] = set()
        """The expressions of which only the truth matters, as in `any(a and b for ...)`."""
        self.only_shown: set[ast.expr] = set()
        """Those of which only the text matters, as in `print(name or 0)`."""
        self.lost_methods: dict[tuple[Type, str], Slot] = defaultdict(Slot)
        """For a plain tuple's type and a method's name: the NamedTuple with that method which is converted to it."""
        self.generated: dict[Hashable, object] = {}
        self._fields: dict[tuple[Instance, str], Slot] = {}

    def is_hidden(self, module: Module) -> bool:
        return module.is_library or (module.is_own and self.hide_own_modules)

    def site(self, location: Location) -> int:
        """A file and a line in one number, for run-time errors."""
        return self.files.setdefault(location.source.name, len(self.files)) << LINE_BITS | location.line_number

    def routine(
        self,
        function: Function,
        bindings: dict[str, Type],
        parameters: list[Type],
        result: Type,
        closure: Closure | None,
    ) -> Routine:
        key = (function, tuple(bindings.items()), tuple(parameters), closure)
        if key not in self.routines:
            scope = Scope.of_function(function, bindings, closure.scope if closure else None)
            slot = Slot(result if result.is_concrete else None)
            self._add(key, Routine(self, self._name(function.qualified_name), scope, parameters, slot, closure))
        return self.routines[key]

    def top_level(self, module: Module) -> Routine:
        if module not in self.routines:
            self._add(module, Routine(self, self._name(module.name), Scope(module, module), [], Slot()))
        return self.routines[module]

    def _name(self, name: str) -> str:
        return f"{identifier(name)}_r{len(self.routines)}"

    def _add(self, key: Hashable, routine: Routine) -> None:
        self.routines[key] = routine
        routine.invalidate()

    def field(self, kind: Instance, name: str) -> Slot:
        if (kind, name) not in self._fields:
            declared = settle(field_pattern(kind.cls, kind.cls.fields[name]).substitute(kind.bindings))
            self._fields[kind, name] = Slot(declared if declared.is_concrete else None)
        return self._fields[kind, name]

    def variable(self, variable: Global) -> tuple[Slot, str]:
        """A global's slot and its name in C."""
        if variable not in self.globals:
            declared = settle(resolve(variable.annotation, variable.module)) if variable.annotation else None
            slot = Slot(declared if declared and declared.is_concrete else None)
            self.globals[variable] = (slot, f"{identifier(variable.name)}_{len(self.globals)}")
        return self.globals[variable]

    def refresh(self, routine: Routine) -> None:
        """Lower a routine until nothing that it used has changed."""
        if routine.is_active:
            return
        routine.is_active = True
        compiled = not routine.refusals
        while routine.is_stale:
            routine.is_stale = False
            routine.pass_number += 1
            if routine.pass_number > MAX_PASSES:
                where = routine.function.location if routine.function else None
                routine.refusals = [Refusal("the types in here do not settle; annotate its variables", where)]
            else:
                self.lower(routine)
        routine.is_active = False
        if compiled != (not routine.refusals):
            routine.verdict.changed()

    def settle(self) -> None:
        while self.stale:
            routine = next(iter(self.stale))
            del self.stale[routine]
            self.refresh(routine)


def reachable(roots: list[Routine]) -> list[Routine]:
    found = dict.fromkeys(roots)
    pending = list(found)
    while pending:
        for callee in pending.pop().callees:
            if callee not in found:
                found[callee] = None
                pending.append(callee)
    return list(found)
