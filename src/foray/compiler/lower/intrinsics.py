"""Expands the functions of library/intrinsics.pyi where they are called.

Each has a function of the same name in `built_ins` or `reflection`, with `_` added to the name of a built-in. It
gets a value for each parameter, or the call's arguments as they are if the declaration has `*`.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable

from foray.compiler.front.entities import Function
from foray.compiler.lower import arguments, built_ins, calls, reflection
from foray.compiler.lower.body import Body, Value, none
from foray.compiler.types import NONE, Type


def expand(body: Body, function: Function, given: calls.Arguments) -> Value:
    name = function.name.lstrip("_") + "_" * hasattr(builtins, function.name)
    expansion: Callable[..., Value] = getattr(built_ins, name, None) or getattr(reflection, name)
    if not function.node.args.vararg:
        return expansion(body, *arguments.match(body, function.name, function.parameters, given))
    if given.spread:
        raise arguments.spread_refusal(function.name, given.spread)
    return expansion(body, given)


def paste_c(body: Body, function: Function, values: list[Value], result_type: Type) -> Value:
    """A function decorated with its C: an expression, or a statement that sets `{result}`."""
    decorator = function.decorators["c"]
    assert isinstance(decorator, ast.Call)
    template = str(ast.literal_eval(decorator.args[0]))
    result = none() if result_type is NONE else body.temporary(result_type)
    named = {parameter.name: value.code for parameter, value in zip(function.parameters, values, strict=True)}
    code = template.format(result=result.code, site=body.site, **named)
    body.emit(f"{code};" if result_type is NONE or "{result}" in template else f"{result.code} = {code};")
    return result
