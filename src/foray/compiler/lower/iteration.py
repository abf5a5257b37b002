"""Turns anything iterable into a Stream.

A container of the library has `_step(cursor)`, which gives the next cursor and an item, or None at the end.
The first cursor is `_start()`, or 0.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN, members
from foray.compiler.front.names import Comprehension
from foray.compiler.lower import (
    assignments,
    attributes,
    calls,
    conditions,
    conversions,
    expressions,
    set_order,
    subscripts,
    variables,
)
from foray.compiler.lower.body import Body, Stream, Value
from foray.compiler.lower.scope import Label
from foray.compiler.types import BOOL, INT, NEVER, NONE, Instance, Lazy, Static, Tuple, is_library


def lazy(stream: Stream) -> Value:
    return Value(Lazy(stream.item.type), stream=stream)


@contextmanager
def writing(body: Body) -> Iterator[Stream]:
    """What is emitted in the block becomes the stream's code."""
    stream = Stream(done=body.fresh_name("done"))
    with body.aside(stream.lines):
        body.flow = body.flow.forgetting_shared()
        yield stream


def pull(body: Body, stream: Stream, when_done: str) -> Value:
    """Emit the code that gets the next item, and runs the C statement `when_done` if there is none."""
    if stream.is_consumed:
        raise Refusal("an iterator can be gone through only once; pass a list")
    stream.is_consumed = True
    body.lines += stream.lines
    body.emit(f"if (0) {{ {stream.done}: {when_done} }}")
    body.flow = body.flow.forgetting_shared()
    return stream.item


def pull_or_jump(body: Body, stream: Stream, label: Label) -> Value:
    item = pull(body, stream, f"goto {label.name};")
    label.flow = body.flow.merge(label.flow)
    return item


def iterate(body: Body, value: Value) -> Stream:
    if value.stream:
        return value.stream
    origin = value.origin or body.location
    value = conversions.plain(body, value)
    kind = value.type
    if isinstance(kind, Static) and isinstance(kind.entity, Instance) and kind.entity.cls.is_enum:
        return iterate(body, conversions.constant(body, members(kind.entity.cls)))
    if kind is NEVER or isinstance(kind, Tuple):
        return _over_tuple(body, conversions.uniform(body, value) if kind.parts() else value)
    if not attributes.find_method(kind, "_step"):
        raise Refusal(f"{kind} cannot be iterated; loop over a list, or a range(...)", value.origin)
    container = body.temporary(kind, value.code, value.widen)
    first = calls.method(body, container, "_start") if attributes.find_method(kind, "_start") else Value(INT)
    cursor = body.temporary(first.type, first.code)
    with writing(body) as stream:
        step = calls.method(body, container, "_step", cursor)
        if step.type in (NONE, NEVER):
            body.emit(f"goto {stream.done};")
        else:
            body.emit(f"if (!{conversions.is_some(step)}) goto {stream.done};")
            following, stream.item = conversions.tuple_items(body, conversions.unwrap(body, step, None))
            body.emit(f"{cursor.code} = {following.code};")
    stream.unordered = origin if is_library(kind, "FrozenSet") else None
    return stream


def _over_tuple(body: Body, items: Value) -> Stream:
    size = len(items.type.parts())
    if items.constant is UNKNOWN:
        items = body.temporary(items.type, items.code, items.widen)
    position = body.temporary(INT, "0").code
    with writing(body) as stream:
        body.emit(f"if ({position} == {size}) goto {stream.done};")
        stream.item = subscripts.item_at(body, items, f"{position}++")
    return stream


def peek(body: Body, value: Value) -> Stream:
    """What iterating would give, without emitting anything."""
    with body.aside([]):
        return iterate(body, value)


def in_order(body: Body, stream: Stream) -> Stream:
    """Refuse a stream over a set, outside the library. What goes into that is checked at the call."""
    if stream.unordered and not body.scope.module.is_library:
        body.report(set_order.refusal(stream.unordered))
    return stream


def numbered(body: Body, source: Stream, start: Value) -> Stream:
    """`enumerate`."""
    count = body.temporary(INT, conversions.integer(body, start).code)
    with writing(body) as stream:
        item = pull(body, in_order(body, source), f"goto {stream.done};")
        stream.item = conversions.make_tuple(body, [body.temporary(INT, f"{count.code}++"), item])
    return stream


def zipped(body: Body, sources: list[Stream], strict: Value) -> Stream:
    """`zip`. When it is strict, every source is asked, and they must all end together."""
    with writing(body) as stream:
        items, ended = [], body.temporary(INT, "0").code
        for source in sources:
            skip = body.fresh_name("skip")
            when_done = f"if (!{strict.code}) goto {stream.done}; {ended}++; goto {skip};"
            items.append(pull(body, in_order(body, source), when_done))
            body.emit(f"{skip}:;")
        body.emit(f"if ({ended} == {len(sources)}) goto {stream.done};")
        body.fail("ValueError", "zip() was given iterables of different lengths", when=ended)
        stream.item = conversions.make_tuple(body, items)
    return stream


def comprehension(body: Body, node: Comprehension, *results: ast.expr) -> Stream:
    """A stream of the result expression, or of a tuple if there are several."""
    source = iterate(body, expressions.evaluate(body, node.generators[0].iter))
    with body.inside(body.scope.of_comprehension(node)):
        variables.open_scope(body)
        # An inner `for` is under way while its flag is set, and is then resumed instead of the one around it.
        under_way = [body.temporary(BOOL, "0").code for _ in node.generators[1:]]
        with writing(body) as stream:
            again = body.fresh_name("again")
            body.emit(f"{again}:;")
            for flag in under_way[::-1]:
                body.emit(f"if (!{flag}) {{")
            when_done = f"goto {stream.done};"
            for index, clause in enumerate(node.generators):
                if index:
                    source = iterate(body, expressions.evaluate(body, clause.iter))
                    body.emit(f"{under_way[index - 1]} = 1; }}")
                    when_done = f"{under_way[index - 1]} = 0; goto {again};"
                stream.unordered = stream.unordered or source.unordered
                assignments.assign(body, clause.target, pull(body, source, when_done))
                _filter(body, clause.ifs, again)
            values = [expressions.evaluate(body, result) for result in results]
            item = values[0] if len(values) == 1 else conversions.make_tuple(body, values)
            if isinstance(item.type, Lazy):
                raise Refusal("an iterator cannot be an item; wrap it in list(...)", item.origin)
            stream.item = replace(item, code=body.temporary(item.type, item.code).code)
    return stream


def _filter(body: Body, tests: list[ast.expr], again: str) -> None:
    for test in tests:
        yes, no = body.label(), body.label()
        conditions.branch(body, test, yes, no)
        body.place(no)
        body.emit(f"goto {again};")
        body.is_dead = True
        body.place(yes)
        body.is_dead = False
