"""Lambdas and nested functions, and calls through a `Callable`."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function, Parameter
from foray.compiler.front.modules import library
from foray.compiler.lower import calls, checks, construction, conversions, expressions
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import Closure, Frame, Instance, Signature, Tuple, Type


def create(body: Body, node: ast.FunctionDef | ast.Lambda) -> Value:
    scope = body.scope
    function = body.program.generated.setdefault(node, Function(node, scope.module))
    assert isinstance(function, Function)
    for refusal in checks.function_refusals(function):
        body.report(refusal)
    if not (scope.function and node in scope.function.contained):
        scope.let_escape()
    frames = [Value(Frame(outer), body.frames[outer]) for outer in scope.with_frames()]
    defaults = [parameter.default.value for parameter in function.parameters if parameter.default]
    payload = conversions.make_tuple(body, frames + expressions.operands(body, *filter(None, defaults)))
    return Value(Closure(function, scope, payload.type), payload.code, widen=lambda _: None)


def default(body: Body, closure: Value, parameter: Parameter) -> Value:
    kind = closure.type
    assert isinstance(kind, Closure)
    defaulted = [other for other in kind.function.parameters if other.default]
    items = conversions.tuple_items(body, Value(kind.payload, closure.code))
    return items[defaulted.index(parameter) - len(defaulted)]


def result_of(body: Body, function: Value, parameters: list[Type]) -> Type:
    """What calling it with these would give."""
    with body.aside([]):
        return calls.call(body, function, calls.Arguments([body.placeholder(kind) for kind in parameters])).type


def let_escape(values: list[Value]) -> None:
    """These values may be kept, so the variables that their functions use must outlive the call."""
    for part in (part for value in values for part in value.type.walk()):
        if isinstance(part, Closure):
            part.scope.let_escape()


def to_callable(body: Body, value: Value, signature: Signature) -> Value:
    """Box any callable value, with the routine that calls it."""
    let_escape([value])
    box_class, caller = library("callables.Box"), library("callables.call_boxed")
    assert isinstance(box_class, Class) and isinstance(caller, Function)
    box = construction.construct(body, Instance(box_class, (value.type,)), calls.Arguments([value]))
    parameters = [box.type, Tuple(signature.parameters)]
    routine = body.program.routine(caller, {"Result": signature.result}, parameters, signature.result, None)
    routine.is_called_indirectly = True
    calls.depend_on(body, routine, is_generic=True)
    callee = body.temporary(signature, f"(Callee *){box.code}")
    body.emit(f"*{callee.code} = (Callee){{(intptr_t){routine.name}, (intptr_t){body.layout.tracer_name(box.type)}}};")
    return callee


def call_indirectly(body: Body, callee: Value, given: calls.Arguments) -> Value:
    signature = callee.type
    assert isinstance(signature, Signature)
    if given.keywords or given.spread or len(given.positional) != len(signature.parameters):
        raise Refusal(f"{signature} takes {len(signature.parameters)} arguments, by position")
    packed = conversions.convert(body, conversions.make_tuple(body, given.positional), Tuple(signature.parameters))
    result = body.temporary(signature.result)
    pointer = f"POINTER({body.layout.name(result.type)}, Callee *, {body.layout.name(packed.type)}, int32_t)"
    body.emit(
        f"CALL({result.code}, (({pointer})(intptr_t){callee.code}->code), {callee.code}, {packed.code}, {body.site});"
    )
    body.flow = body.flow.forgetting_shared()
    return result
