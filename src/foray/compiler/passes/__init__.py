"""Passes over the IR. Each rewrites or marks the routines of a unit in place."""

from foray.compiler.ir import Unit
from foray.compiler.passes import collecting, exceptions, generators, inlining, tidying


def run(unit: Unit) -> None:
    exceptions.add_edges(unit)
    tidying.drop_dead_code(unit)
    generators.make_resumable(unit)
    inlining.mark_recursive(unit)
    inlining.mark_inlined(unit)
    collecting.add_collections(unit)
