"""Statements and the flow of control between them."""

import ast
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.names import bound_names, own_nodes, walk
from foray.compiler.lower import assignments, conditions, definitions, iteration, patterns, raising, variables
from foray.compiler.lower.body import Body, Loop
from foray.compiler.lower.scope import Binding, Label
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import none, nothing

LOWERED_ELSEWHERE: dict[type, Callable[[Body, Any], None]] = {
    ast.AnnAssign: assignments.annotated,
    ast.AugAssign: assignments.augmented,
    ast.Assert: raising.lower_assert,
    ast.Raise: raising.lower_raise,
    ast.Try: raising.lower_try,
    ast.With: raising.lower_with,
    ast.Match: patterns.lower_match,
    ast.FunctionDef: definitions.lower_def,
    ast.ClassDef: definitions.lower_class,
    ast.Import: definitions.lower_import,
    ast.ImportFrom: definitions.lower_import,
}
REFUSED: dict[type, str] = {
    ast.TryStar: "`except*` does not compile; write `except`",
    ast.AsyncFunctionDef: "`async` does not compile; write a plain `def`",
}


def block(body: Body, statements: list[ast.stmt]) -> None:
    for statement in statements:
        if body.is_dead:
            return
        with body.reporting(statement):
            _lower(body, statement)


def _lower(body: Body, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.Expr(value=ast.Constant()):
            pass
        case ast.AsyncFunctionDef(decorator_list=[]) if not body.scope.function:
            pass
        case ast.Expr():
            body.evaluate(node.value)
        case ast.Assign():
            value = body.evaluate(node.value)
            if len(node.targets) > 1:
                value = body.copy(kept(value))
            for target in node.targets:
                assignments.assign(body, target, value)
        case ast.Delete():
            for target in node.targets:
                assignments.delete(body, target)
        case ast.Return():
            _return(body, node)
        case ast.If():
            _if(body, node)
        case ast.While():
            _while(body, node)
        case ast.For():
            _for(body, node)
        case ast.Break() | ast.Continue():
            loop = body.loops[-1]
            raising.unwind(body, loop.guard_count)
            body.jump(loop.on_break if isinstance(node, ast.Break) else loop.on_continue)
        case _ if type(node) in LOWERED_ELSEWHERE:
            LOWERED_ELSEWHERE[type(node)](body, node)
        case _:
            raise Refusal(REFUSED.get(type(node), "this statement does not compile"))


def _return(body: Body, node: ast.Return) -> None:
    value = body.evaluate(node.value) if node.value else none()
    if any(guard.clean_up for guard in body.guards[body.outer_guard_count :]):
        value = body.copy(kept(value))
        raising.unwind(body, body.outer_guard_count)
    with body.reporting(node):
        if not body.is_dead:
            body.leave(value)
    body.emit(ir.Unreachable(None, ()))


def _if(body: Body, node: ast.If) -> None:
    yes, no, end = body.label("then"), body.label("otherwise"), body.label("end_if")
    conditions.branch(body, node.test, yes, no)
    body.place(yes)
    is_complaint = isinstance(node.body[-1], ast.Raise) and all(isinstance(part, ast.Assign) for part in node.body[:-1])
    with raising.on_the_way_to_raising(body) if is_complaint else nullcontext():
        block(body, node.body)
    body.jump(end)
    body.place(no)
    block(body, node.orelse)
    body.place(end)


def _start_loop(body: Body, parts: list[ast.AST]) -> dict[str, Binding]:
    deleted = set()
    for node in own_nodes(parts):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del):
            deleted.add(node.id)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            deleted.add(node.name)
    return variables.enter_loop(body, bound_names(parts), deleted)


def _finish_loop(body: Body, node: ast.While | ast.For, top: Label, tops: dict[str, Binding], finished: Label) -> None:
    loop = Loop(body.label("next"), body.label("broken"), len(body.guards))
    body.loops.append(loop)
    block(body, node.body)
    body.loops.pop()
    body.place(loop.on_continue)
    if not body.is_dead:
        variables.loop_back(body, tops)
        body.jump(top)
    body.place(finished)
    block(body, node.orelse)
    body.place(loop.on_break)


def _while(body: Body, node: ast.While) -> None:
    tops = _start_loop(body, [node.test, *node.body])
    top, again, finished = body.loop_top(), body.label(), body.label("finished")
    conditions.branch(body, node.test, again, finished)
    body.place(again)
    _finish_loop(body, node, top, tops, finished)


def _for(body: Body, node: ast.For) -> None:
    parts: list[ast.AST] = [node.target, *node.body]
    # A generator expression goes on reading variables while the loop changes them.
    is_lazy = any(isinstance(inner, ast.GeneratorExp) for inner in walk(node.iter))
    tops = _start_loop(body, parts) if is_lazy else {}
    stream = None
    with body.reporting(node.iter):
        stream = iteration.iterate(body, body.evaluate(node.iter))
    stream = stream or iteration.iterate(body, nothing())
    tops = tops if is_lazy else _start_loop(body, parts)
    top, finished = body.loop_top(), body.label("finished")
    assignments.assign(body, node.target, iteration.pull(body, stream, finished))
    _finish_loop(body, node, top, tops, finished)
