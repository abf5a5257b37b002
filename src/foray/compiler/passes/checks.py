"""Drops the checks that cannot fail and the branches that cannot be taken, as the estimates show them.

A small routine of the library gets a version for each way in which it can be cut down. So one `grid[y]` may lose its
test of the index while another keeps it.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cache

from foray.compiler import ir
from foray.compiler.ir import Assign, Call, Checked, Constant, Instruction, Jump, New, Operation, Routine, Unit
from foray.compiler.passes import spans
from foray.compiler.passes.estimates import Estimate, span_of
from foray.compiler.passes.estimating import Estimator, Run
from foray.compiler.types import BOOL, INT


def drop_needless(unit: Unit) -> list[Routine]:
    """It gives the routines that it has changed or made."""
    estimator = Estimator(unit)
    versions: dict[Hashable, Routine] = {}

    def changes(run: Run) -> dict[Instruction, list[Instruction]]:
        found = {step: new for step, values in run.found.items() if (new := _simplified(step, values)) is not None}
        for call, inner in run.callees.items():
            if "inline" in inner.routine.marks and version(inner) is not inner.routine:
                found[call] = [replace(call, routine=version(inner))]
        for jump, label in run.shortcuts.items():
            found[jump] = [replace(kept, label=label) for kept in found.get(jump, [jump]) if isinstance(kept, Jump)]
        return found

    @cache
    def version(run: Run) -> Routine:
        routine, changed = run.routine, changes(run)
        key = (routine, frozenset((step, *map(_summary, new)) for step, new in changed.items()))
        if changed and key not in versions:
            # Later passes change these in place.
            code = [replace(step) if isinstance(step, (Call, New)) else step for step in _changed(routine, changed)]
            versions[key] = replace(routine, name=f"{routine.name}_{len(versions)}", code=code, marks={*routine.marks})
        return versions.get(key, routine)

    runs: dict[Routine, list[Run]] = defaultdict(list)
    for run in estimator.runs():
        if run.routine not in estimator.unseen and "inline" not in run.routine.marks:
            runs[run.routine].append(run)
    codes = {routine: _changed(routine, changes(estimator.merged(its))) for routine, its in runs.items()}
    for routine, code in codes.items():
        routine.code = code
    return [*codes, *versions.values()]


def _changed(routine: Routine, changes: dict[Instruction, list[Instruction]]) -> list[Instruction]:
    return [new for step in routine.code for new in changes.get(step, (step,))]


def _summary(new: Instruction) -> Hashable:
    return new.routine if isinstance(new, Call) else str(new)


def _simplified(step: Instruction, found: list[Estimate]) -> list[Instruction] | None:
    first = found[0]
    if isinstance(step, (Jump, ir.Fail)) and first == spans.NO:
        return []
    if type(step) is Jump and first == spans.YES:
        return [Jump(None, (), step.label)]
    if type(step) is ir.Load and step.target and type(first) is tuple and first[0] == first[1]:
        kind = step.target.type
        if kind is INT or kind is BOOL:
            return [Assign(step.target, (Constant(kind, bool(first[0]) if kind is BOOL else first[0]),))]
    if isinstance(step, Checked) and None not in found:
        return _arithmetic(step, span_of(found[0], INT), span_of(found[1], INT))
    return None


def _arithmetic(step: Checked, left: spans.Span, right: spans.Span) -> list[Instruction] | None:
    assert step.target
    one, other, site = step.operands
    plain = Assign(step.target, (Operation(INT, step.operator, (one, other)),))
    if spans.calculated(step.operator, left, right):
        return [plain]
    if step.operator == "+" and left[0] >= 0:
        one, right = other, left
    if step.operator == "*" or right[0] < 0 or step.target in ir.registers_in(step.operands):
        return None
    # With one sign known, the result can go wrong in only one direction.
    has_wrapped = ir.test("<" if step.operator == "+" else ">", step.target, one)
    return [plain, ir.Fail(None, (has_wrapped, site), *ir.OVERFLOW)]
