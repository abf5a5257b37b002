"""Puts tuples of fixed length together, and takes them apart."""

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import MAX_TUPLE_SIZE, TOO_LARGE, UNKNOWN
from foray.compiler.lower.body import Body
from foray.compiler.lower.values import Unreachable, Value, constant, demand, nothing
from foray.compiler.types import NEVER, Tuple, Type
from foray.compiler.types.joins import join


def kept(value: Value) -> Value:
    """A value that can be stored. An iterator that exists only as code will be an object in the next pass."""
    if value.stream:
        assert value.stream.keep
        value.stream.keep()
        raise Unreachable
    return value


def make_tuple(body: Body, items: list[Value], cls: Class | None = None) -> Value:
    kind = Tuple(tuple(kept(item).type for item in items), cls)
    if NEVER in kind.items:
        return nothing()
    if kind.size > MAX_TUPLE_SIZE:
        raise Refusal(TOO_LARGE)
    if all(item.constant is not UNKNOWN for item in items):
        made = constant(tuple(item.constant for item in items))
        if made.type.parts() == kind.items:
            return Value(kind, made.code, made.constant)

    def widen(wanted: Type) -> None:
        for item, part in zip(items, wanted.parts() * (1 if isinstance(wanted, Tuple) else len(items)), strict=False):
            demand(item, part)

    return body.copy(Value(kind, ir.Operation(kind, "pack", tuple(item.code for item in items)), widen=widen))


def tuple_items(body: Body, value: Value) -> list[Value]:
    kind = value.type
    assert isinstance(kind, Tuple)
    source = body.copy(value) if value.constant is UNKNOWN else value

    def item(index: int, part: Type) -> Value:
        if value.constant is not UNKNOWN and (found := constant(value.constant[index])).type is part:
            return found

        def widen(wanted: Type) -> None:
            demand(value, Tuple((*kind.items[:index], join(part, wanted), *kind.items[index + 1 :]), kind.cls))

        code = ir.Operation(part, "item", (source.code,), index)
        return Value(part, code, widen=value.widen and widen, origin=value.origin)

    return [item(index, part) for index, part in enumerate(kind.items)]


def item_at(body: Body, items: Value, index: Value) -> Value:
    """An item of a tuple whose items have one type."""
    kinds = items.type.parts()
    if not kinds or index.type is NEVER:
        return nothing()
    item = body.copy(Value(kinds[0], ir.Operation(kinds[0], "pick", (items.code, index.code))))
    item.widen = items.widen and (lambda wanted: demand(items, Tuple((join(kinds[0], wanted),) * len(kinds))))
    return item
