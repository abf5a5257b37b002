"""Lets garbage be collected in the middle of a call from the host.

A user's loop or recursion that allocates asks, each time round, whether a collection is due. The collector must then
know all that the routines under way still need. So each of them, before it calls one that may collect, lists its live
values on the stack, and passes the list on, linked to its own caller's.

A caller keeps what it passes, so a routine need not list its parameters. While it holds a bare array, whose items the
collector cannot find, it passes on a broken chain, under which nothing is collected.
"""

from collections.abc import Iterator
from functools import cache

from foray.compiler import ir
from foray.compiler.ir import Call, Instruction, Jump, Label, Operation, Primitive, Register, Routine, Unit
from foray.compiler.passes import flow
from foray.compiler.types import BOOL, Array, Tuple, Type, is_reference

BROKEN, OUTERMOST = ir.Constant(ir.ROOTS, 0), ir.Constant(ir.ROOTS, 1)


def add_collections(unit: Unit) -> None:
    polls = _polls(unit)
    collecting = flow.with_callers(unit, set(polls))
    entries = {unit.main, *(export.routine for export in unit.exports)}
    # A routine behind a pointer has no place for the chain.
    given_chain = {routine for routine in collecting - entries if "indirect" not in routine.marks}
    for routine in unit.routines:
        if routine in collecting:
            outer = Register(ir.ROOTS, "roots") if routine in given_chain else None
            start = OUTERMOST if routine in entries else BROKEN
            _rewrite(unit, routine, outer or start, polls.get(routine, set()), given_chain)
            routine.parameters = [*routine.parameters, outer] if outer else routine.parameters
            routine.marks.add("collects")


def _polls(unit: Unit) -> dict[Routine, set[Instruction]]:
    """The instructions before which each routine asks."""
    steps = {routine: flow.steps_that_go_on(routine) * ("only_grows" not in routine.marks) for routine in unit.routines}
    making = {routine for routine in unit.routines if any(map(_allocates, steps[routine]))}
    allocating = flow.with_callers(unit, making, steps)
    # A table that is rebuilt now and then leaves little behind, so asking in the outermost loop is enough.
    often = {routine: [] if "seldom_called" in routine.marks else steps[routine] for routine in unit.routines}
    wasteful = flow.with_callers(unit, {routine for routine in making if often[routine]}, often)
    called_back = {callee for routine in unit.routines if routine.is_library for callee in routine.callees()}

    polls: dict[Routine, set[Instruction]] = {}
    for routine in unit.routines:
        if routine not in allocating or not (routine.is_users or routine.is_library):
            continue
        loops, going_on, found = flow.loops_of(routine), set(steps[routine]), set()
        for first, last in loops:
            inside = [step for step in routine.code[first:last] if step in going_on]
            callees = {step.routine for step in inside if type(step) is Call and step.routine}
            if routine.is_library:
                is_due = any(callee.is_generator for callee in callees & wasteful)
            else:
                is_inner = any(start < first < end for start, end in loops)
                is_due = any(map(_allocates, inside)) or not callees.isdisjoint(wasteful if is_inner else allocating)
            if is_due:
                found.add(routine.code[first + 1])
        is_repeated = "recursive" in routine.marks or (routine in called_back and routine in wasteful)
        if routine.is_users and is_repeated and not routine.is_generator:
            found.add(routine.code[0])
        if found:
            polls[routine] = found
    return polls


def _allocates(step: Instruction) -> bool:
    return not step.on_stack if type(step) is ir.New else type(step) is Primitive and step.name == "new_array"


def _rewrite(
    unit: Unit, routine: Routine, outer: ir.Expression, polls: set[Instruction], given_chain: set[Routine]
) -> None:
    @cache
    def references(kind: Type) -> set[Type]:
        return {part for part in unit.stored_in(kind) if is_reference(part)}

    def listed(live: set[Register]) -> tuple[list[Instruction], ir.Expression]:
        """The code that lists these, and the chain that it gives."""
        values = tuple(sorted((register for register in live - borrowed if references(register.type)), key=str))
        if any(isinstance(kind, Array) for value in values for kind in references(value.type)):
            return [], BROKEN
        if not values or outer is BROKEN:
            return [], outer
        kept.update(values)
        return [ir.Keep(chain, (outer, Operation(Tuple(tuple(value.type for value in values)), "pack", values)))], chain

    def with_polls() -> Iterator[Instruction]:
        for index, step in enumerate(routine.code):
            if step in polls:
                onward = Label(None, (), f"collected_{index}")
                yield Primitive(is_due, (ir.NO_VALUE,), "is_collection_due")
                yield from (Jump(None, (ir.test("not", is_due),), onward), Primitive(None, (), "collect"), onward)
            yield step

    def collects(step: Instruction) -> bool:
        return step.routine in given_chain if type(step) is Call else type(step) is Primitive and not step.operands

    borrowed, kept = flow.borrowed(routine), set[Register]()
    chain, is_due = Register(ir.ROOTS, "more_roots"), Register(BOOL, "is_due")
    routine.code = list(with_polls())
    live, unset = flow.live_after(routine, collects)
    code: list[Instruction] = []
    for step in routine.code:
        if step in live:
            listing, roots = listed(live[step] - {step.target} | set(ir.registers_in(step.operands)))
            step.operands += (roots,) if type(step) is Call else (roots, ir.NO_VALUE)
            code += listing
        code.append(step)
    routine.code = [*flow.zeroing(unset & kept - set(routine.parameters)), *code]
