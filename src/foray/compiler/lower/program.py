"""The program being compiled: the drafts of its routines, and the slots that they share."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache

from foray.compiler import ir
from foray.compiler.errors import BuildError, Location, Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function, Global, Home
from foray.compiler.front.modules import Loader, Module
from foray.compiler.lower.scope import Scope
from foray.compiler.lower.slots import Fact, Slot, Watched
from foray.compiler.types import BOOL, DYNAMIC, INT, NONE, Closure, Frame, Generator, Instance, Type, options_of
from foray.compiler.types.annotations import field_pattern, resolve
from foray.compiler.types.joins import settle, stored_in

MAX_PASSES = 1000
# Past these, a user's function is compiled once more, for all the other types that it is given.
MAX_VERSIONS = 32
MAX_NESTED_VERSIONS = 4
MAX_ROUTINES = 12_000
RAISED = "the exception being raised"


@dataclass(eq=False)
class Draft:
    """A routine while its types are still being found."""

    program: Program
    routine: ir.Routine
    scope: Scope
    parameters: list[Slot]
    result: Slot
    """For a generator, what it yields."""
    closure: Closure | None = None
    first_caller: Draft | None = None
    entered: Draft | None = None
    """For a routine that the host calls: the one that it runs, and whose uncaught exceptions it reports."""
    pass_number: int = 0
    is_stale: bool = True
    is_active: bool = False
    verdict: Watched = field(default_factory=Watched)
    """Changes when the routine starts or stops compiling."""
    # What the latest pass found.
    callees: dict[Draft, None] = field(default_factory=dict)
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
    def __init__(self, loader: Loader, lower: Callable[[Draft], None], hide_own_modules: bool) -> None:
        self.loader = loader
        self.lower = lower
        self.hide_own_modules = hide_own_modules
        self.drafts: dict[Hashable, Draft] = {}
        self.stale: dict[Draft, None] = {}
        self.scopes: list[Scope] = []
        self.generators: dict[Generator, Draft] = {}
        self.generated: dict[Hashable, object] = {}
        self.files: dict[str, int] = {}
        self.dynamic = Slot(is_bounded=False)
        """The options of DYNAMIC."""
        self.globals: dict[str, Slot] = {RAISED: Slot(is_bounded=False)}
        self.facts: dict[Hashable, Fact] = defaultdict(Fact)
        self.opening: list[Draft] = []
        self.opening_changes = Watched()
        self.is_listing_refusals = False
        """Whether to go on past an expression with no value, which is only to find what else is refused."""
        self._global_names: dict[Global, str] = {}
        self._fields: dict[Type, dict[str, Slot]] = defaultdict(dict)
        self._versions: Counter[Hashable] = Counter()

    def is_hidden(self, module: Home) -> bool:
        return module.is_library or (module.is_own and self.hide_own_modules)

    def site(self, location: Location) -> int:
        return self.files.setdefault(location.source.name, len(self.files)) << ir.LINE_BITS | location.line_number

    @property
    def users_modules(self) -> list[Module]:
        return [module for module in self.loader.modules.values() if module and not module.is_own]

    def draft(
        self,
        function: Function,
        bindings: dict[str, Type],
        parameters: list[Slot],
        result: Slot,
        closure: Closure | None = None,
        caller: Draft | None = None,
    ) -> Draft:
        """The version of a function whose slots start as these do."""
        kinds = tuple(slot.type for slot in parameters)
        key: Hashable = (function, tuple(bindings.items()), kinds, result.type, closure)
        if key not in self.drafts and not function.module.is_own:
            group = (function, closure, kinds[0].family if function.owner and kinds else None)
            self._versions[group] += 1
            if self._versions[group] > MAX_VERSIONS or _nesting(function, caller) > MAX_NESTED_VERSIONS:
                key = group
        elif key not in self.drafts and function.is_generator:
            # As in `items = filter(test, items)` in a loop, where each generator is the source of another.
            masked = tuple(Generator if are_generators(kind) else kind for kind in kinds)
            self._versions[function, closure, masked] += 1
            if self._versions[function, closure, masked] > MAX_VERSIONS:
                key = (function, closure, masked)
        if key not in self.drafts:
            if len(self.drafts) > MAX_ROUTINES:
                raise BuildError([self._too_many_types()])
            scope = Scope.of_function(self.scopes, function, bindings, self.scopes[closure.scope] if closure else None)
            draft = self._add(key, function.qualified_name, scope, parameters, result)
            draft.closure, draft.first_caller = closure, caller
            if function.is_generator:
                self.generators[Generator(scope.number)] = draft
        return self.drafts[key]

    def _too_many_types(self) -> Refusal:
        users = Counter(draft.function for draft in self.drafts.values() if not draft.scope.module.is_own)
        culprit = max(filter(None, users), key=users.__getitem__, default=None)
        advice = "keep functions that take different types in different variables"
        return Refusal(f"this may be given too many types to compile; {advice}", culprit.location if culprit else None)

    def top_level(self, module: Module) -> Draft:
        if module not in self.drafts:
            self._add(module, module.name, Scope(self.scopes, module, module), [], Slot.declared(NONE))
        return self.drafts[module]

    def start_with(self, module: Module) -> None:
        """Run the top level of one of Foray's modules before the main module's, and after those that it imports."""
        if module not in self.drafts:
            self.refresh(self.top_level(module))
            self.opening.append(self.top_level(module))
            self.opening_changes.changed()

    def entry(self, entered: Draft) -> Draft:
        module = entered.scope.module
        draft = self._add(entered, "enter", Scope(self.scopes, module, module), entered.parameters, entered.result)
        draft.entered = entered
        return draft

    def _add(self, key: Hashable, name: str, scope: Scope, parameters: list[Slot], result: Slot) -> Draft:
        routine = ir.Routine(f"{ir.identifier(name)}_r{len(self.drafts)}", is_users=not scope.module.is_own)
        draft = self.drafts[key] = Draft(self, routine, scope, parameters, result)
        draft.invalidate()
        return draft

    def field(self, kind: Instance | Generator, name: str) -> Slot:
        slots = self._fields[kind]
        if name not in slots:
            slots[name] = Slot()
            self.facts["gains a field", kind].changed()
            found = kind.cls.fields.get(name) if isinstance(kind, Instance) else None
            if isinstance(kind, Instance) and found and found.owner and found.owner.module.is_own:
                slots[name] = Slot.declared(settle(field_pattern(kind.cls, found).substitute(kind.bindings)))
        return slots[name]

    def field_names(self, kind: Instance, reader: Draft) -> list[str]:
        """Those that the class declares, and those that any code gives its objects."""
        self.facts["gains a field", kind].watch(reader)
        return list(dict.fromkeys([*kind.cls.fields, *self._fields[kind]]))

    def variable(self, variable: Global) -> str:
        """A global's name among `globals`."""
        if variable not in self._global_names:
            name = self._global_names[variable] = f"{variable.name}_{len(self.globals)}"
            self.globals[name] = Slot()
            if variable.annotation and variable.module.is_own:
                self.globals[name] = Slot.declared(settle(resolve(variable.annotation, variable.module)))
        return self._global_names[variable]

    def may_catch(self, exception: Class, reader: Draft) -> bool:
        return any(self.facts["caught", cls].read(reader) for cls in exception.lineage)

    def refresh(self, draft: Draft) -> None:
        """Lower a routine until nothing that it used has changed."""
        if draft.is_active or not draft.is_stale:
            return
        draft.is_active = True
        compiled = not draft.refusals
        while draft.is_stale:
            draft.is_stale = False
            draft.pass_number += 1
            if draft.pass_number > MAX_PASSES:
                where = draft.function.location if draft.function else None
                draft.refusals = [Refusal("the types in here grow without end; keep its iterators in lists", where)]
            else:
                self.lower(draft)
        draft.is_active = False
        if compiled != (not draft.refusals):
            draft.verdict.changed()

    def settle(self) -> None:
        while self.stale:
            draft = next(iter(self.stale))
            del self.stale[draft]
            self.refresh(draft)

    def unit(self, main: Draft, exports: list[ir.Export]) -> ir.Unit:
        routines = ir.reachable([main.routine, *(export.routine for export in exports)], ir.Routine.callees)
        steps = (step for routine in routines for step in routine.code if isinstance(step, (ir.Load, ir.Store)))
        names = (step.name for step in steps if step.name and len(step.operands) == isinstance(step, ir.Store))
        variables = {name: self.globals[name].type if name in self.globals else BOOL for name in names}
        dynamic = tuple(stored_in(DYNAMIC, option) for option in options_of(self.dynamic.type))
        return ir.Unit(main.routine, exports, routines, cache(self._fields_of), variables, dynamic, list(self.files))

    def _fields_of(self, kind: Type) -> dict[str, Type]:
        slots: dict[str, Slot] = {}
        flagged: list[str] = []
        if isinstance(kind, Frame):
            slots = self.scopes[kind.scope].shared
            flagged = list(slots)
        elif isinstance(kind, Generator):
            draft = self.generators[kind]
            slots = {f"argument_{index}": slot for index, slot in enumerate(draft.parameters)} | self._fields[kind]
            slots |= {"state": Slot(INT)} | ({"closure": Slot(draft.closure)} if draft.closure else {})
        elif isinstance(kind, Instance):
            slots = {name: self.field(kind, name) for name in kind.cls.fields} | self._fields[kind]
            flagged = [name for name in slots if name not in kind.cls.always_set]
        return {name: slot.type for name, slot in slots.items()} | dict.fromkeys(map(ir.flag_of, flagged), BOOL)


def are_generators(kind: Type) -> bool:
    return any(isinstance(option, Generator) for option in options_of(kind))


def _nesting(function: Function, caller: Draft | None) -> int:
    """How many versions of a function, each called by the one before, led to this call."""
    count = 0
    while caller:
        count, caller = count + (caller.function is function), caller.first_caller
    return count
