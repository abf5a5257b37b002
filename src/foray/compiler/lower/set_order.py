"""Refuses whatever would show the order of a set."""

from __future__ import annotations

from foray.compiler.errors import Location, Refusal
from foray.compiler.front.entities import Function
from foray.compiler.joins import underlying
from foray.compiler.lower import attributes, iteration
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import BOOL, INT, NEVER, NONE, OMITTED, Instance, IterableOf, Type, is_library, required

RANKING = ("sorted", "min_of", "max_of")


def refusal(place: Location) -> Refusal:
    before, inside, after = place.split_line()
    line = f"{before}sorted({inside}){after}".strip()
    return Refusal(f"this depends on the order of a set, which cannot match CPython's; write `{line}`", place)


def check_call(body: Body, function: Function, patterns: list[Type], values: list[Value]) -> None:
    """Refuse a set given to a function of the library whose answer would depend on its order."""
    if not function.module.is_library or body.scope.module.is_library:
        return
    named = {parameter.name: value for parameter, value in zip(function.parameters, values, strict=True)}
    for pattern, value in zip(patterns, values, strict=True):
        takes_items = any(isinstance(part, IterableOf) for part in pattern.walk())
        if not takes_items or not (value.stream or is_library(required(value.type), "FrozenSet")):
            continue
        stream = iteration.peek(body, value)
        if stream.unordered is None:
            continue
        item = stream.item.type
        has_key = "key" in named and named["key"].type not in (NONE, OMITTED)
        is_inexact_sum = function.name == "sum" and not all(map(_is_whole, (item, named["start"].type)))
        if has_key or is_inexact_sum or "any_order" not in function.decorators:
            raise refusal(stream.unordered)
        if function.name in RANKING and _can_tie(body, item, set()):
            problem = f"{item} can tie, and a set's order cannot match CPython's"
            raise Refusal(f"{problem}; keep them in a list, or as the keys of a dict", stream.unordered)


def _is_whole(kind: Type) -> bool:
    return underlying(required(kind)) in (INT, BOOL, NEVER)


def _can_tie(body: Body, kind: Type, seen: set[Type]) -> bool:
    """Whether two values may differ although neither is less."""
    if kind in seen:
        return False
    seen.add(kind)
    cls, parts = attributes.class_of(kind), kind.parts()
    if is_library(kind, "FrozenSet"):
        return True
    if cls and not cls.module.is_library:
        if {"__lt__", "__gt__"} & cls.methods.keys():
            return True
        if isinstance(kind, Instance) and cls.options["order"]:
            if not all(field.options["compare"] for field in cls.fields.values()):
                return True
            parts = tuple(body.program.field(kind, name).read(body.routine) for name in cls.fields)
    return any(_can_tie(body, part, seen) for part in parts)
