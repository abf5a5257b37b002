"""Calls of classes."""

from __future__ import annotations

from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import declared_patterns, field_pattern
from foray.compiler.front.classes import Class
from foray.compiler.joins import settle
from foray.compiler.lower import arguments, attributes, calls, conversions, set_order
from foray.compiler.lower.body import Body, Value, nothing, static
from foray.compiler.lower.generics import Specialisation
from foray.compiler.types import ANY, NEVER, NONE, Instance, Tuple, Type, Variable, is_library


def construct(body: Body, subject: Class | Type, given: calls.Arguments) -> Value:
    if isinstance(subject, Type) and is_library(subject, "MemoryView") and not body.scope.module.is_own:
        raise Refusal("memoryview() does not compile; use the bytes themselves")
    if converter := attributes.find_method(subject, "_convert"):
        return calls.call_function(body, converter, given)
    cls = attributes.class_of(subject)
    if cls is None:
        raise Refusal(f"{subject} cannot be called; write the value out")
    if cls.is_enum:
        return calls.library_call(body, "records.member_valued", static(subject), *given.positional)
    if isinstance(subject, Tuple):
        values = arguments.match(body, cls.name, list(cls.fields.values()), given)
        items = [conversions.convert(body, value, item) for value, item in zip(values, subject.items, strict=True)]
        return conversions.make_tuple(body, items, subject)
    pattern = Instance(cls, tuple(Variable(name) for name in cls.variables))
    known = subject.bindings if isinstance(subject, Instance) else {}
    return (_record if cls.is_record else _plain)(body, pattern, known, given)


def allocate(body: Body, kind: Type) -> Value:
    """An object with no field set."""
    assert isinstance(kind, Instance)
    if not kind.cls.on_heap:
        return body.temporary(kind, body.placeholder(kind).code)
    result = body.temporary(kind)
    body.emit(f"NEW({result.code}, {body.site}); *{result.code} = ({body.layout.struct_name(kind)}){{}};")
    return result


def _record(body: Body, pattern: Instance, known: dict[str, Type], given: calls.Arguments) -> Value:
    cls = pattern.cls
    taken = [field for field in cls.fields.values() if field.options["init"]]
    preset = [field for field in cls.fields.values() if not field.options["init"] and field.default]
    values = arguments.match(body, cls.name, taken, given) + [
        arguments.default(body, cls.name, field) for field in preset
    ]
    if any(value.type is NEVER for value in values):
        return nothing()
    patterns = [settle(field_pattern(cls, field)) if cls.variables else ANY for field in taken + preset]
    specialisation = Specialisation(body, cls, patterns, pattern, values)
    specialisation.bindings |= known
    specialisation.infer()
    result = allocate(body, specialisation.result)
    for field, value in zip(taken + preset, values, strict=True):
        attributes.field_storage(body, result, field.name).store(body, value)
    if "__post_init__" in cls.methods:
        calls.method(body, result, "__post_init__")
    return replace(result, widen=specialisation.widener())


def _plain(body: Body, pattern: Instance, known: dict[str, Type], given: calls.Arguments) -> Value:
    cls = pattern.cls
    initialiser = cls.methods.get("__init__")
    parameters = initialiser.parameters[1:] if initialiser else []
    patterns = declared_patterns(initialiser, cls)[0][1:] if initialiser else []
    values = arguments.match(body, cls.python_name, parameters, given)
    if any(value.type is NEVER for value in values):
        return nothing()
    # The object's place among the arguments is held by None until its type is known.
    specialisation = Specialisation(body, cls, [ANY, *patterns], pattern, [Value(NONE), *values])
    specialisation.bindings |= known
    specialisation.infer()
    result = allocate(body, specialisation.result)
    widen = specialisation.widener()
    if initialiser:
        specialisation.values[0], specialisation.result_pattern = result, NONE
        set_order.check_call(body, initialiser, specialisation.patterns, specialisation.values)
        calls.run(body, initialiser, specialisation, cls)
        specialisation.result_pattern = pattern
    return replace(result, widen=widen)
