"""Sends each kind of expression to the code that lowers it."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN, fold
from foray.compiler.lower import (
    arithmetic,
    attributes,
    calls,
    closures,
    conditions,
    conversions,
    displays,
    iteration,
    subscripts,
    variables,
)
from foray.compiler.lower.body import Body, Unreachable, Value, nothing
from foray.compiler.types import NEVER

REFUSED: dict[type, str] = {
    ast.Yield: "a generator does not compile; append to a list and return it",
    ast.YieldFrom: "a generator does not compile; extend a list and return it",
    ast.Await: "`await` does not compile; call an ordinary function",
    ast.Starred: "`*` does not compile here; build a list with `+`",
    ast.Constant: "this constant does not compile; use an int, a float, a str or None",
}


def evaluate(body: Body, node: ast.expr) -> Value:
    """The expression's value. One that is refused is reported and has the type NEVER, so lowering goes on."""
    outer, body.node = body.node, node
    try:
        value = _lower(body, node)
        return Value(value.type, value.code, value.constant, value.widen, value.stream, body.location)
    except Unreachable:
        return nothing()
    except Refusal as refusal:
        body.report(refusal)
        body.is_dead = False
        return nothing()
    finally:
        body.node = outer


def operands(body: Body, *nodes: ast.expr) -> list[Value]:
    """The values of expressions that the caller cannot do without."""
    values = [evaluate(body, node) for node in nodes]
    if any(value.type is NEVER for value in values):
        raise Unreachable
    return values


def operand(body: Body, node: ast.expr) -> Value:
    return operands(body, node)[0]


def _lower(body: Body, node: ast.expr) -> Value:
    if (known := fold(node, body.scope)) is not UNKNOWN:
        return conversions.constant(body, known)
    match node:
        case ast.Name():
            return variables.narrowed(body, variables.load(body, node.id), node)
        case ast.Attribute():
            return variables.narrowed(body, attributes.load(body, operand(body, node.value), node.attr), node)
        case ast.Subscript():
            return subscripts.lower(body, node)
        case ast.Call():
            return calls.lower(body, node)
        case ast.BinOp():
            left, right = operands(body, node.left, node.right)
            return arithmetic.binary(body, node.op, left, right)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return conditions.as_bool(body, node)
        case ast.UnaryOp():
            return arithmetic.unary(body, node.op, operand(body, node.operand))
        case ast.BoolOp():
            return (conditions.as_bool if node in body.program.only_tested else conditions.and_or)(body, node)
        case ast.IfExp():
            return conditions.choose(body, node)
        case ast.NamedExpr():
            value = evaluate(body, node.value)
            variables.store(body, node.target.id, value, node)
            return evaluate(body, node.target)
        case ast.Lambda():
            return closures.create(body, node)
        case ast.GeneratorExp():
            return iteration.lazy(iteration.comprehension(body, node, node.elt))
        case ast.Tuple() | ast.List() | ast.Set() | ast.Dict() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            return displays.collection(body, node)
        case ast.JoinedStr():
            return displays.formatted(body, node)
    raise Refusal(REFUSED.get(type(node), "this expression does not compile"))
