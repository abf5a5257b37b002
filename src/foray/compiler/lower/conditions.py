"""Truth, and the expressions that branch on it. A branch that a constant rules out is not lowered."""

from __future__ import annotations

import ast
from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.joins import join, underlying
from foray.compiler.lower import attributes, calls, comparisons, conversions, expressions, variables
from foray.compiler.lower.body import Body, Value, none
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.scope import Label, Path
from foray.compiler.types import BOOL, NEVER, NONE, NUMBERS, Lazy, Maybe, Tuple, Type


def known(answer: bool) -> Value:
    return Value(BOOL, str(int(answer)), answer)


def negation(test: Value) -> Value:
    return known(not test.constant) if test.constant is not UNKNOWN else Value(BOOL, f"(!{test.code})")


def _is_always_true(kind: Type) -> bool:
    if isinstance(kind, Tuple):
        return bool(kind.items)
    decides = any(attributes.find_method(kind, name) for name in ("__bool__", "__len__"))
    return (
        not decides and kind not in (*NUMBERS, NONE, NEVER) and not isinstance(kind, Maybe) and underlying(kind) == kind
    )


def truth(body: Body, value: Value) -> Value:
    kind = value.type
    if kind is NEVER:
        return body.placeholder(BOOL)
    if kind in NUMBERS:
        return known(bool(value.constant)) if value.constant is not UNKNOWN else Value(BOOL, f"({value.code} != 0)")
    if isinstance(kind, Lazy):
        raise Refusal("an iterator is always true; write any(...)", value.origin)
    if _is_always_true(kind) or kind is NONE or isinstance(kind, Tuple):
        return known(_is_always_true(kind))
    if isinstance(kind, Maybe):
        result = body.temporary(BOOL, conversions.is_some(value))
        body.emit(f"if ({result.code}) {{")
        body.emit(f"{result.code} = {truth(body, conversions.unwrap(body, value, None)).code}; }}")
        return result
    for name in ("__bool__", "__len__"):
        if attributes.find_method(kind, name):
            return truth(body, calls.method(body, value, name))
    return truth(body, conversions.plain(body, value))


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
                if body.is_dead:
                    return
            branch(body, node.values[-1], yes, no)
        case ast.Compare():
            _branch_on_comparison(body, node, yes, no)
        case _:
            subject = node.args[0] if isinstance(node, ast.Call) and _is_isinstance(node) else node
            _split(body, expressions.evaluate(body, node), yes, no, variables.path_of(body, subject))


def _is_isinstance(node: ast.Call) -> bool:
    return isinstance(node.func, ast.Name) and node.func.id == "isinstance" and bool(node.args)


def _split(body: Body, value: Value, yes: Label, no: Label, present: Path | None = None) -> None:
    """`present` is known not to be None on the way to `yes`."""
    try:
        test = truth(body, value)
    except Refusal as refusal:
        body.report(refusal)
        test = body.placeholder(BOOL)
    if test.constant is not False:
        body.jump(yes, None if test.constant is True else test.code, body.flow.knowing(present))
    body.jump(no)


def _branch_on_comparison(body: Body, node: ast.Compare, yes: Label, no: Label) -> None:
    left = expressions.evaluate(body, node.left)
    for operator, right_node in zip(node.ops, node.comparators, strict=True):
        right = expressions.evaluate(body, right_node)
        onward = yes if right_node is node.comparators[-1] else body.label()
        test = _comparison(body, node, operator, left, right)
        path = variables.path_of(body, node.left) if right.type is NONE and len(node.ops) == 1 else None
        if path and isinstance(operator, ast.Is | ast.Eq):
            _split(body, negation(test), no, onward, path)
        else:
            _split(body, test, onward, no, path if isinstance(operator, ast.IsNot | ast.NotEq) else None)
        if onward is not yes:
            body.place(onward)
        if body.is_dead:
            return
        left = right


def _comparison(body: Body, node: ast.Compare, operator: ast.cmpop, left: Value, right: Value) -> Value:
    outer, body.node = body.node, node
    try:
        if NEVER not in (left.type, right.type):
            return truth(body, comparisons.compare(body, operator, left, right))
    except Refusal as refusal:
        body.report(refusal)
    finally:
        body.node = outer
    return body.placeholder(BOOL)


def as_bool(body: Body, node: ast.expr) -> Value:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        left, right = expressions.operands(body, node.left, node.comparators[0])
        test = _comparison(body, node, node.ops[0], left, right)
        return test if test.constant is not UNKNOWN else body.temporary(BOOL, test.code)
    yes, no, end = body.label(), body.label(), body.label()
    branch(body, node, yes, no)
    result = body.temporary(BOOL)
    for label, answer in ((yes, 1), (no, 0)):
        body.place(label)
        body.emit(f"{result.code} = {answer};")
        body.jump(end)
    body.place(end)
    return result if yes.flow and no.flow else known(yes.flow is not None)


def choose(body: Body, node: ast.IfExp) -> Value:
    yes, no, result = body.label(), body.label(), Merge(body, body.slot())
    branch(body, node.test, yes, no)
    for label, option in ((yes, node.body), (no, node.orelse)):
        body.place(label)
        if not body.is_dead:
            if node in body.program.only_shown:
                body.program.only_shown.add(option)
            result.add(_as_used(body, node, expressions.evaluate(body, option)))
    return result.finish()


def _as_used(body: Body, node: ast.expr, value: Value) -> Value:
    """Branches that are only shown need no type in common, since each can become text."""
    is_shown = node in body.program.only_shown and not body.is_dead
    return calls.library_call(body, "printing.to_str", value) if is_shown else value


def and_or(body: Body, node: ast.BoolOp) -> Value:
    """`and` and `or` give one of their operands."""
    result = Merge(body, body.slot())
    is_and = isinstance(node.op, ast.And)
    for part in node.values:
        onward, stop = body.label(), body.label()
        if part is node.values[-1]:
            value = expressions.evaluate(body, part)
            body.jump(stop)
        elif isinstance(part, ast.Compare | ast.UnaryOp) and isinstance(getattr(part, "op", ast.Not()), ast.Not):
            value = known(not is_and)
            branch(body, part, *((onward, stop) if is_and else (stop, onward)))
        else:
            value = expressions.evaluate(body, part)
            _split(body, value, *((onward, stop) if is_and else (stop, onward)), variables.path_of(body, part))
            value = _as_decided(body, value, is_true=not is_and)
        body.place(stop)
        value = _as_used(body, node, value)
        if not body.is_dead and join(result.slot.type, value.type) is None and not result.slot.fixed:
            advice = "give each part the same type, or write bool(...) around the whole"
            raise Refusal(f"this gives {result.slot.type} or {value.type}; {advice}")
        result.add(value)
        body.place(onward)
        if body.is_dead:
            break
    return result.finish()


def _as_decided(body: Body, value: Value, is_true: bool) -> Value:
    """An optional value, given its truth."""
    if not isinstance(value.type, Maybe):
        return value
    if is_true:
        return conversions.unwrap(body, value, None)
    return replace(none(), origin=value.origin) if _is_always_true(value.type.inner) else value
