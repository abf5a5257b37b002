"""Marks the routines that may call themselves, and those that the C compiler must paste into their callers."""

from collections import Counter
from functools import cache

from foray.compiler.ir import Call, Instruction, Label, MakeCallable, Operation, Routine, Unit, reachable
from foray.compiler.passes.flow import loops_of

MAX_ALWAYS_INLINED_STEPS = 58
MAX_PASTED_STEPS = 300
MAX_SHORT_PROGRAM_STEPS = 1000
"""Optimising again saves a little fuel, and takes little time in a program as short as this."""
MAX_UNROLLED_ITEMS = 4
NEVER_PASTED = {"recursive", "seldom_called", "only_grows", "compact"}
SHARED = {"inline", "recursive"}
"""One call in such a routine stands for several."""


def mark_recursive(unit: Unit) -> None:
    """As in CPython, the library's routines do not count towards the limit on depth, unless they recurse alone."""
    steps = (step for routine in unit.routines for step in routine.code)
    indirect = {step.routine for step in steps if type(step) is MakeCallable}
    recursive = _in_cycles(set(unit.routines))
    alone = _in_cycles({routine for routine in recursive if routine.is_library})
    for routine in recursive | indirect:
        routine.marks.add("recursive")
        if not routine.is_library or routine in alone or routine in indirect:
            routine.marks.add("counted")
        if routine in indirect:
            routine.marks.add("indirect")


def _in_cycles(left: set[Routine]) -> set[Routine]:
    """What is left after peeling off the routines at either end of the call graph."""
    callees = {routine: set(routine.callees()) for routine in left}
    while True:
        called = {callee for routine in left for callee in callees[routine]}
        inner = {routine for routine in left if routine in called and not left.isdisjoint(callees[routine])}
        if inner == left:
            return left
        left = inner


def mark_inlined(unit: Unit) -> None:
    """The library's small routines are the steps of loops and lookups, which must not cost a call."""

    @cache
    def inlined_size(routine: Routine) -> int:
        """What a call of it adds to its caller."""
        if not routine.is_library or routine.marks & NEVER_PASTED:
            return 1
        steps = (step for step in routine.code if not isinstance(step, Label))
        size = sum(inlined_size(step.routine) if type(step) is Call and step.routine else 1 for step in steps)
        if size > MAX_ALWAYS_INLINED_STEPS:
            return 1
        routine.marks.add("inline")
        return size

    for routine in unit.routines:
        inlined_size(routine)


def mark_called_once(unit: Unit) -> None:
    """Left alone, the C compiler pastes a routine that has one caller into it, and that into its own caller, and so on,
    and optimises the code again at each step. So a small one is pasted before it starts, and a large one is kept apart.
    """
    callees = {routine: routine.callees() for routine in unit.routines}
    calls = Counter(callee for routine in callees for callee in callees[routine] * (1 + bool(routine.marks & SHARED)))
    is_short = sum(len(routine.code) for routine in callees if routine.is_users) <= MAX_SHORT_PROGRAM_STEPS

    @cache
    def pasted_size(routine: Routine) -> int:
        if routine.marks & NEVER_PASTED:
            return 0
        size, is_single = len(routine.code) + sum(map(pasted_size, callees[routine])), calls[routine] == 1
        if routine.is_library or (routine.is_users and is_short):
            return size * (is_single or "inline" in routine.marks)
        routine.marks |= {"apart"} if size > MAX_PASTED_STEPS else {"inline"} if is_single else set()
        return size * ("inline" in routine.marks)

    for routine in unit.routines:
        pasted_size(routine)


def mark_cold(unit: Unit) -> None:
    """What runs only a few times in a call of a `@seldom_called` export, or at the start, is not worth optimising."""
    often = [export.routine for export in unit.exports if not export.is_seldom_called]
    often += [routine for routine in unit.routines if "compact" not in routine.marks and loops_of(routine)]
    often += [routine for routine in unit.routines if "recursive" in routine.marks]
    for routine in set(unit.routines).difference(reachable(often, Routine.callees)):
        routine.marks |= set() if "inline" in routine.marks else {"cold"}


def loops_to_unroll(routine: Routine) -> dict[int, int]:
    """Where they start and end: a user's innermost loops, and those of Foray's own code over a short tuple."""
    loops = [] if routine.is_library or "compact" in routine.marks else loops_of(routine)
    innermost = [(first, last) for first, last in loops if not any(first < other < last for other, _ in loops)]
    return {first: last for first, last in innermost if routine.is_users or any(map(_picks, routine.code[first:last]))}


def _picks(step: Instruction) -> bool:
    picks = (value for value in step.operands if isinstance(value, Operation) and value.operator == "pick")
    return any(len(pick.operands[0].type.parts()) <= MAX_UNROLLED_ITEMS for pick in picks)
