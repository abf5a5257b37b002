"""Statements and the flow of control between them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import ExceptionClass, static_entity
from foray.compiler.front.names import bound_names, own_nodes
from foray.compiler.lower import assignments, calls, closures, conditions, expressions, iteration, variables
from foray.compiler.lower.body import Body, Loop, Unreachable, Value, none, nothing
from foray.compiler.lower.scope import Binding, Label
from foray.compiler.types import NEVER

REFUSED: dict[type, str] = {
    ast.Try: "`try` does not compile, since an exception ends the call; test for the case with `if`",
    ast.TryStar: "`try` does not compile, since an exception ends the call; test for the case with `if`",
    ast.With: "`with` does not compile; write the steps out",
    ast.Match: "`match` does not compile; write `if` and `elif`",
    ast.AsyncFunctionDef: "`async` does not compile; write a plain `def`",
    ast.ClassDef: "a class compiles only at the top level of its file; move it there",
    ast.FunctionDef: "this function is defined conditionally; move it to the top level of its file",
    ast.Import: "an import compiles only at the top level of its file; move it there",
    ast.ImportFrom: "an import compiles only at the top level of its file; move it there",
}


@contextmanager
def reporting(body: Body, node: ast.AST) -> Iterator[None]:
    """Report a refusal in the block at `node`, and carry on after it."""
    outer, body.node = body.node, node
    try:
        yield
    except Unreachable:
        pass
    except Refusal as refusal:
        body.report(refusal)
    finally:
        body.node = outer


def block(body: Body, statements: list[ast.stmt]) -> None:
    for statement in statements:
        if body.is_dead:
            return
        with reporting(body, statement):
            _lower(body, statement)


def _lower(body: Body, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.Expr(value=ast.Constant()):
            pass
        case ast.Expr():
            expressions.evaluate(body, node.value)
        case ast.Assign():
            value = expressions.evaluate(body, node.value)
            if len(node.targets) > 1 and not value.stream:
                value = body.temporary(value.type, value.code, value.widen)
            for target in node.targets:
                assignments.assign(body, target, value)
        case ast.AnnAssign():
            assignments.annotated(body, node)
        case ast.AugAssign():
            assignments.augmented(body, node)
        case ast.Delete():
            for target in node.targets:
                assignments.delete(body, target)
        case ast.Return():
            body.exit.add(expressions.evaluate(body, node.value) if node.value else none())
        case ast.If():
            _if(body, node)
        case ast.While():
            _while(body, node)
        case ast.For():
            _for(body, node)
        case ast.Break():
            body.jump(body.loops[-1].on_break)
        case ast.Continue():
            body.jump(body.loops[-1].on_continue)
        case ast.Assert():
            _assert(body, node)
        case ast.Raise():
            _raise(body, node)
        case ast.FunctionDef() if body.scope.function:
            variables.store(body, node.name, closures.create(body, node), node)
        case _:
            _refuse(body, node)


def _refuse(body: Body, node: ast.stmt) -> None:
    body.report(Refusal(REFUSED.get(type(node), "this statement does not compile")))
    for name, place in bound_names([node]).items():
        if body.scope.owner_of(name):
            variables.store(body, name, nothing(), place)


def _if(body: Body, node: ast.If) -> None:
    yes, no, end = body.label("then"), body.label("otherwise"), body.label("end_if")
    conditions.branch(body, node.test, yes, no)
    body.place(yes)
    block(body, node.body)
    body.jump(end)
    body.place(no)
    block(body, node.orelse)
    body.place(end)


def _start_loop(body: Body, parts: list[ast.AST]) -> dict[str, Binding]:
    deleted = {node.id for node in own_nodes(parts) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)}
    return variables.enter_loop(body, bound_names(parts), deleted)


def _finish_loop(body: Body, node: ast.While | ast.For, top: str, tops: dict[str, Binding], finished: Label) -> None:
    loop = Loop(body.label("next"), body.label("broken"))
    body.loops.append(loop)
    block(body, node.body)
    body.loops.pop()
    body.place(loop.on_continue)
    if not body.is_dead:
        with reporting(body, node):
            variables.loop_back(body, tops)
        body.emit(f"goto {top};")
        body.is_dead = True
    body.place(finished)
    block(body, node.orelse)
    body.place(loop.on_break)


def _while(body: Body, node: ast.While) -> None:
    tops = _start_loop(body, [node.test, *node.body])
    top, again, finished = body.fresh_name("loop"), body.label(), body.label("finished")
    body.emit(f"{top}:;")
    conditions.branch(body, node.test, again, finished)
    body.place(again)
    _finish_loop(body, node, top, tops, finished)


def _for(body: Body, node: ast.For) -> None:
    parts: list[ast.AST] = [node.target, *node.body]
    # A generator expression goes on reading variables while the loop changes them.
    is_lazy = any(isinstance(inner, ast.GeneratorExp) for inner in ast.walk(node.iter))
    tops = _start_loop(body, parts) if is_lazy else {}
    stream = iteration.iterate(body, nothing())
    with reporting(body, node.iter):
        stream = iteration.in_order(body, iteration.iterate(body, expressions.evaluate(body, node.iter)))
    tops = tops if is_lazy else _start_loop(body, parts)
    top, finished = body.fresh_name("loop"), body.label("finished")
    body.emit(f"{top}:;")
    assignments.assign(body, node.target, iteration.pull_or_jump(body, stream, finished))
    _finish_loop(body, node, top, tops, finished)


def _message(body: Body, nodes: list[ast.expr]) -> Value | str:
    if len(nodes) > 1:
        raise Refusal("give the exception one message")
    given = expressions.evaluate(body, nodes[0]) if nodes else nothing()
    if isinstance(given.constant, str):
        return given.constant
    text = calls.library_call(body, "printing.to_str", given)
    return "" if text.type is NEVER else text


def _assert(body: Body, node: ast.Assert) -> None:
    holds, fails = body.label(), body.label()
    conditions.branch(body, node.test, holds, fails)
    body.place(fails)
    if not body.is_dead:
        body.fail("AssertionError", _message(body, [node.msg] if node.msg else []))
    body.is_dead = True
    body.place(holds)


def _raise(body: Body, node: ast.Raise) -> None:
    raised, given = (node.exc.func, node.exc.args) if isinstance(node.exc, ast.Call) else (node.exc, [])
    exception = static_entity(raised, body.scope) if raised else None
    if not isinstance(exception, ExceptionClass):
        raise Refusal("only built-in exceptions compile; write `raise ValueError(...)`")
    body.fail(exception.name, _message(body, given))
    body.is_dead = True
