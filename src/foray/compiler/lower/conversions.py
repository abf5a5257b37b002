"""Makes constants and tuples, and converts values from one type to another."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN, member_values
from foray.compiler.front.modules import built_in_type
from foray.compiler.joins import has_contents, is_function, join_all, same_shape, underlying
from foray.compiler.lower import assignments, calls, closures
from foray.compiler.lower.body import Body, Value, Widen, static
from foray.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NONE,
    Closure,
    Instance,
    Maybe,
    Method,
    Signature,
    Tuple,
    Type,
    is_enum,
    is_library,
    is_reference,
    optional,
)

# A tuple of fixed length is passed on the stack.
MAX_TUPLE_ITEMS = 4096


def constant(body: Body, value: Any) -> Value:
    if isinstance(value, tuple) and len(value) > MAX_TUPLE_ITEMS:
        raise Refusal(f"a tuple may be written with at most {MAX_TUPLE_ITEMS:,} items; write a list")
    kind, code = body.program.statics.constant(value)
    return Value(kind, code, value)


def make_tuple(body: Body, items: list[Value], kind: Tuple | None = None) -> Value:
    kind = kind or Tuple(tuple(item.type for item in items))
    if NEVER in kind.items:
        return Value(NEVER)
    if all(item.constant is not UNKNOWN for item in items):
        made = constant(body, tuple(item.constant for item in items))
        if made.type.parts() == kind.items:
            return replace(made, type=kind)

    def widen(wanted: Type) -> None:
        for item, part in zip(items, wanted.parts(), strict=False):
            if item.widen:
                item.widen(part)

    members = (f"{body.layout.item(kind, index)} = {item.code}" for index, item in enumerate(items))
    return body.temporary(kind, f"({body.layout.name(kind)}){{{', '.join(members)}}}", widen)


def tuple_items(body: Body, value: Value) -> list[Value]:
    kind = value.type
    assert isinstance(kind, Tuple)
    source = body.temporary(kind, value.code) if value.constant is UNKNOWN else value

    def item(index: int) -> Value:
        if value.constant is not UNKNOWN and (known := constant(body, value.constant[index])).type == kind.items[index]:
            return known

        def widen(wanted: Type) -> None:
            if value.widen:
                value.widen(Tuple((*kind.items[:index], wanted, *kind.items[index + 1 :]), kind.cls))

        code = source.code + body.layout.item(kind, index)
        return Value(kind.items[index], code, widen=value.widen and widen, origin=value.origin)

    return [item(index) for index in range(len(kind.items))]


def uniform(body: Body, value: Value) -> Value:
    """A tuple with all its items converted to one type."""
    kind = value.type.parts()
    item = join_all(kind)
    if item is None:
        raise Refusal(
            f"the items of {value.type} have no one type; unpack it, or index it with constants", value.origin
        )
    return convert(body, value, Tuple((item,) * len(kind)))


def variable_length(body: Body, value: Value) -> Value:
    """A fixed tuple as a `tuple[T, ...]`; any other value as it is."""
    if not isinstance(value.type, Tuple):
        return value
    items = uniform(body, value)
    converted = convert(body, items, built_in_type("tuple", (*items.type.parts(), NEVER)[0]))
    return replace(converted, widen=lambda _: None)


def is_some(value: Value) -> str:
    assert isinstance(value.type, Maybe)
    return f"({value.code} != 0)" if is_reference(value.type.inner) else f"{value.code}.some"


def unwrap(body: Body, value: Value, exception: str | None = "TypeError") -> Value:
    """The value of `T | None` as a T. With an exception, it is raised for None."""
    if not isinstance(value.type, Maybe):
        return value
    if exception:
        body.fail(exception, "the value is None", when=f"!{is_some(value)}")
    code = value.code if is_reference(value.type.inner) else f"{value.code}.value"
    outer = value.widen
    widen: Widen | None = outer and (lambda wanted: outer(optional(wanted)))
    return Value(value.type.inner, code, widen=widen, origin=value.origin)


def enum_value(body: Body, value: Value) -> Value:
    assert isinstance(value.type, Instance)
    values = member_values(value.type.cls)
    if value.constant is not UNKNOWN:
        return constant(body, values[value.constant.index])
    table = uniform(body, constant(body, tuple(values)))
    return body.temporary(table.type.parts()[0], f"{table.code}.at[{value.code}]")


def plain(body: Body, value: Value) -> Value:
    """The operand of an operator: not None, and an IntEnum or a StrEnum as its value."""
    value = unwrap(body, value)
    return enum_value(body, value) if underlying(value.type) != value.type else value


def integer(body: Body, value: Value) -> Value:
    """A value where CPython wants an index, so that a bool will do."""
    value = plain(body, value)
    return Value(INT, f"(int64_t){value.code}") if value.type is BOOL else convert(body, value, INT)


def convert(body: Body, value: Value, target: Type) -> Value:
    source = value.type
    if source == target:
        return value
    if source is NEVER:
        return body.placeholder(target)
    if isinstance(target, Maybe):
        return _to_optional(body, value, target)
    if isinstance(source, Maybe) and target is not NONE:
        return convert(body, unwrap(body, value), target)
    if (source, target) == (INT, FLOAT):
        return Value(FLOAT, f"(double){value.code}")
    if is_enum(source) and underlying(source) != source and not is_enum(target):
        return convert(body, plain(body, value), target)
    if isinstance(source, Tuple):
        if source.cls and not (isinstance(target, Tuple) and target.cls):
            _note_lost_methods(body, source, target)
        if isinstance(target, Tuple) and len(source.items) == len(target.items) and target.cls in (None, source.cls):
            items = [
                convert(body, item, part) for item, part in zip(tuple_items(body, value), target.items, strict=True)
            ]
            return make_tuple(body, items, target)
        if is_library(target, "VarTuple"):
            alike = convert(body, value, Tuple(target.parts() * len(source.items)))
            return calls.call(body, static(target), calls.Arguments([alike]))
    if is_library(source, "VarTuple") and isinstance(target, Tuple) and target.cls is None:
        return convert(body, make_tuple(body, assignments.unpack(body, value, len(target.items))), target)
    if isinstance(target, Signature) and is_function(source):
        if value.widen and body.routine.refusals:
            # It may be one of several functions that had no type in common until now.
            value.widen(target)
        return closures.to_callable(body, value, target)
    if same_shape(source, target):
        if isinstance(source, Closure | Method) and not has_contents(source):
            return replace(convert(body, Value(source.parts()[0], value.code), target.parts()[0]), type=target)
        if value.widen:
            value.widen(target)
            if body.routine.is_stale:
                return body.placeholder(target)
    raise Refusal(f"this is {source} where {target} is needed{_advice(source, target)}", value.origin)


def _note_lost_methods(body: Body, source: Tuple, target: Type) -> None:
    for name in source.cls.methods if source.cls else ():
        body.program.lost_methods[target, name].accept(source)


def expect_own_operator(body: Body, value: Value, method: str) -> None:
    """Refuse an operator on a plain tuple that may have been a NamedTuple which defines it otherwise."""
    if isinstance(value.type, Tuple) or is_library(value.type, "VarTuple"):
        original = body.program.lost_methods[value.type, method].read(body.routine)
        if original is not NEVER:
            raise Refusal(
                f"this {value.type} may be a {original}, which has `{method}`; annotate it as that throughout"
            )


def _to_optional(body: Body, value: Value, target: Maybe) -> Value:
    empty = f"({body.layout.name(target)}){{}}"
    if value.type is NONE:
        return Value(target, empty, widen=lambda _: None)
    result = body.temporary(target, empty, value.widen)
    if isinstance(value.type, Maybe):
        body.emit(f"if ({is_some(value)}) {{")
    inner = convert(body, unwrap(body, value, None), target.inner)
    wrapped = inner.code if is_reference(target.inner) else f"({body.layout.name(target)}){{{inner.code}, 1}}"
    body.emit(f"{result.code} = {wrapped};")
    if isinstance(value.type, Maybe):
        body.emit("}")
    return result


def _advice(source: Type, target: Type) -> str:
    if source in (BOOL, FLOAT) and target in (INT, FLOAT):
        return f"; write {target}(...) around it"
    if any(is_function(part) for part in source.walk()):
        return "; annotate the place that takes both, with a type such as `Callable[[int], int]` for the function"
    if isinstance(target, Tuple) and target.cls is None and is_library(source, "List"):
        return "; write tuple(...) around it"
    if target is BOOL:
        return "; write bool(...) around it, or compare it"
    if source is NONE:
        return f"; annotate the place that takes it as `{target} | None`"
    if isinstance(target, Instance) and target.cls.is_enum:
        return f"; write a member, such as {target}.{next(iter(target.cls.own.attributes), '')}"
    if isinstance(target, Instance) and target.arguments and target.cls.module.is_library:
        return f"; give both the same annotation, or copy it with {target.cls.python_name}(...)"
    return "; give each type a variable of its own, or correct the annotation"
