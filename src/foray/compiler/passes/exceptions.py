"""Finds the routines that an exception can leave, and gives each call of one a jump to its handler.

A routine that raises sets a flag and returns zeros. An error that nothing could catch is a Fail, and needs no edge.
"""

from collections.abc import Iterator

from foray.compiler import ir
from foray.compiler.ir import Call, Instruction, Jump, Label, MakeCallable, Operation, Primitive, Routine, Throw, Unit
from foray.compiler.types import BOOL


def add_edges(unit: Unit) -> None:
    steps = [step for routine in unit.routines for step in routine.code]
    if not any(type(step) is Throw for step in steps):
        return
    indirect = [step.routine for step in steps if type(step) is MakeCallable]

    def may_raise(step: Instruction) -> bool:
        if not isinstance(step, Call):
            return type(step) is Throw
        return any("raises" in callee.marks for callee in ([step.routine] if step.routine else indirect))

    unhandled = {
        routine: [step for step in routine.code if isinstance(step, (Call, Throw)) and not step.handler]
        for routine in reversed(unit.routines)
    }
    while raising := [routine for routine, exits in unhandled.items() if any(map(may_raise, exits))]:
        for routine in raising:
            routine.marks.add("raises")
            del unhandled[routine]
    for routine in unit.routines:
        routine.code = list(_with_edges(routine, set(filter(may_raise, routine.code))))


def _with_edges(routine: Routine, raising: set[Instruction]) -> Iterator[Instruction]:
    unwind, flag = Label(None, (), "unwind"), ir.Register(BOOL, "is_raising")
    for step in routine.code:
        if type(step) is Throw:
            yield from (Primitive(None, step.operands, "start_raising"), Jump(None, (), step.handler or unwind))
            continue
        yield step
        if type(step) is Call and step in raising:
            yield from (Primitive(flag, (ir.NO_VALUE,), "is_raising"), Jump(None, (flag,), step.handler or unwind))
    yield from (unwind, ir.Return(None, (Operation(routine.result, "zero"),)))
