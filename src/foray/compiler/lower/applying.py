"""Calls a function whose code is known, in the version for these arguments' types."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from foray.compiler import ir, types
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.lower import closures, fields, functions, generators, linking
from foray.compiler.lower.arguments import Matching
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import fit
from foray.compiler.lower.generics import Specialisation, takes_one_type
from foray.compiler.lower.merging import split, split_all
from foray.compiler.lower.program import Draft
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Arguments, Value, constant, none, nothing, widener
from foray.compiler.types import NEVER, NONE, Closure, Instance, Type, class_of, options_of, required, stored_as
from foray.compiler.types.annotations import declared_patterns, inherited_bindings


def apply(
    body: Body, function: Function, given: Arguments, cls: Class | None = None, closure: Value | None = None
) -> Value:
    """With `cls`, as a method of that class whose first argument is the receiver."""
    matching = Matching(body, function.qualified_name, function.parameters, function.module.is_library, closure)
    if not function.module.is_own:
        return matching.run(given, lambda values: _apply_users(body, function, values, closure))
    patterns, result = declared_patterns(function, cls)

    def specialised(*values: Value) -> Value:
        specialisation = Specialisation(body, function, patterns, result, list(values))
        if closure and isinstance(closure.type, Closure):
            specialisation.bindings |= body.program.scopes[closure.type.scope].bindings
        if cls and isinstance(values[0].type, Instance):
            specialisation.use_receiver()
        specialisation.infer()
        return run(body, function, specialisation, cls, closure)

    return matching.run(given, lambda values: by_cases(body, function, patterns, values, specialised))


def by_cases(
    body: Body, callee: Function | Class, patterns: list[Type], values: list[Value], act: Callable[..., Value]
) -> Value:
    def as_containers(*cases: Value) -> Value:
        return act(*map(partial(_held, body), cases, patterns))

    chosen = [callee.module.is_library and takes_one_type(pattern) for pattern in patterns]
    return split_all(body, values, as_containers, chosen)


def _held(body: Body, value: Value, pattern: Type) -> Value:
    """Where Foray's own code asks for a container, an object of a user's class built on one gives the container."""
    held = value.type.cls.held if isinstance(value.type, Instance) else None
    is_asked_for = isinstance(held, Class) and any(class_of(option) in held.lineage for option in options_of(pattern))
    return fields.load(body, value, "_held") if is_asked_for else value


def _apply_users(body: Body, function: Function, values: list[Value], closure: Value | None) -> Value:
    if isinstance(cls := function.owner, Class) and cls.captures and closure is None:
        around = closures.surroundings(body, cls, *values[:1])
        return split(
            body, around, lambda case: _apply_users(body, function, values, closures.as_method(case, function))
        )
    linking.let_escape(body, *values)
    slots = [Slot(kept(value).type) for value in values]
    draft = body.program.draft(function, {}, slots, Slot(), _type_of(closure), body.draft)
    answer = _enter(body, draft, values, closure)
    return replace(answer, widen=None if function.is_generator else widener(draft.result))


def _type_of(closure: Value | None) -> Closure | None:
    return closure.type if closure and isinstance(closure.type, Closure) else None


def _enter(body: Body, draft: Draft, values: list[Value], closure: Value | None, is_generic: bool = False) -> Value:
    for slot, value in zip(draft.parameters, values, strict=True):
        slot.accept(value.type)
    linking.depend_on(body, draft, is_generic)
    # The callee may have found that a container which it is given must hold more.
    values = [
        value if slot.fixed else fit(body, value, slot) for value, slot in zip(values, draft.parameters, strict=True)
    ]
    if draft.function and draft.function.is_generator:
        return generators.start(body, draft, values, closure)
    return linking.invoke(body, draft, [closure, *values] if closure else values, draft.result.read(body.draft))


def run(
    body: Body, function: Function, specialisation: Specialisation, cls: Class | None, closure: Value | None = None
) -> Value:
    """Call a function of Foray's own."""
    converted, result, bindings = specialisation.converted(), specialisation.result, dict(specialisation.bindings)
    values = [value for value, _ in converted]
    if cls and cls.module.is_library and cls.variables:
        bindings["Self"] = values[0].type
    if cls and function.owner:
        inherited = inherited_bindings(cls, function.owner)
        bindings |= {name: pattern.substitute(specialisation.bindings) for name, pattern in inherited.items()}
    if not function.module.is_library:
        linking.let_escape(body, *values)
    if "primitive" in function.decorators:
        return _primitive(body, function.name, values, result)
    widen = specialisation.widener()
    if (any(value.stream for value in values) or "inline" in function.decorators) and not function.is_generator:
        answer = functions.inline(body, function, bindings, values, result)
        return replace(answer, widen=widen or answer.widen)
    slots = [Slot(kept(value).type, fixed=is_fixed) for value, is_fixed in converted]
    if function.is_generator:
        return _enter(body, body.program.draft(function, bindings, slots, Slot(), _type_of(closure)), values, closure)
    # A result that must hold more is another version's, so that the function's other callers are not affected.
    wanted = body.slot("result", function, *(slot.type.family for slot in slots))
    outcome = Slot.declared(result) if result.is_concrete else Slot(wanted.read(body.draft))
    draft = body.program.draft(function, bindings, slots, outcome, _type_of(closure))
    answer = _enter(body, draft, values, closure, not all(slot.fixed for slot in slots) or bool(bindings))
    if not result.is_concrete:
        return replace(answer, widen=wanted.accept)
    if (
        widen is None
        and function.module.is_library
        and types.is_library(answer.type, "List")
        and specialisation.result_pattern.is_concrete
    ):
        # Such as the words that `split` gives, which no one else has.
        return replace(fit(body, replace(answer, is_fresh=True), wanted), widen=wanted.accept)
    answer.widen = widen
    return answer


def _primitive(body: Body, name: str, values: list[Value], kind: Type) -> Value:
    if name == "address" and not types.is_reference(stored_as(required(values[0].type))):
        return constant(0)
    target = None if kind is NONE else body.register(kind)
    body.emit(ir.Primitive(target, (*(value.code for value in values), body.site), name))
    return nothing() if kind is NEVER else Value(kind, target) if target else none()
