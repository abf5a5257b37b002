"""A routine as a graph of blocks, and which registers are live in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from foray.compiler.ir import Instruction, Jump, Label, Register, Routine, registers_in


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
        if isinstance(step, Jump) or not step.falls_through:
            blocks.append(Block())
    by_label = {block.code[0]: block for block in blocks if block.code}
    for block, following in pairwise(blocks):
        last = block.code[-1]
        block.successors = [following] * last.falls_through + ([by_label[last.label]] if isinstance(last, Jump) else [])
    reached, pending = {blocks[0]}, [blocks[0]]
    while pending:
        new = [block for block in pending.pop().successors if block not in reached]
        reached.update(new)
        pending += new
    return [block for block in blocks if block in reached]


def live_after(routine: Routine, wanted: type[Instruction]) -> dict[Instruction, list[Register]]:
    """For each instruction of a kind: the registers whose values may be read later, in the order of their names."""
    blocks = blocks_of(routine)
    at_start: dict[Block, set[Register]] = {block: set() for block in blocks}
    found: dict[Instruction, list[Register]] = {}
    is_changing = True
    while is_changing:
        is_changing = False
        for block in reversed(blocks):
            live = {register for successor in block.successors for register in at_start[successor]}
            for step in reversed(block.code):
                if isinstance(step, wanted):
                    found[step] = sorted(live, key=str)
                if step.target:
                    live.discard(step.target)
                live.update(registers_in(step.operands))
            is_changing |= live != at_start[block]
            at_start[block] = live
    return found
