"""Indexing and slicing."""

from __future__ import annotations

import ast
import operator
from dataclasses import dataclass
from typing import Any

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import resolve
from foray.compiler.joins import settle
from foray.compiler.lower import attributes, calls, conversions, expressions
from foray.compiler.lower.body import Body, Value, none, nothing, static
from foray.compiler.types import BYTE, CODE_POINT, INT, Array, Static, Tuple, is_enum


@dataclass
class Place:
    """`container[index]` or `container[start:stop:step]`, with its parts evaluated."""

    container: Value
    keys: list[Value]

    @property
    def is_slice(self) -> bool:
        return len(self.keys) > 1


def lower(body: Body, node: ast.Subscript) -> Value:
    container = expressions.operand(body, node.value)
    if isinstance(container.type, Static) and not is_enum(container.type.entity):
        return static(settle(resolve(node, body.scope.module).substitute(body.scope.bindings)))
    return load(body, locate(body, container, node.slice))


def locate(body: Body, container: Value, index: ast.expr) -> Place:
    parts = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    keys = [expressions.operand(body, part) if part else none() for part in parts]
    return Place(conversions.plain(body, container), keys)


def load(body: Body, place: Place) -> Value:
    container, kind = place.container, place.container.type
    if isinstance(kind, Array):
        item = INT if kind.item in (BYTE, CODE_POINT) else kind.item
        return body.temporary(item, f"{container.code}[{conversions.integer(body, place.keys[0]).code}].item")
    if isinstance(kind, Static):
        return calls.library_call(body, "records.member_named", container, *place.keys)
    if isinstance(kind, Tuple) and all(type(key.constant) in (int, type(None)) for key in place.keys):
        return _constant_part(body, container, [key.constant for key in place.keys])
    if isinstance(kind, Tuple) and not place.is_slice:
        items = conversions.uniform(body, container)
        size = conversions.constant(body, len(kind.items))
        index = calls.library_call(body, "sequences.checked_index", place.keys[0], size)
        return item_at(body, items, index.code)
    place = Place(conversions.variable_length(body, container), place.keys)
    return _call(body, place, "_get_slice" if place.is_slice else "__getitem__")


def item_at(body: Body, items: Value, index: str) -> Value:
    """An item of a tuple whose items have one type."""
    kinds, outer = items.type.parts(), items.widen
    if not kinds:
        return nothing()
    item = body.temporary(kinds[0], f"{items.code}.at[{index}]")
    item.widen = outer and (lambda wanted: outer(Tuple((wanted,) * len(kinds))))
    return item


def _constant_part(body: Body, container: Value, keys: list[Any]) -> Value:
    items = conversions.tuple_items(body, container)
    try:
        return conversions.make_tuple(body, items[slice(*keys)]) if len(keys) > 1 else items[operator.index(keys[0])]
    except (IndexError, TypeError, ValueError) as error:
        raise Refusal(f"{container.type} has {len(items)} items, so this is always {type(error).__name__}") from None


def store(body: Body, place: Place, value: Value) -> None:
    kind = place.container.type
    if isinstance(kind, Array):
        is_narrow = kind.item in (BYTE, CODE_POINT)
        value = conversions.integer(body, value) if is_narrow else conversions.convert(body, value, kind.item)
        body.emit(f"{place.container.code}[{conversions.integer(body, place.keys[0]).code}].item = {value.code};")
    else:
        _call(body, place, "_set_slice" if place.is_slice else "__setitem__", value)


def delete(body: Body, place: Place) -> None:
    _call(body, place, "_delete_slice" if place.is_slice else "__delitem__")


def _call(body: Body, place: Place, name: str, *rest: Value) -> Value:
    if not attributes.find_method(place.container.type, name):
        reading = name in ("_get_slice", "__getitem__")
        problem = "cannot be indexed this way" if reading else "cannot be changed this way"
        raise Refusal(f"{place.container.type} {problem}; use a list")
    return calls.method(body, place.container, name, *place.keys, *rest)
