"""Puts objects on the stack, where the C compiler can often do without them altogether.

An object cannot outlive the call that makes it if no value of its type is ever stored or returned. A loop may use the
same room each time round if the last round's object is done with.
"""

from functools import cache

from foray.compiler import ir
from foray.compiler.ir import Instruction, New, Unit
from foray.compiler.passes import flow
from foray.compiler.types import Generator, Tuple, Type

MAX_FIELDS = 24


def put_on_stack(unit: Unit) -> None:
    stored_in = cache(unit.stored_in)
    given_away = {value.type for routine in unit.routines for step in routine.code for value in _given_away(step)}
    lasting = {part for kind in given_away for part in stored_in(kind)}

    def is_passing(step: Instruction) -> bool:
        if not isinstance(step, New) or step.on_stack or not step.target or step.target.type in lasting:
            return False
        return sum(map(_size, unit.fields_of(step.target.type).values())) <= MAX_FIELDS

    for routine in unit.routines:
        if any(map(is_passing, routine.code)):
            borrowed = flow.borrowed(routine)
            for step, live in flow.live_after(routine, is_passing)[0].items():
                assert isinstance(step, New) and step.target
                kind, others = step.target.type, live - borrowed - {step.target}
                # A deep recursion needs the stack for itself, and only a generator gains much by it.
                if "recursive" not in routine.marks or isinstance(kind, Generator):
                    step.on_stack = not any(kind in stored_in(register.type) for register in others)


def _given_away(step: Instruction) -> tuple[ir.Expression, ...]:
    if type(step) is ir.Store:
        return step.operands[-1:]
    is_hidden = type(step) is ir.Primitive or (type(step) is ir.Call and not step.routine)
    return step.operands if is_hidden or isinstance(step, (ir.Return, ir.MakeCallable, ir.Fail)) else ()


def _size(kind: Type) -> int:
    return kind.size if isinstance(kind, Tuple) else 1
