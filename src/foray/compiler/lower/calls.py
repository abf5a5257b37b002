"""Calls: finds what is called, and runs it as a routine or in line."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import declared_patterns, inherited_bindings
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import ExceptionClass, Function, Special
from foray.compiler.front.modules import built_in_type, library
from foray.compiler.lower import (
    arguments,
    attributes,
    built_ins,
    closures,
    construction,
    conversions,
    expressions,
    functions,
    intrinsics,
    set_order,
    variables,
)
from foray.compiler.lower.body import Body, Unreachable, Value, nothing
from foray.compiler.lower.generics import Specialisation
from foray.compiler.lower.program import Routine
from foray.compiler.types import BOOL, NEVER, NONE, Closure, Instance, Method, Signature, Static, Tuple, Type


@dataclass
class Arguments:
    positional: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)
    spread: Value | None = None
    """A last `*iterable` whose length is not known, which must fill the remaining parameters."""

    def after(self, first: Value) -> Arguments:
        return replace(self, positional=[first, *self.positional])

    @property
    def has_no_value(self) -> bool:
        return any(value.type is NEVER for value in (*self.positional, *self.keywords.values()))


def lower(body: Body, node: ast.Call) -> Value:
    callee = expressions.evaluate(body, node.func)
    if callee.type in (Static(BOOL), Static(library("reducing.any")), Static(library("reducing.all"))):
        body.program.only_tested.update(getattr(argument, "elt", argument) for argument in node.args)
    if callee.type in (Static(library("printing.print")), Static(built_in_type("str"))):
        body.program.only_shown.update(_shown_at_once(node))
    given = Arguments([])
    for argument in node.args:
        if given.spread:
            raise Refusal("`*` on a list must come last; unpack the list into variables first", given.spread.origin)
        value = expressions.evaluate(body, argument.value if isinstance(argument, ast.Starred) else argument)
        if not isinstance(argument, ast.Starred) or value.type is NEVER:
            given.positional.append(value)
        elif isinstance(value.type, Tuple):
            given.positional += conversions.tuple_items(body, value)
        else:
            given.spread = value
    for keyword in node.keywords:
        if keyword.arg is None:
            raise Refusal("`**` does not compile in a call; name each argument", body.scope.module.at(keyword))
        given.keywords[keyword.arg] = expressions.evaluate(body, keyword.value)
    if callee.type is NEVER or given.has_no_value:
        raise Unreachable
    return call(body, callee, given)


def _shown_at_once(node: ast.Call) -> Iterator[ast.expr]:
    """The arguments after which no call could change what they show."""
    for argument in reversed(node.args):
        yield argument
        if any(isinstance(inner, ast.Call) for inner in ast.walk(argument)):
            return


def library_call(body: Body, path: str, *values: Value) -> Value:
    return call(body, variables.entity_value(body, library(path)), Arguments(list(values)))


def method(body: Body, receiver: Value, name: str, *values: Value) -> Value:
    return nothing() if receiver.type is NEVER else _call_method(body, receiver, name, Arguments(list(values)))


def call(body: Body, callee: Value, given: Arguments) -> Value:
    if given.has_no_value:
        return nothing()
    callee = conversions.unwrap(body, callee)
    kind = callee.type
    if isinstance(kind, Method):
        outer = callee.widen
        receiver = replace(
            callee, type=kind.receiver, widen=outer and (lambda wanted: outer(Method(wanted, kind.name)))
        )
        return _call_method(body, receiver, kind.name, given)
    if isinstance(kind, Closure):
        return call_function(body, kind.function, given, closure=callee)
    if isinstance(kind, Signature):
        return closures.call_indirectly(body, callee, given)
    if isinstance(kind, Static):
        if isinstance(kind.entity, Function):
            return call_function(body, kind.entity, given)
        if isinstance(kind.entity, Class | Type):
            return construction.construct(body, kind.entity, given)
        if isinstance(kind.entity, ExceptionClass):
            raise Refusal(f"an exception cannot be kept; write `raise {kind.entity.name}(...)`")
        if kind.entity == Special("replace") and not given.spread:
            return built_ins.replace(body, given)
        raise Refusal(f"{kind} cannot be called in compiled code; do without it")
    if attributes.find_method(kind, "__call__"):
        return _call_method(body, callee, "__call__", given)
    raise Refusal(f"{kind} cannot be called; remove the parentheses")


def _call_method(body: Body, receiver: Value, name: str, given: Arguments) -> Value:
    on_class = isinstance(receiver.type, Static)
    subject = receiver.type.entity if isinstance(receiver.type, Static) else receiver.type
    function = attributes.find_method(subject, name)
    if function is None:
        return call(body, attributes.load(body, receiver, name), given)
    if given.has_no_value:
        return nothing()
    if "staticmethod" in function.decorators:
        return call_function(body, function, given)
    if "classmethod" in function.decorators:
        return call_function(body, function, given.after(Value(Static(subject))), cls=attributes.class_of(subject))
    if on_class and given.positional:
        return _call_method(body, given.positional[0], name, replace(given, positional=given.positional[1:]))
    cls = attributes.class_of(subject)
    return call_function(body, function, given.after(receiver), cls if cls and function.owner in cls.lineage else None)


def call_function(
    body: Body, function: Function, given: Arguments, cls: Class | None = None, closure: Value | None = None
) -> Value:
    """Call a function; with `cls`, as a method of that class whose first argument is the receiver."""
    if "intrinsic" in function.decorators:
        return intrinsics.expand(body, function, given)
    patterns, result = declared_patterns(function, cls)
    values = arguments.match(body, function.qualified_name, function.parameters, given, closure)
    if any(value.type is NEVER for value in values):
        return nothing()
    set_order.check_call(body, function, patterns, values)
    specialisation = Specialisation(body, function, patterns, result, values)
    if closure and isinstance(closure.type, Closure):
        specialisation.bindings |= closure.type.scope.bindings
    if cls and isinstance(values[0].type, Instance):
        specialisation.use_receiver()
    specialisation.infer()
    return run(body, function, specialisation, cls, closure)


def run(
    body: Body, function: Function, specialisation: Specialisation, cls: Class | None, closure: Value | None = None
) -> Value:
    values, result, bindings = specialisation.converted(), specialisation.result, dict(specialisation.bindings)
    if cls and function.owner:
        inherited = inherited_bindings(cls, function.owner)
        bindings |= {name: pattern.substitute(specialisation.bindings) for name, pattern in inherited.items()}
    if not function.module.is_library:
        closures.let_escape(values)
    if "c" in function.decorators:
        return intrinsics.paste_c(body, function, values, result)
    if any(value.stream for value in values) or "inline" in function.decorators:
        answer = functions.inline(body, function, bindings, values, result)
    else:
        closure_type = closure.type if closure and isinstance(closure.type, Closure) else None
        routine = body.program.routine(function, bindings, [value.type for value in values], result, closure_type)
        answer = invoke(body, routine, [closure, *values] if closure else values, specialisation.is_generic)
    if not function.module.is_library:
        body.flow = body.flow.forgetting_shared()
    return replace(answer, widen=specialisation.widener() or answer.widen)


def depend_on(body: Body, routine: Routine, is_generic: bool) -> Type:
    """Make a routine part of the program, and give its result type."""
    is_blamed_on_caller = routine.takes_site and (is_generic or routine.scope.module.is_library)
    if is_blamed_on_caller or not routine.result.fixed:
        body.program.refresh(routine)
    if is_blamed_on_caller:
        routine.verdict.watch(body.routine)
        if routine.refusals and not routine.is_active:
            raise Refusal(routine.refusals[0].message) from routine.refusals[0]
    body.routine.callees[routine] = None
    return routine.result.read(body.routine)


def invoke(body: Body, routine: Routine, values: list[Value], is_generic: bool = False) -> Value:
    kind = depend_on(body, routine, is_generic)
    result = body.temporary(kind)
    codes = [value.code for value in values] + [body.site] * routine.takes_site
    body.emit(f"CALL({', '.join([result.code, routine.name, *codes])});")
    if kind is NONE:
        result.constant = None
    if not routine.scope.module.is_library:
        result.widen = variables.widener(routine.result)
    return result
