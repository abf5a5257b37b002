"""Literals and comprehensions of containers, and f-strings."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from foray.compiler import ir
from foray.compiler.front.constants import MAX_TUPLE_ITEMS, UNKNOWN
from foray.compiler.front.literals import has_names, is_literal
from foray.compiler.front.modules import library
from foray.compiler.front.shorthands import LOOPED_OVER
from foray.compiler.lower import iteration, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import fit
from foray.compiler.lower.merging import split
from foray.compiler.lower.tuples import kept, make_tuple, tuple_items
from foray.compiler.lower.values import Arguments, Stream, Value, constant, known, static
from foray.compiler.types import INT, NEVER, Tuple, Type, built_in_type
from foray.compiler.types.methods import find_method

Display = ast.Tuple | ast.List | ast.Set | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp
Part = Value | Stream
"""One item, or the items of a `*iterable` or a comprehension."""

MIN_TABLE_ITEMS = 9
ADDERS = {"list": "append", "set": "add", "dict": "__setitem__"}
CONVERSIONS = {ord("s"): "printing.to_str", ord("r"): "printing.to_repr", ord("a"): "printing.to_ascii"}


def collection(body: Body, node: Display) -> Value:
    match node:
        case ast.Tuple():
            return tuple_of(body, parts_of(body, node.elts))
        case ast.List():
            return fill(body, "list", parts_of(body, node.elts))
        case ast.Set():
            return set_of(body, node)
        case ast.Dict():
            return fill(body, "dict", [_entry(body, *pair) for pair in zip(node.keys, node.values, strict=True)])
        case ast.DictComp():
            return fill(body, "dict", [iteration.comprehension(body, node, node.key, node.value)])
    return fill(
        body, "list" if isinstance(node, ast.ListComp) else "set", [iteration.comprehension(body, node, node.elt)]
    )


def set_of(body: Body, node: ast.Set) -> Value:
    """It is built by the steps that CPython takes, on which its order depends."""
    first_star = next((at for at, item in enumerate(node.elts) if isinstance(item, ast.Starred)), len(node.elts))
    parts = parts_of(body, node.elts[:first_star])
    result = set_of_parts(body, node, parts, node)
    for item in node.elts[first_star:]:
        name, value = ("update", item.value) if isinstance(item, ast.Starred) else ("add", item)
        body.method(result, name, body.operand(value))
    return result


def set_of_parts(body: Body, node: ast.Set, parts: list[Part], place: ast.expr) -> Value:
    """`place` is the node, or what stands in the program for it."""
    is_only_read = hasattr(place, LOOPED_OVER)
    if not is_literal(node) or not (is_only_read or (len(node.elts) > 2 and _is_order_seen(body, parts))):
        return fill(body, "set", parts)
    frozen = body.library("sets.of_constants", fill(body, "list", parts), known(has_names(node)))
    return frozen if is_only_read else body.library("builtins.set", frozen)


def _is_order_seen(body: Body, parts: list[Part]) -> bool:
    with body.aside([]):
        trial = fill(body, "set", [part.item if isinstance(part, Stream) else part for part in parts])
        seen = variables.entity_value(body, library("set_tables.SEEN"))
        return body.library("intrinsics.is_noted", trial, seen).constant is True


def parts_of(body: Body, nodes: list[ast.expr]) -> list[Part]:
    parts: list[Part] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            parts.append(kept(body.evaluate(node)))
            continue
        value = body.evaluate(node.value)
        if isinstance(value.type, Tuple):
            parts += tuple_items(body, value)
            continue
        outer, body.node = body.node, node
        try:
            # The items are taken now, since a later item's expression may change the source.
            parts.append(iteration.iterate(body, body.library("lists.snapshot", value)))
        finally:
            body.node = outer
    return parts


def _entry(body: Body, key: ast.expr | None, value: ast.expr) -> Part:
    if key is None:
        return iteration.iterate(body, body.method(body.operand(value), "items"))
    return make_tuple(body, [body.evaluate(key), body.evaluate(value)])


def tuple_of(body: Body, parts: list[Part]) -> Value:
    items = [part for part in parts if isinstance(part, Value)]
    if len(items) == len(parts) <= MAX_TUPLE_ITEMS:
        return make_tuple(body, items)
    return body.library("builtins.tuple", fill(body, "list", parts))


def fill(body: Body, name: str, parts: list[Part]) -> Value:
    """A new container. Its item types are those of the parts, widened by what later use demands."""
    slots = [body.slot(name, index) for index in range(2 if name == "dict" else 1)]

    def widen(wanted: Type) -> None:
        for slot, part in zip(slots, wanted.parts(), strict=False):
            slot.accept(part)

    for part in parts:
        kind = (part.item if isinstance(part, Stream) else part).type
        for slot, column in zip(slots, kind.parts() if len(slots) > 1 else [kind], strict=False):
            slot.accept(column)
    kind = built_in_type(name, *(slot.read(body.draft) for slot in slots))
    result = replace(body.call(static(kind), Arguments([])), widen=None)
    count = _count(parts) if name == "list" and not body.module.is_own else None
    if count:
        body.method(result, "_expect", count)
    elif name == "list" and parts:
        body.method(result, "_reserve", constant(sum(1 if isinstance(part, Value) else 7 for part in parts)))

    def add(item: Value) -> Value:
        if item.type is NEVER:
            return item
        columns = tuple_items(body, item) if len(slots) > 1 else [item]
        return body.method(result, ADDERS[name], *(fit(body, *pair) for pair in zip(columns, slots, strict=True)))

    for part in _with_tables(body, parts):
        if isinstance(part, Value):
            body.attempt(add, part)
            continue
        again, done = body.loop_top(), body.label("filled")
        body.attempt(add, iteration.pull(body, part, done))
        body.jump(again)
        body.place(done)
    if count:
        built, result = result, Value(kind, body.register(kind))
        assert isinstance(result.code, ir.Register)
        body.emit(ir.Primitive(result.code, (built.code, count.code, body.site), "with_length"))
    return replace(result, widen=widen, is_fresh=True)


def _count(parts: list[Part]) -> Value | None:
    if len(parts) == 1 and isinstance(parts[0], Stream):
        return parts[0].count() if parts[0].count else None
    return constant(len(parts)) if parts and all(isinstance(part, Value) for part in parts) else None


def _with_tables(body: Body, parts: list[Part]) -> Iterator[Part]:
    """A long run of constants becomes a loop over a table, which the C compiler gets through far sooner."""
    for kind, group in groupby(
        parts, lambda part: isinstance(part, Value) and part.constant is not UNKNOWN and part.type
    ):
        run = list(group)
        constants = tuple(part.constant for part in run if kind and isinstance(part, Value))
        if len(constants) < MIN_TABLE_ITEMS or constant(constants[0]).type is not kind:
            yield from run
            continue
        for start in range(0, len(constants), MAX_TUPLE_ITEMS):
            yield iteration.iterate(body, constant(constants[start : start + MAX_TUPLE_ITEMS]))


def formatted(body: Body, node: ast.JoinedStr) -> Value:
    pieces = [
        _piece(body, part) if isinstance(part, ast.FormattedValue) else body.operand(part) for part in node.values
    ]
    if len(pieces) < 2:
        return pieces[0] if pieces else constant("")
    return body.library("strings.concatenate", make_tuple(body, pieces))


def _piece(body: Body, part: ast.FormattedValue) -> Value:
    value = body.operand(part.value)
    if part.conversion != -1:
        value = body.library(CONVERSIONS[part.conversion], value)
    spec = body.operand(part.format_spec) if part.format_spec else None

    def shown(case: Value) -> Value:
        if find_method(case.type, "__format__"):
            return body.method(case, "__format__", spec or constant(""))
        if spec and spec.constant == "," and case.type is INT:  # Any other spec brings in the code for floats.
            return body.library("printing.with_commas", case)
        return body.library("formatting.format", case, spec) if spec else body.library("printing.to_str", case)

    return split(body, value, shown)
