"""The expressions that branch, and what a branch tells of a local's type. One that cannot be taken is not lowered."""

import ast
from collections.abc import Iterable
from contextlib import suppress

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.front.entities import static_entity
from foray.compiler.front.modules import library
from foray.compiler.lower import classification, comparisons, unions, variables, wide_numbers
from foray.compiler.lower.body import Body
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.operators import fixed_truth, truth
from foray.compiler.lower.scope import Label, Local
from foray.compiler.lower.values import Value, known, negation, nothing, placeholder
from foray.compiler.types import BOOL, NEVER, NONE, NUMBERS, Type, is_union


def branch(body: Body, node: ast.expr, yes: Label, no: Label) -> None:
    """Jump to one label or the other."""
    match node:
        case ast.UnaryOp(op=ast.Not()):
            branch(body, node.operand, no, yes)
        case ast.BoolOp():
            for part in node.values[:-1]:
                onward = body.label()
                branch(body, part, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                body.place(onward)
            branch(body, node.values[-1], yes, no)
        case ast.Compare():
            _branch_on_comparison(body, node, yes, no)
        case ast.Call(args=[subject, classes], keywords=[]) if _is_isinstance(body, node) and variables.local_of(
            body, subject
        ):
            value, wanted, matches = body.evaluate(subject), body.evaluate(classes), None
            with body.reporting(node):
                matches = (
                    None if NEVER in (value.type, wanted.type) else classification.matching(body, value.type, wanted)
                )
            if matches is None:
                _split(body, nothing(), yes, no)
            else:
                branch_on_type(body, value, matches, yes, no, variables.local_of(body, subject))
        case _:
            _split(body, body.evaluate(node), yes, no, variables.local_of(body, node))


def _is_isinstance(body: Body, node: ast.Call) -> bool:
    return static_entity(node.func, body.scope) is library("intrinsics.isinstance")


def _families(options: Iterable[Type]) -> frozenset[str]:
    return frozenset(option.family for option in options)


def branch_on_type(body: Body, value: Value, matches: list[Type], yes: Label, no: Label, local: Local | None) -> None:
    local = local if is_union(value.type) else None
    others = (option for option in body.options(value.type) if option not in matches)
    body.jump(yes, unions.holds(body, value, matches), body.flow.knowing(local, _families(matches)))
    body.jump(no, None, body.flow.knowing(local, _families(others)))


def _possible(body: Body, value: Value, is_true: bool) -> list[Type]:
    return [option for option in body.options(value.type) if fixed_truth(option) in (None, is_true)]


def _split(body: Body, value: Value, yes: Label, no: Label, local: Local | None = None) -> None:
    test = placeholder(BOOL)
    with body.reporting(body.node):
        test = truth(body, value)
    local = local if is_union(value.type) else None
    body.jump(yes, test, body.flow.knowing(local, _families(_possible(body, value, True))) if local else None)
    body.jump(no, None, body.flow.knowing(local, _families(_possible(body, value, False))) if local else None)


def _branch_on_comparison(body: Body, node: ast.Compare, yes: Label, no: Label) -> None:
    left = body.evaluate(node.left)
    for operator, right_node in zip(node.ops, node.comparators, strict=True):
        right = _right_operand(body, left, operator, right_node)
        onward = yes if right_node is node.comparators[-1] else body.label()
        is_equality = isinstance(operator, (ast.Eq, ast.NotEq)) and comparisons.is_identity_test(body, left, right)
        if right.type is NONE and is_union(left.type) and (is_equality or isinstance(operator, (ast.Is, ast.IsNot))):
            labels = (onward, no) if isinstance(operator, (ast.Is, ast.Eq)) else (no, onward)
            local = variables.local_of(body, node.left) if len(node.ops) == 1 else None
            branch_on_type(body, left, [NONE], *labels, local)
        else:
            _split(body, _comparison(body, node, operator, left, right), onward, no)
        if onward is not yes:
            body.place(onward)
        left = right


def _right_operand(body: Body, left: Value, operator: ast.cmpop, node: ast.expr) -> Value:
    wide = wide_numbers.wide_constant(body, node) if type(operator) in comparisons.ORDERINGS else None
    if wide is not None and left.type in NUMBERS:
        with suppress(Refusal):
            return wide_numbers.as_compared_with(left, wide)
    return body.evaluate(node)


def _comparison(body: Body, node: ast.Compare, operator: ast.cmpop, left: Value, right: Value) -> Value:
    with body.reporting(node):
        if NEVER not in (left.type, right.type):
            return body.attempt(comparisons.compare, body, operator, left, right)
    return nothing()


def as_bool(body: Body, node: ast.expr) -> Value:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        left = body.evaluate(node.left)
        test = _comparison(body, node, node.ops[0], left, _right_operand(body, left, node.ops[0], node.comparators[0]))
        return test if test.constant is not UNKNOWN or test.type is NEVER else body.copy(test)
    if isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.BoolOp):
        return negation(truth(body, body.operand(node.operand)))
    yes, no, result = body.label(), body.label(), Merge(body)
    branch(body, node, yes, no)
    for label in (yes, no):
        body.place(label)
        result.add(known(label is yes))
    return result.finish()


def choose(body: Body, node: ast.IfExp) -> Value:
    yes, no, result = body.label(), body.label(), Merge(body)
    branch(body, node.test, yes, no)
    for label, option in ((yes, node.body), (no, node.orelse)):
        body.place(label)
        result.add(body.evaluate(option))
    return result.finish()


def and_or(body: Body, node: ast.BoolOp) -> Value:
    """`and` and `or` give one of their operands."""
    result, is_and = Merge(body), isinstance(node.op, ast.And)
    for part in node.values[:-1]:
        onward, stop = body.label(), body.label()
        labels = (onward, stop) if is_and else (stop, onward)
        is_test = isinstance(part, ast.Call) and _is_isinstance(body, part)
        if is_test or (
            isinstance(part, (ast.Compare, ast.UnaryOp)) and isinstance(getattr(part, "op", ast.Not()), ast.Not)
        ):
            value = known(not is_and)
            branch(body, part, *labels)
        else:
            value = body.evaluate(part)
            _split(body, value, *labels, variables.local_of(body, part))
        body.place(stop)
        result.add(unions.narrowed(body, value, _possible(body, value, not is_and)))
        body.place(onward)
    result.add(body.evaluate(node.values[-1]))
    return result.finish()
