"""Assignment in all its forms, and `del`."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import resolve
from foray.compiler.joins import settle
from foray.compiler.lower import arithmetic, attributes, calls, conversions, expressions, subscripts, variables
from foray.compiler.lower.body import Body, Unreachable, Value, none, nothing
from foray.compiler.types import NEVER, Either, Tuple, is_library


def assign(body: Body, target: ast.expr, value: Value) -> None:
    """A refusal is reported here, and the names are bound all the same, so that it causes no others."""
    outer, body.node = body.node, target
    try:
        _assign(body, target, value)
    except Unreachable:
        pass
    except Refusal as refusal:
        body.report(refusal)
        if isinstance(target, ast.Tuple | ast.List):
            _assign(body, target, nothing())
    finally:
        body.node = outer


def _assign(body: Body, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            variables.store(body, target.id, value, target)
        case ast.Attribute():
            attributes.store(body, expressions.operand(body, target.value), target.attr, value)
            if variables.is_present(value.type):
                body.flow = body.flow.knowing(variables.path_of(body, target))
        case ast.Subscript():
            subscripts.store(
                body, subscripts.locate(body, expressions.operand(body, target.value), target.slice), value
            )
        case ast.Tuple() | ast.List():
            star = next((index for index, item in enumerate(target.elts) if isinstance(item, ast.Starred)), None)
            for item, part in zip(target.elts, unpack(body, value, len(target.elts), star), strict=True):
                assign(body, item.value if isinstance(item, ast.Starred) else item, part)


def unpack(body: Body, value: Value, count: int, star: int | None = None) -> list[Value]:
    """`count` values, of which the one at `star` is a list of whatever is left over."""
    value = conversions.plain(body, value)
    if value.type is NEVER:
        return [value] * count
    if isinstance(value.type, Tuple) and star is None:
        if len(value.type.items) != count:
            raise Refusal(f"{value.type} has {len(value.type.items)} items, not {count}; name each", value.origin)
        return conversions.tuple_items(body, value)
    if star is not None or not (is_library(value.type, "List") or is_library(value.type, "VarTuple")):
        value = calls.library_call(body, "lists.snapshot", value)

    def number(known: int | None) -> Value:
        return none() if known is None else conversions.constant(body, known)

    exact = conversions.constant(body, star is None)
    calls.library_call(body, "lists.expect_length", value, number(count - (star is not None)), exact)
    return [
        calls.method(body, value, "_get_slice", number(index), number(index + 1 - count or None), none())
        if index == star
        else calls.method(body, value, "__getitem__", number(index if star is None or index < star else index - count))
        for index in range(count)
    ]


def annotated(body: Body, node: ast.AnnAssign) -> None:
    if isinstance(node.target, ast.Name) and node.target.id in body.scope.locals:
        try:
            kind = settle(resolve(node.annotation, body.scope.module).substitute(body.scope.bindings))
            if any(isinstance(part, Either) for part in kind.walk()):
                raise Refusal(f"{kind} is no one type; only `| None` compiles", body.scope.module.at(node.annotation))
            if kind.is_concrete:
                variables.declare(body, node.target.id, kind)
        except Refusal as refusal:
            body.report(refusal)
    if node.value is not None:
        assign(body, node.target, expressions.evaluate(body, node.value))


def augmented(body: Body, node: ast.AugAssign) -> None:
    def updated(current: Value) -> Value:
        change = expressions.evaluate(body, node.value)
        if NEVER in (current.type, change.type):
            return nothing()
        return arithmetic.binary(body, node.op, current, change, in_place=True)

    target = node.target
    if isinstance(target, ast.Name):
        assign(body, target, updated(expressions.evaluate(body, target)))
    elif isinstance(target, ast.Attribute):
        owner = expressions.operand(body, target.value)
        attributes.store(body, owner, target.attr, updated(attributes.load(body, owner, target.attr)))
    else:
        place = subscripts.locate(body, expressions.operand(body, target.value), target.slice)
        subscripts.store(body, place, updated(subscripts.load(body, place)))


def delete(body: Body, target: ast.expr) -> None:
    match target:
        case ast.Name():
            variables.delete(body, target.id)
        case ast.Subscript():
            subscripts.delete(body, subscripts.locate(body, expressions.operand(body, target.value), target.slice))
        case ast.Tuple() | ast.List():
            for item in target.elts:
                delete(body, item)
        case _:
            raise Refusal("a field cannot be deleted; set it to None")
