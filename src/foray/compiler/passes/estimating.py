"""Runs the user's code on estimates in place of values, until no estimate grows.

A user's routine is run once for all its callers. One of the library is run apart for each call in the user's code that
leads to it, so that two lists of ints are not taken for each other. The rest of Foray's code, and the library's work on
text, is not followed: it may return anything, and do anything to what it is given.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import pairwise

from foray.compiler import ir, types
from foray.compiler.ir import Expression, Instruction, Operation, Register, Routine, Unit
from foray.compiler.passes import flow, spans
from foray.compiler.passes.estimates import ANYTHING, PATIENCE, Cell, Estimate, Estimates, Thing, key_of, span_of
from foray.compiler.passes.spans import MAYBE, Span
from foray.compiler.types import BOOL, BYTE, CODE_POINT, FLOAT, INT, Array, Instance, Type

MAX_STEPS = 1_500_000
"""Past this much work the program is left as it is."""
SMALL_ITEMS: dict[Type, Span] = {BYTE: (0, 255), CODE_POINT: (0, 2**32 - 1)}
COUNTS, COUNT = ("used", "start", "size", "capacity"), (0, 2**31)
"""The fields of the library's containers that count items, and how many an array can have."""
READERS = ("same_bits", "prefetch", "prefetch_item")
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

Bounds = dict[Register, Span]
"""What the tests on the way to some point have shown. It is never changed in place."""


@dataclass(eq=False)
class Run:
    routine: Routine
    origin: Instruction | None
    """The user's call that leads to it."""
    cells: dict[Register, Cell]
    result: Cell = field(default_factory=lambda: Cell(patience=4 * PATIENCE))
    at_labels: dict[Instruction, Bounds] = field(default_factory=dict)
    found: dict[Instruction, list[Estimate]] = field(default_factory=dict)
    """Estimates of what a Jump or a Fail tests, of the operands of a Checked, and of the result of a Load."""
    callees: dict[ir.Call, Run] = field(default_factory=dict)
    shortcuts: dict[ir.Jump, ir.Label] = field(default_factory=dict)
    """Where a jump is sure to go next, because it leads to the test of a flag that is known to be set."""
    is_active: bool = False


class Estimator(Estimates):
    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        self._runs: dict[Hashable, Run] = {}
        self._places: dict[Hashable, int] = {}
        self._globals: dict[str | None, Cell] = {}
        self._constant = cache(lambda constant: self.constant(constant.type, constant.value))
        self._steps = 0
        self._loops, self._flag_tests, self._set_at_once = cache(flow.loops_of), cache(_flag_tests), cache(_set_at_once)
        self._assignments = cache(lambda routine: Counter(step.target for step in routine.code))
        self._is_count = cache(lambda name, kind: name in COUNTS and _is_count(name, unit.fields_of(kind)))
        self._followed = set(filter(self._is_followed, unit.routines))
        self.unseen = {routine: None for routine in unit.routines if routine not in self._followed}
        """The routines that may run without being followed."""

    def runs(self) -> list[Run]:
        unit = self._unit
        starts = [unit.main, *(export.routine for export in unit.exports)]
        starts += [routine for routine in unit.routines if "indirect" in routine.marks]
        hidden = ir.reachable(self.unseen, lambda routine: (one for one in routine.callees() if not one.is_users))
        self.unseen = dict.fromkeys(hidden)
        for routine in hidden:
            starts += [callee for callee in routine.callees() if callee.is_users]
            for step in routine.code:
                if isinstance(step, (ir.Load, ir.Store)) and len(step.operands) == isinstance(step, ir.Store):
                    self._globals[step.name] = Cell(ANYTHING)
        for routine in starts:
            if routine in self._followed:
                self._run_of(routine, None, [ANYTHING] * len(routine.parameters)).result.value = ANYTHING
        while self.stale and self._steps <= MAX_STEPS:
            self._settle(next(iter(self.stale)))
        return list(self._runs.values()) if self._steps <= MAX_STEPS else []

    def merged(self, runs: list[Run]) -> Run:
        """What holds in all these runs of one routine."""
        if len(runs) == 1:
            return runs[0]
        whole = Run(runs[0].routine, None, {})
        for run in runs:
            for step, values in run.found.items():
                numbers = [value if value is None or type(value) is tuple else ANYTHING for value in values]
                whole.found[step] = list(map(self.joined, whole.found.get(step, numbers), numbers))
        return whole

    def _is_followed(self, routine: Routine) -> bool:
        if not routine.is_library or "inline" in routine.marks:
            return routine.is_users or routine.is_library
        kinds = [routine.result, *(parameter.type for parameter in routine.parameters)]
        references = {part for kind in kinds for part in self._unit.stored_in(kind) if types.is_reference(part)}
        return references != {types.built_in_type("str")}

    def _run_of(self, routine: Routine, origin: Instruction | None, arguments: list[Estimate]) -> Run:
        run = self._runs.get((routine, origin))
        if run is None:
            run = self._runs[routine, origin] = Run(routine, origin, {})
            patience = PATIENCE * (1 if routine.is_users else 4)
            run.cells = {parameter: Cell(None, patience, {run: None}) for parameter in routine.parameters}
            self.stale[run] = None
        for parameter, argument in zip(routine.parameters, arguments, strict=True):
            self.add(run.cells[parameter], argument)
        return run

    def _settle(self, run: Run) -> None:
        run.is_active = True
        while run in self.stale and self._steps <= MAX_STEPS:
            del self.stale[run]
            if self._walk(run) and self._loops(run.routine):
                self.stale[run] = None
        run.is_active = False

    def _walk(self, run: Run) -> bool:
        """Go once through the code. Whether anything has changed that an earlier line could see."""
        has_changed, passed, cells = False, set[Instruction](), run.cells
        bounds: Bounds | None = {}
        assignments = self._assignments(run.routine)
        flags = {test.operands[0] for test in self._flag_tests(run.routine).values()}
        self._steps += len(run.routine.code)
        for step in run.routine.code:
            if isinstance(step, ir.Label):
                self._arrive(run, step, bounds, goes_back=False)
                bounds = run.at_labels.get(step)
                passed.add(step)
            elif bounds is None:
                continue
            elif type(step) is ir.Jump and not step.operands:
                has_changed |= self._jump(run, step, bounds, step.label in passed)
                bounds = None
            elif type(step) is ir.Jump or type(step) is ir.Fail:
                test = step.operands[0]
                answer = self._value(test, run, bounds)
                run.found[step] = [answer]
                may_be = (1, 0) if answer is None else span_of(answer, test.type)
                if type(step) is ir.Jump and answer is not None and may_be != spans.NO:
                    taken = self._given(test, True, run, bounds)
                    has_changed |= self._jump(run, step, taken, step.label in passed)
                bounds = self._given(test, False, run, bounds) if may_be[0] <= 0 <= may_be[1] else None
            else:
                if type(step) is ir.Assign:
                    value = self._value(step.operands[0], run, bounds)
                else:
                    value = self._effect(step, run, [self._value(operand, run, bounds) for operand in step.operands])
                if type(step) in ir.ENDINGS:
                    bounds = None
                elif target := step.target:
                    is_only = assignments[target] == 1
                    if target not in cells:
                        cells[target] = Cell(None, PATIENCE * (10 if is_only or not self._loops(run.routine) else 1))
                    has_changed |= self.add(cells[target], value)
                    if type(value) is tuple and (target in flags or (target.type is INT and not is_only)):
                        bounds = bounds | {target: value}
                    elif target in bounds:
                        bounds = {register: span for register, span in bounds.items() if register is not target}
        return has_changed

    def _jump(self, run: Run, jump: ir.Jump, bounds: Bounds, goes_back: bool) -> bool:
        if test := self._flag_tests(run.routine).get(jump.label):
            run.shortcuts.pop(jump, None)
            if self._value(test.operands[0], run, bounds) == spans.YES:
                run.shortcuts[jump] = test.label
        return self._arrive(run, jump.label, bounds, goes_back) and goes_back

    @staticmethod
    def _arrive(run: Run, label: Instruction, bounds: Bounds | None, goes_back: bool) -> bool:
        """Whether less is now known at the label. A bound that a loop moves is given up, or it might move for ever."""
        before = run.at_labels.get(label)
        if bounds is None or bounds is before:
            return False
        if before is not None:
            shared = ((register, before[register], bounds[register]) for register in before if register in bounds)
            bounds = {register: (min(one[0], other[0]), max(one[1], other[1])) for register, one, other in shared}
            bounds = {key: span for key, span in bounds.items() if span == before[key]} if goes_back else bounds
        run.at_labels[label] = bounds
        return bounds != before

    def _given(self, test: Expression, answer: bool, run: Run, bounds: Bounds) -> Bounds:
        """The bounds once a test has given this answer."""
        if not isinstance(test, Operation):
            return bounds | {test: (answer, answer)} if isinstance(test, Register) and test in bounds else bounds
        if test.operator == "not":
            return self._given(test.operands[0], not answer, run, bounds)
        if test.operator not in OPPOSITES or test.operands[0].type is not INT or test.operands[1].type is not INT:
            return bounds
        operator, (one, other) = test.operator if answer else OPPOSITES[test.operator], test.operands
        left, right = span_of(self._value(one, run, bounds), INT), span_of(self._value(other, run, bounds), INT)
        bounds = bounds | {one: spans.narrowed(left, operator, right)} if type(one) is Register else bounds
        return bounds | {other: spans.narrowed(right, MIRRORED[operator], left)} if type(other) is Register else bounds

    def _value(self, expression: Expression, run: Run, bounds: Bounds) -> Estimate:
        if type(expression) is Register:
            return bounds.get(expression) or (cell.value if (cell := run.cells.get(expression)) else None)
        if type(expression) is Operation:
            return self._calculated(expression, [self._value(operand, run, bounds) for operand in expression.operands])
        return self._constant(expression)

    def _calculated(self, operation: Operation, values: list[Estimate]) -> Estimate:
        operator, kind, detail = operation.operator, operation.type, operation.detail
        if operator == "wrap":
            return {detail: values[0]}
        if operator in ("zero", "pack"):
            return self.packed(kind, values) if values else self.zero(kind)
        if None in values:
            return None
        first, source = values[0], operation.operands[0].type
        if operator in ("item", "unwrap", "pick", "holds", "retag"):
            if type(first) is not dict:
                return ANYTHING
            if operator == "holds":
                return spans.NO if detail not in first else spans.YES if len(first) == 1 else MAYBE
            if operator == "retag":
                return {option: first[option] for option in self._unit.options_of(kind) if option in first}
            if operator == "pick":
                return reduce(self.joined, first.values(), None)
            return first.get(key_of(source, detail))
        if operator == "cast" and types.stored_as(source) is types.stored_as(kind):
            return first
        if source is FLOAT or not (kind is INT or kind is BOOL) or types.is_reference(types.stored_as(source)):
            # Comparing two references gives neither of them away.
            self.escape(None if kind is BOOL else first)
            return ANYTHING
        left, right = span_of(first, source), span_of(values[-1], operation.operands[-1].type)
        if operator == "not":
            return spans.compared("==", left, spans.NO)
        if operator in OPPOSITES:
            return spans.compared(operator, left, right) if operation.operands[-1].type is not FLOAT else MAYBE
        if kind is BOOL or operator == "cast":
            return left if kind is INT else MAYBE
        if operator in ("neg", "~"):
            operator, left = "-", (0, 0) if operator == "neg" else (-1, -1)
        return spans.calculated(operator, left, right) or ANYTHING

    def _effect(self, step: Instruction, run: Run, values: list[Estimate]) -> Estimate:
        """Carry out an instruction that does not jump, and give what it puts in its target."""
        match step:
            case ir.Load():
                run.found[step] = [self._load(step.name, step.operands, values, run)]
                return run.found[step][0]
            case ir.Store():
                self._store(step.name, step.operands[:-1], values, values[-1])
            case ir.Return():
                self.add(run.result, values[0])
            case ir.Call(routine=Routine() as callee) if callee in self._followed:
                if "only_grows" in callee.marks:  # Or each new estimate of a length would run it again.
                    values = [ANYTHING if type(value) is tuple else value for value in values]
                # Calls of which nothing is known can share a run.
                is_blind = all(value is ANYTHING for value in values)
                origin = None if callee.is_users else callee.code[0] if is_blind else run.origin or step
                inner = self._run_of(callee, origin, values)
                run.callees[step] = inner
                if inner in self.stale and not inner.is_active:
                    self._settle(inner)
                inner.result.readers[run] = None
                return inner.result.value
            case ir.Checked():
                run.found[step] = values[:2]
                left, right = span_of(values[0], INT), span_of(values[1], INT)
                return None if None in values[:2] else spans.calculated(step.operator, left, right) or ANYTHING
            case ir.New() | ir.Primitive(name="new_array"):
                return self._made(step, run)
            case ir.Primitive(name="move_items" | "fill_items"):
                self._store(None, step.operands, values, self._load(None, step.operands[2:], values[2:], run))
            case ir.Primitive(name="zero_items"):
                self._store(None, step.operands, values, self.zero(step.operands[0].type.parts()[0]))
            case ir.Primitive(name="with_length"):
                return self._finished(step, run, *values[:2])
            case ir.Primitive(name=name) if name in spans.PRIMITIVES:
                numbers = values[:-1]
                return None if None in numbers else spans.PRIMITIVES[name](*(span_of(one, INT) for one in numbers))
            case ir.Primitive(name=name) if name in READERS:
                pass
            case ir.Primitive(name="address") if not isinstance(step.operands[0].type, Array):
                pass
            case _:
                self.escape(dict(enumerate(values)))
        return ANYTHING

    def _made(self, step: Instruction, run: Run) -> Estimate:
        assert step.target
        kind = step.target.type
        if (step, run.origin) not in self._places:
            self._places[step, run.origin], thing = len(self.things), Thing()
            self.things.append(thing)
            # Python never reads a field before it is set, but the library may count on its being zero.
            is_users = isinstance(kind, Instance) and not any(cls.module.is_own for cls in kind.cls.lineage)
            for name, part in self._unit.fields_of(kind).items():
                is_set = (is_users and part is INT) or (step, name) in self._set_at_once(run.routine)
                thing.cells[name] = Cell(None if is_set else self.zero(part))
        return frozenset([self._places[step, run.origin]])

    def _finished(self, step: Instruction, run: Run, built: Estimate, length: Estimate) -> Estimate:
        """Nothing else refers to a list while it is built, so from here on it can be a thing that was never shorter."""
        made, place = self._made(step, run), step.operands[:1]
        self._store("items", place, [made], self._load("items", place, [built], run))
        self._store("used", place, [made], length)
        return made

    def _fixed(self, name: str | None, place: tuple[Expression, ...]) -> Estimate:
        """The estimate of a place whose values are not worth following, or else None."""
        kind = place[0].type if place else INT
        if isinstance(kind, Array):
            return SMALL_ITEMS.get(kind.item)
        is_length = name == "used" and types.is_library(kind, "Items")
        return COUNT if self._is_count(name, kind) and not is_length else None

    def _cells(self, name: str | None, place: tuple[Expression, ...], values: list[Estimate]) -> list[Cell]:
        if not place:
            if name and name not in self._globals:
                is_guarded = self._unit.globals[name] is INT and ir.flag_of(name) in self._unit.globals
                self._globals[name] = Cell(None if is_guarded else self.zero(self._unit.globals[name]))
            return [self._globals[name]]
        if values[0] is ANYTHING:
            return [Cell(ANYTHING)]
        return [self.cell(self.things[number], name) for number in sorted(values[0] or ())]

    def _load(self, name: str | None, place: tuple[Expression, ...], values: list[Estimate], run: Run) -> Estimate:
        found = self._fixed(name, place)
        for cell in () if found else self._cells(name, place, values):
            cell.readers[run] = None
            found = self.joined(found, cell.value)
        if found and place and self._is_count(name, place[0].type):
            low, high = span_of(found, INT)
            return max(min(low, COUNT[1]), 0), max(min(high, COUNT[1]), 0)
        return found

    def _store(self, name: str | None, place: tuple[Expression, ...], values: list[Estimate], value: Estimate) -> None:
        for cell in () if self._fixed(name, place) else self._cells(name, place, values):
            self.add(cell, value)


def _is_count(name: str, fields: dict[str, Type]) -> bool:
    return fields[name] is INT and any(isinstance(kind, Array) for kind in fields.values())


def _flag_tests(routine: Routine) -> dict[Instruction, ir.Jump]:
    """The loops that start by testing a flag, as one over a comprehension with several `for` does."""
    loops = {routine.code[first] for first, _ in flow.loops_of(routine)}
    tests = {label: step for label, step in pairwise(routine.code) if label in loops and type(step) is ir.Jump}
    return {label: test for label, test in tests.items() if test.operands and isinstance(test.operands[0], Register)}


def _set_at_once(routine: Routine) -> set[tuple[Instruction, str | None]]:
    """For each instruction that makes a thing: the fields that are stored before anything could see their zeros."""
    found: set[tuple[Instruction, str | None]] = set()
    makers: dict[Expression | None, Instruction] = {}
    for step in routine.code:
        if type(step) is ir.Store:
            found |= {(makers[owner], step.name) for owner in step.operands[:-1] if owner in makers}
        elif type(step) is ir.Assign and step.operands[0] in makers:
            makers[step.target] = makers[step.operands[0]]
        elif type(step) is ir.Assign:
            makers.pop(step.target, None)
        else:
            makers = {step.target: step} if type(step) is ir.New else {}
            found |= {(step, "used")} if type(step) is ir.Primitive else set()
    return found
