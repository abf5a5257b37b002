"""Passes over the IR. Each rewrites or marks the routines of a unit in place."""

from foray.compiler.ir import Unit
from foray.compiler.passes import (
    arguments,
    checks,
    collecting,
    escapes,
    exceptions,
    generators,
    inlining,
    stores,
    tidying,
)


def run(unit: Unit, is_metered: bool) -> None:
    stores.drop_tests_of_globals(unit)
    exceptions.add_edges(unit)
    tidying.drop_dead_code(unit, unit.routines)
    generators.make_resumable(unit)
    inlining.mark_recursive(unit)
    inlining.mark_inlined(unit)
    tidying.drop_dead_code(unit, checks.drop_needless(unit))
    stores.drop_unread(unit)
    escapes.put_on_stack(unit)
    collecting.add_collections(unit)
    arguments.spread_tuples(unit)
    inlining.mark_called_once(unit)
    if not is_metered:
        inlining.mark_cold(unit)
