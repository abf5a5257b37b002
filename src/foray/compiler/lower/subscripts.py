"""Indexing and slicing."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.modules import built_in
from foray.compiler.lower import linking
from foray.compiler.lower.attributes import load as load_attribute
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert, integer, plain, uniform, variable_length
from foray.compiler.lower.merging import split
from foray.compiler.lower.tuples import item_at, kept, make_tuple, tuple_items
from foray.compiler.lower.values import Value, Widen, constant, demand, none, static
from foray.compiler.types import BYTE, CODE_POINT, INT, Array, Static, Tuple, class_of, is_enum, is_library, python_name
from foray.compiler.types.annotations import resolve
from foray.compiler.types.joins import join, settle
from foray.compiler.types.methods import find_method

# For reading, writing and deleting: the method for an index, the library's for a slice, and CPython's complaint.
READ = ("__getitem__", "_get_slice", "is not subscriptable")
WRITE = ("__setitem__", "_set_slice", "does not support item assignment")
DELETE = ("__delitem__", "_delete_slice", "doesn't support item deletion")


@dataclass
class Place:
    """`container[index]` or `container[start:stop:step]`, with its parts evaluated."""

    container: Value
    keys: list[Value]

    @property
    def is_slice(self) -> bool:
        return len(self.keys) > 1


def lower(body: Body, node: ast.Subscript) -> Value:
    container = body.operand(node.value)
    if not isinstance(container.type, Static) or is_enum(container.type.entity):
        return load(body, locate(body, container, node.slice))
    if (cls := class_of(container.type.entity)) and not cls.module.is_own:
        if not cls.is_generic:
            raise body.mistake("TypeError", f"type '{cls.name}' is not subscriptable")
        return container
    return static(settle(resolve(node, body.module).substitute(body.scope.bindings)))


def locate(body: Body, container: Value, index: ast.expr) -> Place:
    parts = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    return Place(kept(container), [body.operand(part) if part else none() for part in parts])


def _by_cases(body: Body, place: Place, act: Callable[[Place], Value]) -> Value:
    def with_container(container: Value) -> Value:
        keys, cls = place.keys, class_of(container.type)
        is_users = cls is not None and not cls.module.is_library and not cls.is_named_tuple and not cls.is_enum
        if is_users and place.is_slice:
            keys = [body.library("slices.Slice", *keys)]
        elif not is_users and is_library(keys[0].type, "Slice"):
            keys = [load_attribute(body, keys[0], name) for name in ("start", "stop", "step")]
        return act(Place(plain(body, container), keys))

    return split(body, place.container, with_container)


def load(body: Body, place: Place) -> Value:
    return _by_cases(body, place, lambda case: _load(body, case))


def _load(body: Body, place: Place) -> Value:
    container, kind = place.container, place.container.type
    if isinstance(kind, Array):
        widen: Widen | None = container.widen and (lambda wanted: demand(container, Array(join(kind.item, wanted))))
        item = INT if kind.item in (BYTE, CODE_POINT) else kind.item
        return body.load(item, None, container.code, integer(body, place.keys[0]).code, widen=widen)
    if isinstance(kind, Static):
        return body.library("records.member_named", container, *place.keys)
    if isinstance(kind, Tuple) and all(type(key.constant) in (int, type(None)) for key in place.keys):
        return _constant_part(body, container, [key.constant for key in place.keys])
    if isinstance(kind, Tuple) and not place.is_slice:
        index = body.library(
            "sequences.checked_index", place.keys[0], constant(len(kind.items)), static(built_in("tuple"))
        )
        return item_at(body, uniform(body, container), index)
    return _call(body, Place(variable_length(body, container), place.keys), READ)


def _constant_part(body: Body, container: Value, keys: list[Any]) -> Value:
    items = tuple_items(body, container)
    try:
        found = tuple(items)[slice(*keys) if len(keys) > 1 else keys[0]]
    except (IndexError, TypeError, ValueError) as error:
        raise body.mistake(type(error).__name__, str(error)) from None
    return found if isinstance(found, Value) else make_tuple(body, list(found))


def store(body: Body, place: Place, value: Value) -> None:
    kind = place.container.type
    if isinstance(kind, Array):
        linking.let_escape(body, value)
        value = integer(body, value) if kind.item in (BYTE, CODE_POINT) else convert(body, value, kind.item)
        body.emit(ir.Store(None, (place.container.code, integer(body, place.keys[0]).code, value.code)))
    else:
        _by_cases(body, place, lambda case: _call(body, case, WRITE, value))


def delete(body: Body, place: Place) -> None:
    _by_cases(body, place, lambda case: _call(body, case, DELETE))


def _call(body: Body, place: Place, names: tuple[str, str, str], *rest: Value) -> Value:
    kind, name = place.container.type, names[place.is_slice]
    is_promised = body.scope.function and "in_range" in body.scope.function.decorators and not place.is_slice
    if is_promised and names is not DELETE and (is_library(kind, "List") or is_library(kind, "ByteArray")):
        return body.library("typed._poke" if rest else "typed._peek", place.container, *place.keys, *rest)
    if find_method(kind, name):
        return body.method(place.container, name, *place.keys, *rest)
    if is_library(kind, "Dict") and names is READ and not find_method(kind, "__missing__"):
        raise body.mistake("KeyError", "~the key is a slice")
    if find_method(kind, names[0]):
        raise Refusal(f"{kind} cannot be sliced; use a list")
    raise body.mistake("TypeError", f"'{python_name(kind)}' object {names[2]}")
