"""Lines a call's arguments up with the parameters."""

from __future__ import annotations

from collections.abc import Sequence

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Function, Parameter
from foray.compiler.lower import assignments, calls, closures, conversions, iteration, variables
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import FLOAT, NONE, OMITTED, IterableOf, Type, is_library, required


def match(
    body: Body, name: str, parameters: Sequence[Parameter], given: calls.Arguments, closure: Value | None = None
) -> list[Value]:
    """A value for each parameter."""
    positional = list(given.positional)
    places = [parameter for parameter in parameters if parameter.positional]
    variadic = next((parameter for parameter in parameters if parameter.variadic), None)
    if given.spread:
        if variadic:
            raise Refusal(f"`*` on a list does not compile for {name}; loop over the list", given.spread.origin)
        left = [parameter for parameter in places[len(positional) :] if parameter.name not in given.keywords]
        positional += assignments.unpack(body, given.spread, len(left))
    values = {parameter.name: value for parameter, value in zip(places, positional, strict=False)}
    if variadic:
        rest = positional[len(places) :]
        values[variadic.name] = conversions.make_tuple(body, [_kept(body, value) for value in rest])
    elif len(positional) > len(places):
        raise Refusal(f"too many arguments for {name}({', '.join(parameter.name for parameter in parameters)})")
    for keyword, value in given.keywords.items():
        if keyword in values:
            raise Refusal(f"`{keyword}` is given twice; remove one", value.origin)
        if all(parameter.name != keyword for parameter in parameters):
            known = ", ".join(parameter.name for parameter in parameters)
            raise Refusal(f"{name}({known}) has no parameter `{keyword}`", value.origin)
        values[keyword] = value
    return [values.get(parameter.name) or default(body, name, parameter, closure) for parameter in parameters]


def _kept(body: Body, value: Value) -> Value:
    """An argument that goes into a tuple, which cannot hold an iterator."""
    return calls.library_call(body, "lists.snapshot", value) if value.stream else value


def default(body: Body, name: str, parameter: Parameter, closure: Value | None = None) -> Value:
    if parameter.default is None:
        raise Refusal(f"{name} needs an argument for `{parameter.name}`")
    if closure:
        return closures.default(body, closure, parameter)
    value = variables.entity_value(body, parameter.default)
    if not parameter.default_is_factory:
        return value
    outer, body.node = body.node, parameter.node
    place, body.inlined_at = body.inlined_at, body.inlined_at or body.scope.module.at(outer)
    try:
        return calls.call(body, value, calls.Arguments([]))
    finally:
        body.node, body.inlined_at = outer, place


def check_order(body: Body, function: Function, patterns: list[Type], values: list[Value]) -> None:
    """Refuse a set given to a function of the library whose answer would depend on the set's order."""
    if not function.module.is_library or body.scope.module.is_library:
        return
    named = {parameter.name: value for parameter, value in zip(function.parameters, values, strict=True)}
    for pattern, value in zip(patterns, values, strict=True):
        takes_items = any(isinstance(part, IterableOf) for part in pattern.walk())
        if not takes_items or not (value.stream or is_library(required(value.type), "FrozenSet")):
            continue
        stream = iteration.peek(body, value)
        has_key = "key" in named and named["key"].type not in (NONE, OMITTED)
        adds_floats = function.name == "sum" and FLOAT in (stream.item.type, named["start"].type)
        if stream.unordered and (has_key or adds_floats or "any_order" not in function.decorators):
            raise iteration.unordered_refusal(stream.unordered)
