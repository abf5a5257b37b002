"""Lines a call's arguments up with the parameters."""

from __future__ import annotations

from collections.abc import Sequence

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Parameter
from foray.compiler.lower import assignments, calls, closures, conversions, variables
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import OMITTED


def match(
    body: Body, name: str, parameters: Sequence[Parameter], given: calls.Arguments, closure: Value | None = None
) -> list[Value]:
    """A value for each parameter."""
    positional = list(given.positional)
    places = [parameter for parameter in parameters if parameter.positional]
    star = next((parameter.name for parameter in parameters if parameter.variadic and not parameter.named), None)
    stars = next((parameter.name for parameter in parameters if parameter.variadic and parameter.named), None)
    if given.spread and name == "print":
        positional.append(calls.library_call(body, "printing.spread", given.spread))
    elif given.spread:
        if star:
            raise spread_refusal(name, given.spread)
        left = [parameter for parameter in places[len(positional) :] if parameter.name not in given.keywords]
        positional += assignments.unpack(body, given.spread, len(left))
    values = {parameter.name: value for parameter, value in zip(places, positional, strict=False)}
    heading = f"{name}({', '.join(parameter.name for parameter in parameters)})"
    if name == "print" and (iterator := next((item for item in positional if item.stream), None)):
        raise Refusal("printing an iterator shows only its address; wrap it in list(...)", iterator.origin)
    if star:
        values[star] = conversions.make_tuple(body, [_kept(body, item) for item in positional[len(places) :]])
    elif len(positional) > len(places):
        raise Refusal(f"too many arguments for {heading}; remove the last")
    keywords = {parameter.name for parameter in parameters if parameter.named and not parameter.variadic}
    others = []
    for keyword, value in given.keywords.items():
        if keyword in keywords and keyword in values:
            raise Refusal(f"`{keyword}` is given twice; remove one", value.origin)
        if keyword in keywords:
            values[keyword] = value
        elif stars:
            others.append(conversions.make_tuple(body, [conversions.constant(body, keyword), value]))
        else:
            raise Refusal(f"{heading} takes no `{keyword}=`; correct the name, or pass it by position", value.origin)
    if stars:
        values[stars] = conversions.make_tuple(body, others) if others else Value(OMITTED)
    return [values.get(parameter.name) or default(body, name, parameter, closure) for parameter in parameters]


def spread_refusal(name: str, spread: Value) -> Refusal:
    return Refusal(f"`*` on a list does not compile for {name}; loop over the list", spread.origin)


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
