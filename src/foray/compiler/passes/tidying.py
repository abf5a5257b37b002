"""Drops what cannot run, and the jumps and labels that lead nowhere else than the next line."""

from dataclasses import replace

from foray.compiler.ir import Instruction, Jump, Label, Routine, Unit, reachable
from foray.compiler.passes.flow import blocks_of


def drop_dead_code(unit: Unit, routines: list[Routine]) -> None:
    for routine in routines:
        _shorten_jumps(routine)
        code: list[Instruction] = []
        for block in blocks_of(routine):
            if code and block.code and isinstance(last := code[-1], Jump) and last.label is block.code[0]:
                code.pop()
            code += block.code
        used = {step.label for step in code if type(step) is Jump}
        routine.code = [step for step in code if not isinstance(step, Label) or step in used]
    unit.routines = reachable([unit.main, *(export.routine for export in unit.exports)], Routine.callees)


def _shorten_jumps(routine: Routine) -> None:
    """A label stands for the one after it, or for the one that it jumps straight to."""
    onward: dict[Instruction, Label] = {}
    following: Instruction | None = None
    for step in reversed(routine.code):
        if isinstance(step, Label):
            label = following.label if isinstance(following, Jump) and not following.operands else following
            if isinstance(label, Label):
                onward[step] = onward.get(label, label)
        following = step
    routine.code = [
        replace(step, label=onward[step.label]) if type(step) is Jump and step.label in onward else step
        for step in routine.code
    ]
