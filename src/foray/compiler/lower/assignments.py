"""Assignment in all its forms, and `del`."""

import ast

from foray.compiler.lower import arithmetic, attributes, displays, subscripts, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import plain
from foray.compiler.lower.merging import split
from foray.compiler.lower.tuples import make_tuple, tuple_items
from foray.compiler.lower.values import Value, constant, known, none, nothing
from foray.compiler.types import NEVER, NONE, NUMBERS, Tuple, is_library, is_union, python_name
from foray.compiler.types.annotations import resolve
from foray.compiler.types.joins import settle


def assign(body: Body, target: ast.expr, value: Value) -> None:
    """A refusal is reported here, and the names are bound all the same, so that it causes no others."""
    with body.reporting(target):
        match target:
            case ast.Name():
                variables.store(body, target.id, value, target)
            case ast.Attribute():
                attributes.store(body, body.operand(target.value), target.attr, value)
            case ast.Subscript():
                subscripts.store(body, subscripts.locate(body, body.operand(target.value), target.slice), value)
            case ast.Tuple() | ast.List():
                star = next((index for index, item in enumerate(target.elts) if isinstance(item, ast.Starred)), None)
                parts = [nothing()] * len(target.elts)
                with body.reporting(target):
                    parts = unpack(body, value, len(parts), star)
                for item, part in zip(target.elts, parts, strict=True):
                    assign(body, item.value if isinstance(item, ast.Starred) else item, part)


def unpack(body: Body, value: Value, count: int, star: int | None = None) -> list[Value]:
    """`count` values, of which the one at `star` is a list of whatever is left over."""
    if is_union(value.type):
        value, star = split(body, value, lambda case: make_tuple(body, unpack(body, case, count, star))), None
    value = plain(body, value)
    if value.type is NEVER:
        return [value] * count
    if isinstance(value.type, Tuple):
        return _of_tuple(body, tuple_items(body, value), count, star)
    if value.type is NONE or value.type in NUMBERS:
        raise body.mistake("TypeError", f"cannot unpack non-iterable {python_name(value.type)} object")
    tells_count = known(any(is_library(value.type, name) for name in ("List", "VarTuple", "Dict")))
    if star is not None or not (is_library(value.type, "List") or is_library(value.type, "VarTuple")):
        value = body.library("lists.snapshot", value)
    body.library("lists.expect_length", value, constant(count - (star is not None)), known(star is None), tells_count)
    return [
        body.method(value, "_get_slice", constant(index), constant(index + 1 - count or None), none())
        if index == star
        else body.method(value, "__getitem__", constant(index if star is None or index < star else index - count))
        for index in range(count)
    ]


def _of_tuple(body: Body, items: list[Value], count: int, star: int | None) -> list[Value]:
    if star is None and len(items) != count:
        problem = "too many" if len(items) > count else "not enough"
        raise body.mistake("ValueError", f"{problem} values to unpack (expected {count}, got {len(items)})")
    if star is None:
        return items
    if len(items) < count - 1:
        raise body.mistake(
            "ValueError", f"not enough values to unpack (expected at least {count - 1}, got {len(items)})"
        )
    end = len(items) - (count - 1 - star)
    return [*items[:star], displays.fill(body, "list", [*items[star:end]]), *items[end:]]


def annotated(body: Body, node: ast.AnnAssign) -> None:
    is_local = isinstance(node.target, ast.Name) and node.target.id in body.scope.locals
    display = {ast.List: "list", ast.Dict: "dict"}.get(type(node.value))
    if body.module.is_own and (is_local or display):
        with body.reporting(node):
            kind = settle(resolve(node.annotation, body.module).substitute(body.scope.bindings))
            if kind.is_concrete and is_local and isinstance(node.target, ast.Name):
                variables.declare(body, node.target.id, kind)
            # A `[]` would learn its type from the assignment, but only in another pass over the whole routine.
            for index, part in enumerate(kind.parts() if kind.is_concrete and python_name(kind) == display else ()):
                body.scope.slot((node.value, display, index)).accept(part)
    if node.value is not None:
        assign(body, node.target, body.evaluate(node.value))


def augmented(body: Body, node: ast.AugAssign) -> None:
    def updated(current: Value) -> Value:
        return body.attempt(arithmetic.binary, body, node.op, current, body.evaluate(node.value), True)

    target = node.target
    if isinstance(target, ast.Name):
        assign(body, target, updated(body.evaluate(target)))
    elif isinstance(target, ast.Attribute):
        owner = body.operand(target.value)
        attributes.store(body, owner, target.attr, updated(attributes.load(body, owner, target.attr)))
    else:
        place = subscripts.locate(body, body.operand(target.value), target.slice)
        subscripts.store(body, place, updated(subscripts.load(body, place)))


def delete(body: Body, target: ast.expr) -> None:
    match target:
        case ast.Name():
            variables.load(body, target.id)
            variables.unbind(body, target.id)
        case ast.Subscript():
            subscripts.delete(body, subscripts.locate(body, body.operand(target.value), target.slice))
        case ast.Attribute():
            split(body, body.operand(target.value), lambda owner: attributes.delete(body, owner, target.attr))
        case ast.Tuple() | ast.List():
            for item in target.elts:
                delete(body, item)
