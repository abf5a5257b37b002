"""Sends each kind of expression to the code that lowers it."""

import ast

from foray.compiler.errors import Location, Refusal
from foray.compiler.front.constants import UNKNOWN, fold
from foray.compiler.front.entities import Special
from foray.compiler.front.literals import Table
from foray.compiler.lower import (
    arithmetic,
    attributes,
    calls,
    closures,
    conditions,
    displays,
    iteration,
    subscripts,
    tables,
    variables,
    wide_numbers,
    yielding,
)
from foray.compiler.lower.body import Body
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Unreachable, Value, constant, none, nothing, static
from foray.compiler.types import NEVER

REFUSED: dict[type, str] = {
    ast.Await: "`await` does not compile; call an ordinary function",
    ast.Slice: "a slice inside a tuple does not compile; write slice(...)",
    ast.Constant: "a complex number does not compile; keep its two parts as floats",
}


def evaluate(body: Body, node: ast.expr) -> Value:
    if body.is_dead:
        return nothing()
    outer, body.node = body.node, node
    try:
        value = _lower(body, node)
        if value.type is not NEVER and not body.is_dead:
            origin = body.inlined_at or Location(body.scope.module.source, node)
            return Value(value.type, value.code, value.constant, value.widen, value.stream, origin, value.is_fresh)
    except Unreachable:
        pass
    except Refusal as refusal:
        body.report(refusal)
        body.is_dead = False
    finally:
        body.node = outer
    body.stop()
    return nothing()


def _lower(body: Body, node: ast.expr) -> Value:
    if type(node) is ast.Name and body.scope.owner_of(node.id):
        return variables.load(body, node.id)
    if (known := fold(node, body.scope)) is not UNKNOWN and not _may_come_early(body, node):
        return constant(known)
    match node:
        case ast.Attribute():
            return attributes.load(body, kept(body.operand(node.value)), node.attr)
        case ast.Call():
            return calls.lower(body, node)
        case ast.Name():
            return variables.load(body, node.id)
        case ast.Subscript():
            return subscripts.lower(body, node)
        case ast.BinOp():
            return wide_numbers.lower_binary(body, node)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return conditions.as_bool(body, node)
        case ast.UnaryOp():
            return arithmetic.unary(body, node.op, body.operand(node.operand))
        case ast.BoolOp():
            return conditions.and_or(body, node)
        case ast.IfExp():
            return conditions.choose(body, node)
        case ast.NamedExpr():
            variables.store(body, node.target.id, body.evaluate(node.value), node)
            return body.evaluate(node.target)
        case ast.Lambda():
            return closures.create(body, node)
        case ast.GeneratorExp() if iteration.is_kept(body):
            return closures.generator_of(body, node)
        case ast.GeneratorExp():
            return iteration.lazy(body, iteration.comprehension(body, node, node.elt))
        case ast.Tuple() | ast.List() | ast.Set() | ast.Dict() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            return displays.collection(body, node)
        case Table():
            return tables.Reader(body, node).whole()
        case ast.JoinedStr():
            return displays.formatted(body, node)
        case ast.Yield():
            return yielding.lower_yield(body, body.operand(node.value) if node.value else none())
        case ast.YieldFrom():
            return yielding.lower_yield_from(body, body.operand(node.value))
        case ast.Constant() if node.value is ...:
            return static(Special("Ellipsis"))
    raise Refusal(REFUSED.get(type(node), "this expression does not compile"))


def _may_come_early(body: Body, node: ast.expr) -> bool:
    early = body.module.used_early
    return bool(early) and any(isinstance(part, ast.Name) and part.id in early for part in ast.walk(node))
