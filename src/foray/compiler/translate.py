"""Drives the stages: from a main module to the text of a C file."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from foray.compiler.back.assembly import Options, assemble
from foray.compiler.back.exports import export_of
from foray.compiler.errors import BuildError, Refusal
from foray.compiler.front.annotations import class_type, declared_patterns
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import Module
from foray.compiler.joins import settle
from foray.compiler.lower import checks, functions
from foray.compiler.lower.program import Program, Routine, reachable

# Lowering a call lowers the library's routine at once, so Python's own calls nest deeply.
RECURSION_LIMIT = 12_000


def translate(main: Module, options: Options, *, hide_own_modules: bool = False) -> str:
    """C for a main module, its imports and its exports. Raises BuildError with everything that is wrong.

    With `hide_own_modules`, a run-time error inside Foray's own code names the line of the user's that led there.
    """
    refusals: list[Refusal] = []
    program = Program(main.loader, functions.lower, hide_own_modules)
    program.first_imports[main] = None
    with _room_to_work(), _collecting(refusals):
        top_level = program.top_level(main)
        program.refresh(top_level)
        exported = [entity for entity in main.definitions.values() if isinstance(entity, Function)]
        exports = [export_of(program, function) for function in exported if "export" in function.decorators]
        roots = [top_level, *(export.routine for export in exports)]
        for module in [module for module in program.first_imports if not module.is_own]:
            roots += _declared_routines(program, module, refusals)
        program.settle()
        refusals += [refusal for routine in reachable(roots) for refusal in routine.refusals]
        if not refusals:
            return assemble(program, top_level, exports, options)
    raise BuildError(refusals)


def _declared_routines(program: Program, module: Module, refusals: list[Refusal]) -> Iterator[Routine]:
    """Every function of a user's module is checked, whether or not anything calls it."""
    classes = [entity for entity in module.definitions.values() if isinstance(entity, Class)]
    top_level = [entity for entity in module.definitions.values() if isinstance(entity, Function)]
    for function in top_level + [method for cls in classes for method in cls.own.methods.values()]:
        with _collecting(refusals):
            refusals += checks.function_refusals(function)
            cls = function.owner
            patterns, result = declared_patterns(function, cls)
            parameters = [settle(pattern) for pattern in patterns]
            if cls and parameters and not {"staticmethod", "classmethod"} & function.decorators.keys():
                parameters[0] = class_type(cls, [])
            if all(parameter.is_concrete for parameter in parameters):
                yield program.routine(function, {}, parameters, settle(result), None)


@contextmanager
def _collecting(refusals: list[Refusal]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusals.append(refusal)
    except RecursionError:
        refusals.append(Refusal("the program nests too deeply to compile; split its longest expression"))


@contextmanager
def _room_to_work() -> Iterator[None]:
    """Deep recursion, and no collecting: nearly all that is made here lives to the end."""
    before, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(before, RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
        if was_collecting:
            gc.enable()
