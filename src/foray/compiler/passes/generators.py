"""Makes a generator's routine resumable: at a Yield it keeps its live registers in the generator, and returns.

The generator's `state` is 0 before the start, the number of the Yield to go on from, RUNNING or FINISHED.
"""

from foray.compiler import ir
from foray.compiler.ir import Instruction, Jump, Label, Load, Register, Return, Routine, Store, Unit, Yield
from foray.compiler.passes.flow import live_after, zeroing
from foray.compiler.types import INT, Type

RUNNING, FINISHED = -1, -2


def make_resumable(unit: Unit) -> None:
    for routine in unit.routines:
        if routine.is_generator:
            _rewrite(routine, unit.fields_of(routine.parameters[0].type))


def _rewrite(routine: Routine, fields: dict[str, Type]) -> None:
    generator, state = routine.parameters[0], Register(INT, "state")
    live, unset = live_after(routine, lambda step: isinstance(step, Yield))

    def enter(number: int) -> Instruction:
        return Store(None, (generator, ir.number(number)), "state")

    def when(number: int, label: Label) -> Instruction:
        return Jump(None, (ir.test("==", state, ir.number(number)),), label)

    jumps: list[Instruction] = []
    code: list[Instruction] = []
    for step in routine.code:
        if isinstance(step, Return):
            code += [enter(FINISHED), step]
        elif isinstance(step, Yield):
            kept = sorted(live[step] - set(routine.parameters), key=str)
            fields |= {register.name: register.type for register in kept}
            resume = Label(None, (), f"resume_{len(jumps) + 1}")
            jumps.append(when(len(jumps) + 1, resume))
            code += [Store(None, (generator, register), register.name) for register in kept]
            code += [enter(len(jumps)), Return(None, step.operands), resume]
            code += [Load(register, (generator,), register.name) for register in kept]
        else:
            code.append(step)
    start = Label(None, (), "start")
    assert routine.site
    is_running = ir.test("==", state, ir.number(RUNNING))
    routine.code = [
        *(Load(state, (generator,), "state"), enter(RUNNING), *jumps, when(0, start)),
        ir.Fail(None, (is_running, routine.site), "ValueError", "generator already executing"),
        *(enter(FINISHED), Return(None, (ir.Operation(routine.result, "zero"),)), start),
        *zeroing(unset - set(routine.parameters)),
        *code,
    ]
