"""Literals and comprehensions of containers, and f-strings."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.front.modules import built_in_type
from foray.compiler.lower import calls, conversions, expressions, iteration, variables
from foray.compiler.lower.body import Body, Stream, Value, static
from foray.compiler.types import NEVER, Tuple, Type

Display = ast.Tuple | ast.List | ast.Set | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp
Part = Value | Stream
"""One item, or the items of a `*iterable` or a comprehension."""

MIN_TABLE_ITEMS = 9
ADDERS = {"list": "append", "set": "add", "dict": "__setitem__"}
CONVERSIONS = {ord("s"): "printing.to_str", ord("r"): "printing.to_repr"}


def collection(body: Body, node: Display) -> Value:
    match node:
        case ast.Tuple():
            return _tuple(body, node)
        case ast.List() | ast.Set():
            parts = [
                _part(body, item, "lists.snapshot" if isinstance(node, ast.List) else "sets.Set") for item in node.elts
            ]
            return _fill(body, "list" if isinstance(node, ast.List) else "set", parts)
        case ast.Dict():
            return _fill(
                body, "dict", [_entry(body, key, value) for key, value in zip(node.keys, node.values, strict=True)]
            )
        case ast.DictComp():
            return _fill(body, "dict", [iteration.comprehension(body, node, node.key, node.value)])
    return _fill(
        body, "list" if isinstance(node, ast.ListComp) else "set", [iteration.comprehension(body, node, node.elt)]
    )


def _part(body: Body, node: ast.expr, copier: str) -> Part:
    if not isinstance(node, ast.Starred):
        return expressions.evaluate(body, node)
    # The items are taken now, since a later item's expression may change the source.
    return iteration.iterate(body, calls.library_call(body, copier, expressions.evaluate(body, node.value)))


def _entry(body: Body, key: ast.expr | None, value: ast.expr) -> Part:
    if key is None:
        return iteration.iterate(body, calls.method(body, expressions.operand(body, value), "items"))
    return conversions.make_tuple(body, [expressions.evaluate(body, key), expressions.evaluate(body, value)])


def _tuple(body: Body, node: ast.Tuple) -> Value:
    parts: list[Part] = []
    for item in node.elts:
        value = expressions.operand(body, item.value if isinstance(item, ast.Starred) else item)
        if not isinstance(item, ast.Starred):
            if value.stream:
                raise Refusal("an iterator cannot be an item; wrap it in list(...)", value.origin)
            parts.append(value)
        elif isinstance(value.type, Tuple):
            parts += conversions.tuple_items(body, value)
        else:
            parts.append(iteration.iterate(body, calls.library_call(body, "lists.snapshot", value)))
    items = [part for part in parts if isinstance(part, Value)]
    if len(items) == len(parts):
        return conversions.make_tuple(body, items)
    return calls.library_call(body, "builtins.tuple", _fill(body, "list", parts))


def _fill(body: Body, name: str, parts: list[Part]) -> Value:
    """A new container. Its item types are those of the parts, widened by what later use demands."""
    slots = [body.slot("items", index) for index in range(2 if name == "dict" else 1)]

    def columns(item: Value) -> list[Value]:
        return conversions.tuple_items(body, item) if len(slots) > 1 and item.type is not NEVER else [item] * len(slots)

    def widen(wanted: Type) -> None:
        for slot, part in zip(slots, wanted.parts(), strict=False):
            slot.demand_exactly(part)

    for part in parts:
        kind = (part.item if isinstance(part, Stream) else part).type
        for slot, column in zip(slots, kind.parts() if len(slots) > 1 else [kind], strict=False):
            slot.accept(column)
    kind = built_in_type(name, *(slot.read(body.routine) for slot in slots))
    result = replace(calls.call(body, static(kind), calls.Arguments([])), widen=None)
    if name == "list" and parts:
        calls.method(body, result, "_reserve", conversions.constant(body, _expected_size(parts)))

    def add(item: Value) -> None:
        fitted = [variables.fit_or_report(body, *pair) for pair in zip(columns(item), slots, strict=True)]
        calls.method(body, result, ADDERS[name], *fitted)

    for part in _with_tables(body, parts):
        if isinstance(part, Value):
            add(part)
            continue
        again, done = body.fresh_name("again"), body.fresh_name("filled")
        body.emit(f"{again}:;")
        add(iteration.pull(body, part if name == "set" else iteration.in_order(body, part), f"goto {done};"))
        body.emit(f"goto {again}; {done}:;")
    return replace(result, widen=widen)


def _with_tables(body: Body, parts: list[Part]) -> Iterator[Part]:
    """A long run of constants becomes a loop over a table, which the C compiler gets through far sooner."""
    for kind, group in groupby(
        parts, lambda part: isinstance(part, Value) and part.constant is not UNKNOWN and part.type
    ):
        run = list(group)
        constants = tuple(part.constant for part in run if kind and isinstance(part, Value))
        if len(constants) < MIN_TABLE_ITEMS or conversions.constant(body, constants[0]).type != kind:
            yield from run
            continue
        for start in range(0, len(constants), conversions.MAX_TUPLE_ITEMS):
            table = conversions.constant(body, constants[start : start + conversions.MAX_TUPLE_ITEMS])
            yield iteration.iterate(body, table)


def _expected_size(parts: list[Part]) -> int:
    return sum(1 if isinstance(part, Value) else 4 for part in parts)


def formatted(body: Body, node: ast.JoinedStr) -> Value:
    pieces = []
    for part in node.values:
        if not isinstance(part, ast.FormattedValue):
            pieces.append(expressions.operand(body, part))
            continue
        if part.conversion == -1 and part.format_spec is None:
            body.program.only_shown.add(part.value)
        value = expressions.operand(body, part.value)
        if part.conversion != -1 and part.conversion not in CONVERSIONS:
            raise Refusal("`!a` does not compile; write !r")
        if part.conversion != -1 or part.format_spec is None:
            value = calls.library_call(body, CONVERSIONS.get(part.conversion, "printing.to_str"), value)
        if part.format_spec is not None:
            value = calls.library_call(body, "formatting.format", value, expressions.operand(body, part.format_spec))
        pieces.append(value)
    if len(pieces) < 2:
        return pieces[0] if pieces else conversions.constant(body, "")
    return calls.library_call(body, "strings.concatenate", conversions.make_tuple(body, pieces))
