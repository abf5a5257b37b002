"""Drives the stages: from a main module to the IR, and from that to the text of a C file."""

import ast
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from foray.compiler import ir, passes
from foray.compiler.back.assembly import Options, assemble
from foray.compiler.errors import BuildError, Refusal
from foray.compiler.front.entities import Function, static_entity
from foray.compiler.front.modules import Module, library
from foray.compiler.lower import walker
from foray.compiler.lower.program import Draft, Program
from foray.compiler.lower.slots import Slot
from foray.compiler.types import BOOL, INT, NONE, built_in_type, is_library
from foray.compiler.types.annotations import declared_patterns

# Lowering a call lowers the callee at once, so Python's own calls nest deeply.
RECURSION_LIMIT = 30_000


def translate(main: Module, options: Options, *, hide_own_modules: bool = False) -> str:
    """C for a main module, its imports and its exports. Raises BuildError with everything that is wrong.

    With `hide_own_modules`, a run-time error inside Foray's own code names the line of the user's that led there.
    """
    with _room_to_work():
        unit = lower(main, hide_own_modules=hide_own_modules)
        passes.run(unit, is_metered=options.is_wasm)
        return assemble(unit, options)


# CPython frees a block of frames as soon as a call returns from it, and deep calls cross such a border thousands of
# times. A frame that claims half of a huge block, and touches none of it, leaves the other half to all that it calls.
translate.__code__ = translate.__code__.replace(co_stacksize=1 << 20)


def lower(main: Module, *, hide_own_modules: bool = False) -> ir.Unit:
    """The IR of all that the main module's top level and its exports can reach."""
    program = Program(main.loader, walker.lower, hide_own_modules)
    with _room_to_work():
        program.refresh(program.top_level(main))
        start = program.entry(program.top_level(main))
        functions = [entity for entity in main.definitions.values() if isinstance(entity, Function)]
        exports = {function: _entry(program, function) for function in functions if "export" in function.decorators}
        roots = [start, *exports.values()]
        program.settle()
        if refusals := _refusals(roots):
            program.is_listing_refusals = True
            for draft in _reachable(roots):
                if not draft.scope.module.is_library:
                    draft.invalidate()
            program.settle()
            raise BuildError(refusals + _refusals(roots))
        return program.unit(start, [_export(function, draft) for function, draft in exports.items()])


def _refusals(roots: list[Draft]) -> list[Refusal]:
    return [refusal for draft in _reachable(roots) for refusal in draft.refusals]


def _reachable(roots: list[Draft]) -> list[Draft]:
    return ir.reachable(roots, lambda draft: draft.callees)


def _entry(program: Program, function: Function) -> Draft:
    parameters, result = declared_patterns(function, None)
    if any(kind not in (INT, BOOL, built_in_type("memoryview")) for kind in parameters):
        raise Refusal("an export takes only int, bool and memoryview", function.location)
    if result not in (INT, BOOL, NONE) and not (is_library(result, "Bytes") or is_library(result, "MemoryView")):
        raise Refusal("an export returns None, int, bool, bytes, bytearray or memoryview", function.location)
    return program.entry(program.draft(function, {}, [*map(Slot.declared, parameters)], Slot.declared(result)))


def _export(function: Function, draft: Draft) -> ir.Export:
    assert isinstance(function.node, ast.FunctionDef)
    annotations = [*(parameter.annotation for parameter in function.parameters), function.node.returns]
    narrow = [node is not None and static_entity(node, function.module) is library("typed.I32") for node in annotations]
    return ir.Export(function.name, draft.routine, narrow, "seldom_called" in function.decorators)


@contextmanager
def _room_to_work() -> Iterator[None]:
    """Deep recursion, and no collecting: nearly all that is made here lives to the end."""
    before, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(before, RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    except Refusal as refusal:
        raise BuildError([refusal]) from None
    except RecursionError:
        raise BuildError([Refusal("the program nests too deeply to compile; split its longest expression")]) from None
    finally:
        sys.setrecursionlimit(before)
        if was_collecting:
            gc.enable()
