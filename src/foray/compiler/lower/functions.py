"""Lowers a function's body: as a routine, or in the middle of its caller's."""

from collections.abc import Callable
from dataclasses import replace

from foray.compiler import ir
from foray.compiler.front.entities import Function
from foray.compiler.lower import generators, linking, raising, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert, fit
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.program import are_generators
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Value, none, widener
from foray.compiler.types import NEVER, NONE, SITE, Frame, Generator, Type, options_of

MAX_INLINE_DEPTH = 12


def lower_routine(body: Body, function: Function) -> None:
    draft, routine = body.draft, body.draft.routine
    routine.is_generator, routine.is_library = function.is_generator, function.module.is_library
    routine.marks = function.decorators.keys() & {"seldom_called", "only_grows", "compact"}
    routine.site, place = body.site, f"{function.module.source.name}:{function.location.line_number}"
    routine.title = None if routine.is_library else f"{function.qualified_name} ({place})"
    kinds = {f"argument_{index}": slot.read(draft) for index, slot in enumerate(draft.parameters)}
    kinds = ({"closure": draft.closure} if draft.closure else {}) | kinds
    if function.is_generator:
        routine.parameters = [ir.Register(Generator(draft.scope.number), "generator")]
        codes = [body.load(kind, name, routine.parameters[0]).code for name, kind in kinds.items()]
    else:
        routine.parameters = [ir.Register(kind, name) for name, kind in kinds.items()]
        codes = [*routine.parameters]
    routine.parameters += [body.given_site] if isinstance(body.given_site, ir.Register) else []
    if draft.closure:
        closure = codes.pop(0)
        for index, part in enumerate(draft.closure.payload.parts()):
            if isinstance(part, Frame):
                body.frames[body.program.scopes[part.scope]] = ir.Operation(part, "item", (closure,), index)
    values = [Value(code.type, code, widen=widener(slot)) for code, slot in zip(codes, draft.parameters, strict=True)]
    if not function.is_generator:
        declared = draft.result.type if draft.result.fixed else None
        _run(body, function, values, declared, lambda value: _return(body, value))
        routine.result = draft.result.read(draft)
        return
    with raising.guarded(body) as handler:
        _run(body, function, values, None, lambda value: generators.finish(body, value))
    raising.stop_iteration_leaks(body, handler)
    routine.result = generators.step_type(draft.result.read(draft))


def _return(body: Body, value: Value) -> None:
    if value.type is not NEVER:
        body.emit(ir.Return(None, (fit(body, value, body.draft.result).code,)))


def _run(
    body: Body, function: Function, values: list[Value], declared: Type | None, leave: Callable[[Value], None]
) -> None:
    body.leave = leave
    _bind(body, function, values)
    body.block(function.statements)
    if declared and NONE not in options_of(declared):
        body.halt("TypeError", f"{function.name}() ended without returning a value")
    if not body.is_dead:
        with body.reporting(body.node):
            leave(none())
    body.emit(ir.Unreachable(None, ()))


def _bind(body: Body, function: Function, values: list[Value]) -> None:
    variables.open_scope(body)
    for parameter, value in zip(function.parameters, values, strict=True):
        is_written = function.module.is_library and parameter.is_marked("Written")
        if (value.stream or is_written) and parameter.name not in body.scope.shared:
            body.streams[body.scope, parameter.name] = value
            continue
        if value.code in body.draft.routine.parameters and not body.inline_depth:
            body.adopt(parameter.name, value)
        elif value.origin:
            value = replace(value, origin=None)
        with body.reporting(body.node):
            variables.store(body, parameter.name, value, parameter.node)


def inline(body: Body, function: Function, bindings: dict[str, Type], values: list[Value], result: Type) -> Value:
    """An iterator that exists only as code can be used only in its maker, so a function that takes one goes there."""
    if body.inline_depth >= MAX_INLINE_DEPTH:
        values = [kept(value) for value in values]
    # All generators count as one type here, since a loop can make each the source of another without end.
    kinds = (Generator if are_generators(value.type) else value.type for value in values)
    key = (body.node, function, tuple(bindings.items()), tuple(kinds))
    saved = body.leave, body.loops, body.inlined_at, body.node, body.outer_guard_count
    if body.program.is_hidden(function.module):
        body.inlined_at = body.location
    body.loops, body.outer_guard_count = [], len(body.guards)
    body.inline_depth += 1
    try:
        with body.inside(body.scope.of_inlined(key, function, bindings)):
            merge, declared = Merge(body), result if result.is_concrete else None
            _run(body, function, values, declared, lambda value: merge.add(_as_declared(body, value, declared)))
            return merge.finish()
    finally:
        body.leave, body.loops, body.inlined_at, body.node, body.outer_guard_count = saved
        body.inline_depth -= 1


def _as_declared(body: Body, value: Value, declared: Type | None) -> Value:
    return convert(body, value, declared) if declared and value.type is not NEVER else value


def lower_entry(body: Body) -> None:
    """The routine that the host calls, around an export or the main module's top level."""
    draft, routine = body.draft, body.draft.routine
    assert draft.entered
    routine.parameters = [ir.Register(slot.type, f"argument_{index}") for index, slot in enumerate(draft.parameters)]
    routine.result = draft.result.type
    body.given_site = ir.Constant(SITE, 0)
    linking.depend_on(body, draft.entered)
    with raising.guarded(body) as handler:
        if draft.entered.function is None:
            body.program.opening_changes.watch(draft)
            # Those that run a module of the user's go last.
            for module in sorted(
                body.program.opening, key=lambda first: any(not inner.function for inner in first.callees)
            ):
                linking.depend_on(body, module)
                linking.invoke(body, module, [], NONE)
        answer = linking.invoke(
            body, draft.entered, [Value(given.type, given) for given in routine.parameters], routine.result
        )
    if body.program.facts[generators.CLEANS_UP].read(draft):
        body.library("generators.expect_none_unfinished")
    _return(body, answer)
    raising.report_uncaught(body, handler)
