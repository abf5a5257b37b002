"""One pass over a draft, which ties the parts of the walk together."""

import ast
from collections.abc import Iterator

from foray.compiler import ir
from foray.compiler.front.modules import library
from foray.compiler.lower import assignments, calls, definitions, expressions, functions, statements, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.program import Draft
from foray.compiler.lower.values import Arguments, Lines, Value


class Walker(Body):
    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def block(self, nodes: list[ast.stmt]) -> None:
        statements.block(self, nodes)

    def assign(self, target: ast.expr, value: Value) -> None:
        assignments.assign(self, target, value)

    def call(self, callee: Value, given: Arguments) -> Value:
        return calls.call(self, callee, given)

    def call_method(self, receiver: Value, name: str, given: Arguments) -> Value:
        return calls.call_method(self, receiver, name, given)

    def library(self, path: str, *values: Value) -> Value:
        return calls.call(self, variables.entity_value(self, library(path)), Arguments(list(values)))


def lower(draft: Draft) -> None:
    body = Walker(draft)
    if draft.entered:
        functions.lower_entry(body)
    elif draft.function:
        functions.lower_routine(body, draft.function)
    else:
        definitions.lower_module(body)
    body.emit(ir.Unreachable(None, ()))
    draft.routine.code = list(_flattened(body.lines))


def _flattened(lines: Lines) -> Iterator[ir.Instruction]:
    for line in lines:
        if isinstance(line, list):
            yield from _flattened(line)
        else:
            yield line
