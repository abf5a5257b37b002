"""Turns anything iterable into a Stream.

A container of the library has `_step(cursor)`, which gives the next cursor and an item, or None at the end.
The first cursor is `_start()`, or 0.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from foray.compiler import ir, types
from foray.compiler.front.constants import UNKNOWN, members
from foray.compiler.front.names import Comprehension
from foray.compiler.front.shorthands import CONSUMER
from foray.compiler.lower import conditions, generators, unions, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import integer, plain, uniform
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.scope import Label
from foray.compiler.lower.set_order import order_shows
from foray.compiler.lower.tuples import item_at, kept, make_tuple, tuple_items
from foray.compiler.lower.values import Stream, Unreachable, Value, computed, constant, known, negation, none, nothing
from foray.compiler.types import BOOL, INT, NEVER, NONE, Lazy, Static, Tuple, Type, is_library, is_union, python_name
from foray.compiler.types.methods import find_method, has_steps

COUNTED = ("List", "VarTuple", "Range")


def is_kept(body: Body) -> bool:
    """Whether the iterator that the current expression makes has to be an object."""
    return body.node in body.scope.kept


def lazy(body: Body, stream: Stream) -> Value:
    """An iterator that exists only as code, until something asks to keep it."""
    scope, node, inner = body.scope, body.node, stream.keep

    def keep() -> None:
        scope.kept.add(node)
        body.draft.invalidate()

    stream.keep = inner or keep
    return Value(Lazy(stream.item.type), stream=stream)


@contextmanager
def writing(body: Body) -> Iterator[Stream]:
    """What is emitted in the block becomes the stream's code."""
    stream = Stream(body.label("done"))
    with body.aside(stream.lines):
        try:
            yield stream
        except Unreachable:
            stream.item = nothing()
        if body.is_dead or stream.item.type is NEVER:
            stream.item = nothing()
            body.emit(ir.Unreachable(None, ()))


def pull(body: Body, stream: Stream, when_done: Label) -> Value:
    """Emit the code that gets the next item, or jumps if there is none."""
    if stream.is_consumed and stream.keep:
        stream.keep()
        body.stop()
    if body.is_dead or stream.is_consumed:
        return nothing()
    stream.is_consumed = True
    body.lines.append(stream.lines)
    onward, flow = body.label(), body.flow
    if stream.item.type is NEVER:
        body.stop()
    body.jump(onward)
    if stream.done.flow is not None:
        stream.done.flow = flow
        body.place(stream.done)
        body.jump(when_done)
    body.place(onward)
    return stream.item


def iterate(body: Body, value: Value, is_iterator: bool = False) -> Stream:
    """`is_iterator` says that the value is what an `__iter__` gave."""
    if value.stream:
        return value.stream
    if is_union(value.type):
        return _over_union(body, value, is_iterator)
    value = plain(body, value)
    kind = value.type
    if is_iterator and kind is not NEVER and not find_method(kind, "__next__"):
        raise body.mistake("TypeError", f"iter() returned non-iterator of type '{python_name(kind)}'")
    if isinstance(kind, Static) and isinstance(kind.entity, types.Instance) and kind.entity.cls.is_enum:
        return iterate(body, constant(members(kind.entity.cls)))
    if kind is NEVER or isinstance(kind, Tuple):
        return _over_tuple(body, uniform(body, value) if kind.parts() else value)
    if isinstance(kind, types.Generator):
        return _over_generator(body, body.copy(value))
    if has_steps(kind):
        return _by_steps(body, body.copy(value))
    if is_iterator:
        return iterate(body, body.library("generators.Advancing", value))
    if find_method(kind, "__iter__"):
        return iterate(body, body.method(value, "__iter__"), is_iterator=True)
    if find_method(kind, "__getitem__"):
        return iterate(body, body.library("generators.by_index", value))
    body.fail("TypeError", f"'{python_name(kind)}' object is not iterable")
    raise Unreachable


def first_cursor(body: Body, container: Value) -> Value:
    return body.method(container, "_start") if find_method(container.type, "_start") else constant(0)


def _taken(body: Body, step: Value, stream: Stream) -> list[Value]:
    """The parts of a step, which ends the stream if it is None."""
    body.jump(stream.done, unions.holds(body, step, [NONE]))
    if body.is_dead or step.type is NEVER:
        raise Unreachable
    return tuple_items(body, generators.some(body, step))


def _by_steps(body: Body, container: Value) -> Stream:
    cursor = body.copy(first_cursor(body, container))
    with writing(body) as stream:
        following, stream.item = _taken(body, body.method(container, "_step", cursor), stream)
        body.set(cursor, following)
    if (cls := types.class_of(container.type)) and cls.module.is_library and cls.name in COUNTED:
        stream.count = lambda: body.method(container, "__len__")
        stream.index = None if cls.name == "Range" else cursor
    return stream


def _over_generator(body: Body, generator: Value) -> Stream:
    with writing(body) as stream:
        stream.item = _taken(body, generators.resume(body, generator, none()), stream)[0]
    return stream


def _over_tuple(body: Body, items: Value) -> Stream:
    size = len(items.type.parts())
    if items.constant is UNKNOWN:
        items = body.copy(items)
    position = body.copy(constant(0))
    with writing(body) as stream:
        body.jump(stream.done, computed(BOOL, "==", position, constant(size)) if size else None)
        stream.item = item_at(body, items, position)
        body.set(position, computed(INT, "+", position, constant(1)))
    stream.count = lambda: constant(size)
    return stream


def _over_union(body: Body, value: Value, is_iterator: bool) -> Stream:
    """Each option has a stream of its own, and the union picks among them at each step."""
    value, ready = body.copy(value), body.label()
    streams: dict[Type, Stream] = {}

    def begin(case: Value) -> Value:
        streams[case.type] = iterate(body, case, is_iterator)
        return none()

    unions.dispatch(body, value, begin, lambda _: body.jump(ready))
    body.place(ready)
    if len(streams) == 1:
        return streams.popitem()[1]
    with writing(body) as stream:
        items = Merge(body)
        for option, source in streams.items():
            following = body.label()
            body.jump(following, negation(unions.holds(body, value, [option])))
            items.add(pull(body, source, stream.done))
            body.place(following)
        body.emit(ir.Unreachable(None, ()))
        stream.item = items.finish()
    return stream


def peek(body: Body, value: Value) -> Value:
    """The item that iterating would give, without emitting anything."""
    with body.aside([]):
        if is_library(value.type, "SetTable"):
            value = body.method(value, "_unseen")
        return body.attempt(lambda: iterate(body, value).item)


def numbered(body: Body, source: Stream, start: Value) -> Stream:
    """`enumerate`."""
    count = body.copy(integer(body, start))
    with writing(body) as stream:
        stream.item = make_tuple(body, [count, pull(body, source, stream.done)])
        body.set(count, computed(INT, "+", count, constant(1)))
    stream.count = source.count
    return stream


def zipped(body: Body, sources: list[Stream], strict: Value) -> Stream:
    """`zip`. When it is strict and the first source has ended, the others are asked too, and must have ended."""
    with writing(body) as stream:
        has_ended, items = known(False) if strict.constant is False else body.copy(known(False)), []
        # The C compiler does not always see that two lists keep in step.
        for leader, follower in pairwise(source.index for source in sources if source.index):
            body.set(follower, leader)
        for index, source in enumerate(sources):
            ended, onward = body.label("ended"), body.label()
            earlier = "argument 1" if index == 1 else f"arguments 1-{index}"
            items.append(pull(body, source, ended))
            if index:
                body.fail("ValueError", f"zip() argument {index + 1} is longer than {earlier}", when=has_ended)
            body.jump(onward)
            body.place(ended)
            body.jump(stream.done, negation(strict))
            if index and not body.is_dead:
                body.fail(
                    "ValueError", f"zip() argument {index + 1} is shorter than {earlier}", when=negation(has_ended)
                )
            elif not body.is_dead:
                body.set(has_ended, known(True))
            body.place(onward)
        body.jump(stream.done, has_ended if sources else None)
        stream.item = make_tuple(body, items)
    counts = [source.count for source in sources if source.count]
    if len(counts) == len(sources) == 2:
        stream.count = lambda: body.library("reducing.min_of_two", *(count() for count in counts))
    return stream


def comprehension(body: Body, node: Comprehension, *results: ast.expr) -> Stream:
    """A stream of the result expression, or of a tuple if there are several."""
    consumer, sets = getattr(node, CONSUMER, None), []

    def source_of(clause: ast.comprehension) -> Stream:
        items = body.evaluate(clause.iter)
        if not (consumer and is_library(items.type, "SetTable")):
            return iterate(body, items)
        sets.append(body.copy(items))
        return iterate(
            body, body.library("set_tables.in_any_order", items, known(True) if "set" in consumer else none())
        )

    source = source_of(node.generators[0])
    with body.inside(body.scope.of_comprehension(node)):
        variables.open_scope(body)
        # An inner `for` is under way while its flag is set, and is then resumed instead of the one around it.
        under_way = [body.copy(known(False)) for _ in node.generators[1:]]
        with writing(body) as stream:
            resuming, ended, resumed = body.gap(), stream.done, list[Label]()
            for index, clause in enumerate(node.generators):
                if index:
                    source = source_of(clause)
                    body.set(under_way[index - 1], known(True))
                    ended = body.label("ended")
                if body.is_dead:
                    break
                again = body.loop_top()
                item = pull(body, source, ended)
                if index:
                    _on_end(body, ended, under_way[index - 1], resumed[-1])
                    resuming.insert(0, ir.Jump(None, (under_way[index - 1].code,), again))
                resumed.append(again)
                body.assign(clause.target, item)
                _filter(body, clause.ifs, again)
            values = [kept(body.evaluate(result)) for result in results]
            item = values[0] if len(values) == 1 else make_tuple(body, values)
            for ordered in sets if order_shows(body, consumer, item.type) else ():
                body.method(ordered, "_see_order")
            stream.item = replace(item, code=body.copy(item).code)
    stream.count = source.count if len(node.generators) == 1 and not node.generators[0].ifs else None
    return stream


def _on_end(body: Body, ended: Label, flag: Value, outer: Label) -> None:
    onward = body.label()
    body.jump(onward)
    body.place(ended)
    body.set(flag, known(False))
    body.jump(outer)
    body.place(onward)


def _filter(body: Body, tests: list[ast.expr], again: Label) -> None:
    for test in tests:
        yes = body.label()
        conditions.branch(body, test, yes, again)
        body.place(yes)
