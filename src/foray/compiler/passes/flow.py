"""Where control can go: a routine's blocks and loops, the registers that are live in them, and who calls it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from foray.compiler import ir
from foray.compiler.ir import Assign, Call, Instruction, Jump, Label, Operation, Register, Return, Routine, Unit


@dataclass(eq=False)
class Block:
    """Instructions that run one after another. Only the first can be a label, and only the last a jump."""

    code: list[Instruction] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)


def blocks_of(routine: Routine) -> list[Block]:
    """The blocks that can be reached, in the order of the code. Exceptions must have their edges."""
    blocks = [Block()]
    for step in routine.code:
        if isinstance(step, Label) and blocks[-1].code:
            blocks.append(Block())
        blocks[-1].code.append(step)
        if type(step) is Jump or not step.falls_through:
            blocks.append(Block())
    by_label = {block.code[0]: block for block in blocks if block.code}
    for block, following in pairwise(blocks):
        last = block.code[-1]
        block.successors = [following] * last.falls_through + ([by_label[last.label]] if isinstance(last, Jump) else [])
    reached = set(ir.reachable(blocks[:1], lambda block: block.successors))
    return [block for block in blocks if block in reached]


def live_after(
    routine: Routine, is_wanted: Callable[[Instruction], bool]
) -> tuple[dict[Instruction, set[Register]], set[Register]]:
    """The registers whose values may be read later: after each wanted instruction, and at the start."""
    blocks = blocks_of(routine)
    read: dict[Block, set[Register]] = {block: set() for block in blocks}
    written = {block: {step.target for step in block.code} for block in blocks}
    for block in blocks:
        for step in reversed(block.code):
            _go_back(read[block], step)
    is_changing = True
    while is_changing:
        is_changing = False
        for block in reversed(blocks):
            count = len(read[block])
            read[block].update(*(read[successor] - written[block] for successor in block.successors))
            is_changing |= count != len(read[block])
    found: dict[Instruction, set[Register]] = {}
    for block in blocks:
        if any(map(is_wanted, block.code)):
            live = {register for successor in block.successors for register in read[successor]}
            for step in reversed(block.code):
                if is_wanted(step):
                    found[step] = set(live)
                _go_back(live, step)
    return found, read[blocks[0]]


def _go_back(live: set[Register], step: Instruction) -> None:
    if step.target:
        live.discard(step.target)
    live.update(ir.registers_in(step.operands))


def zeroing(registers: set[Register]) -> list[Instruction]:
    """For registers that the collector may see before they are set."""
    return [Assign(register, (Operation(register.type, "zero"),)) for register in sorted(registers, key=str)]


def loops_of(routine: Routine) -> list[tuple[int, int]]:
    """For each label that is jumped back to: its index, and that of the last such jump."""
    labels: dict[Instruction, int] = {}
    ends: dict[int, int] = {}
    for index, step in enumerate(routine.code):
        if isinstance(step, Label):
            labels[step] = index
        elif type(step) is Jump and step.label in labels:
            ends[labels[step.label]] = index
    return list(ends.items())


def steps_that_go_on(routine: Routine) -> list[Instruction]:
    """All but those that lead straight to an error, such as the making of its message."""
    found: list[Instruction] = []
    is_doomed = False
    for step in reversed(routine.code):
        if type(step) is Jump or not step.falls_through:
            is_doomed = not isinstance(step, (Jump, Return))
        if not is_doomed:
            found.append(step)
    return found


def with_callers(
    unit: Unit, routines: set[Routine], steps: dict[Routine, list[Instruction]] | None = None
) -> set[Routine]:
    """These routines and all that lead to them, by any call or by one among `steps`."""
    callers: dict[Routine, list[Routine]] = defaultdict(list)
    for routine in unit.routines if routines else ():
        for step in routine.code if steps is None else steps[routine]:
            if type(step) is Call and step.routine:
                callers[step.routine].append(routine)
    return set(ir.reachable(routines, callers.__getitem__))


def borrowed(routine: Routine) -> set[Register]:
    """The parameters, and the registers that only ever hold parts of them."""
    counts = Counter(step.target for step in routine.code)
    found = {parameter for parameter in routine.parameters if not counts[parameter]}
    for step in routine.code:
        is_only = type(step) is Assign and counts[step.target] == 1 and step.target not in routine.parameters
        if step.target and is_only and found.issuperset(ir.registers_in(step.operands)):
            found.add(step.target)
    return found
