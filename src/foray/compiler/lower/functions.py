"""Lowers a whole routine, or a function's body in the middle of its caller's."""

from __future__ import annotations

import ast
from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Function
from foray.compiler.lower import checks, expressions, statements, top_level, variables
from foray.compiler.lower.body import Body, Value, none
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.program import Routine
from foray.compiler.lower.slots import Slot
from foray.compiler.types import NONE, Maybe, Tuple, Type

MAX_INLINE_DEPTH = 24


def lower(routine: Routine) -> None:
    """One pass. The C function's parameters are `closure`, `argument_0` and on, and `site`."""
    body, function = Body(routine), routine.function
    if routine.closure:
        assert isinstance(routine.closure.payload, Tuple)
        for index, scope in enumerate(routine.closure.scope.with_frames()):
            body.frames[scope] = f"closure{body.layout.item(routine.closure.payload, index)}"
    if function is None:
        body.exit = Merge(body, routine.result)
        top_level.run(body)
        body.exit.add(none())
        result = body.exit.finish()
    else:
        routine.refusals += [] if routine.closure else checks.function_refusals(function)
        values = [Value(kind, f"argument_{index}") for index, kind in enumerate(routine.parameters)]
        result = _run(body, function, values, routine.result)
    body.emit(f"result = {result.code};")


def _run(body: Body, function: Function, values: list[Value], result: Slot) -> Value:
    body.exit = Merge(body, result)
    _bind(body, function, values)
    statements.block(body, function.statements)
    if not body.is_dead and result.fixed and result.type is not NONE and not isinstance(result.type, Maybe):
        body.fail("TypeError", f"{function.name}() ended without returning a value")
        body.is_dead = True
    body.exit.add(none())
    return body.exit.finish()


def _bind(body: Body, function: Function, values: list[Value]) -> None:
    variables.open_scope(body)
    for parameter, value in zip(function.parameters, values, strict=True):
        if value.stream:
            body.streams[body.scope, parameter.name] = value
        else:
            variables.store(body, parameter.name, replace(value, origin=None), parameter.node)


def inline(body: Body, function: Function, bindings: dict[str, Type], values: list[Value], result: Type) -> Value:
    """An iterator exists only as code in its maker, so a function that takes or gives one is lowered there too."""
    if body.inline_depth >= MAX_INLINE_DEPTH:
        raise Refusal("an iterator cannot be passed down a recursion; wrap it in list(...)")
    key = (body.node, function, tuple(bindings.items()), tuple(value.type for value in values))
    saved = body.exit, body.loops, body.inlined_at, body.node
    if body.program.is_hidden(function.module):
        body.inlined_at = body.location
    body.loops = []
    body.inline_depth += 1
    try:
        with body.inside(body.scope.of_inlined(key, function, bindings)):
            match function.statements[-1]:
                case ast.Return(value=ast.expr() as answer) if "inline" in function.decorators:
                    _bind(body, function, values)
                    statements.block(body, function.statements[:-1])
                    return expressions.evaluate(body, answer)
            return _run(body, function, values, Slot(result) if result.is_concrete else body.scope.slot("result"))
    finally:
        body.exit, body.loops, body.inlined_at, body.node = saved
        body.inline_depth -= 1
