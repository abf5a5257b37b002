"""Drops what cannot run, and the jumps and labels that lead nowhere else than the next line."""

from foray.compiler.ir import Instruction, Jump, Label, Unit, reachable
from foray.compiler.passes.flow import blocks_of


def drop_dead_code(unit: Unit) -> None:
    for routine in unit.routines:
        code: list[Instruction] = []
        for block in blocks_of(routine):
            if code and block.code and isinstance(last := code[-1], Jump) and last.label is block.code[0]:
                code.pop()
            code += block.code
        used = {step.label for step in code if isinstance(step, Jump)}
        routine.code = [step for step in code if not isinstance(step, Label) or step in used]
    unit.routines = reachable([unit.main, *(export.routine for export in unit.exports)])
