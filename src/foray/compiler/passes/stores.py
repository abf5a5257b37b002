"""Drops the tests of whether a global has been set, where it must have been, and the stores that nothing reads."""

from collections.abc import Hashable
from typing import TypeGuard

from foray.compiler import ir
from foray.compiler.ir import Assign, Call, Instruction, Jump, Label, Load, MakeCallable, Routine, Store, Unit
from foray.compiler.types import BOOL, NUMBERS

VERSION = "version"
"""The field in which a deque or a dict counts its changes."""


def drop_tests_of_globals(unit: Unit) -> None:
    """A routine can count on the flags that the top levels have set for good by the time it can first be called."""
    steps = [step for routine in unit.routines for step in routine.code if type(step) is Store]
    stores = [step for step in steps if len(step.operands) == 1 and step.operands[0].type is BOOL]
    lasting = {step.name for step in stores} - {step.name for step in stores if not _is_true(step.operands[0])}
    are_set: set[str | None] = set()
    visited: set[Routine] = set()

    def known(step: Instruction) -> Instruction:
        is_known = type(step) is Load and not step.operands and step.name in are_set
        return Assign(step.target, (ir.TRUE,)) if is_known else step

    def visit_callee(first: Routine) -> None:
        for routine in ir.reachable([first], lambda found: () if found in visited else found.callees()):
            if routine not in visited:
                visited.add(routine)
                routine.code = list(map(known, routine.code))

    def visit_top_level(routine: Routine) -> None:
        visited.add(routine)
        passed: set[Instruction] = set()
        ahead: set[Instruction] = set()
        has_run: ir.Register | None = None
        for index, step in enumerate(routine.code):
            routine.code[index] = known(step)
            way_out = step.label if type(step) is Jump else getattr(step, "handler", None)
            if type(step) is Load and step.name and step.name.endswith(ir.HAS_RUN):
                has_run = step.target
            # This is the module's first run, and an exception that reaches the outermost routine ends the program.
            is_taken = step.operands != (has_run,) if type(step) is Jump else routine is not unit.main
            if way_out and way_out not in passed and is_taken:
                ahead.add(way_out)
            if isinstance(step, Label):
                passed.add(step)
                ahead.discard(step)
            elif type(step) is Store and len(step.operands) == 1 and step.name in lasting and not ahead:
                are_set.add(step.name)
            elif isinstance(step, (Call, MakeCallable)) and step.routine and step.routine not in visited:
                (visit_top_level if step.routine.site is None and not ahead else visit_callee)(step.routine)

    visit_top_level(unit.main)
    for export in unit.exports:
        visit_callee(export.routine)


def _is_true(value: ir.Expression) -> bool:
    return isinstance(value, ir.Constant) and value.value is True


def drop_unread(unit: Unit) -> None:
    """Globals such as the flags that are no longer tested, and the VERSION of a container that nothing loops over."""
    read: set[Hashable] = set()
    for routine in unit.routines:
        loads = [step for step in routine.code if type(step) is Load and _place(step)]
        read.update(_place(step) for step in loads if not step.operands or not _only_updates(routine, step))
    read.add(None)
    for routine in unit.routines:
        routine.code = [step for step in routine.code if not _is_of_number(step) or _place(step) in read]


def _is_of_number(step: Instruction) -> TypeGuard[Store]:
    """A store of a reference may be there only to keep an object alive."""
    return type(step) is Store and step.operands[-1].type in NUMBERS


def _place(step: Load | Store) -> Hashable:
    """None for any other kind of place."""
    owners = step.operands[: len(step.operands) - isinstance(step, Store)]
    return (step.name, *(owner.type for owner in owners)) if not owners or step.name == VERSION else None


def _only_updates(routine: Routine, load: Load) -> bool:
    """Whether the value goes nowhere but into one calculation, and that goes nowhere but back."""

    def users(step: Instruction) -> list[Instruction]:
        return [other for other in routine.code if step.target in ir.registers_in(other.operands)]

    return all(
        isinstance(change, Assign)
        and all(isinstance(end, Store) and _place(end) == _place(load) for end in users(change))
        for change in users(load)
    )
