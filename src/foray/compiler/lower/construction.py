"""Calls of classes."""

from collections.abc import Callable
from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class, Field
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import built_in
from foray.compiler.lower import applying, arguments, closures, displays, fields, iteration, unions
from foray.compiler.lower.arguments import Matching
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert
from foray.compiler.lower.generics import Specialisation
from foray.compiler.lower.tuples import kept, make_tuple
from foray.compiler.lower.values import Arguments, Value, negation, none, nothing, static
from foray.compiler.types import ANY, NEVER, NONE, Instance, Tuple, Type, Variable, class_of, is_library
from foray.compiler.types.annotations import declared_patterns, field_pattern
from foray.compiler.types.methods import find_method


def construct(body: Body, subject: Class | Type, given: Arguments) -> Value:
    if isinstance(subject, Type) and is_library(subject, "MemoryView") and not body.module.is_own:
        raise Refusal("memoryview() does not compile; use the bytes themselves")
    if (converter := find_method(subject, "_convert")) and converter.module.is_library:
        return applying.apply(body, converter, given)
    cls = class_of(subject)
    if cls is None and isinstance(subject, Tuple):
        return body.call(static(built_in("tuple")), given)
    if cls is None:
        raise Refusal(f"{subject} cannot be called; write the value out")
    if cls.special_base == "TypedDict":
        return body.call(static(built_in("dict")), given)
    if cls.special_base == "Protocol":
        raise body.mistake("TypeError", "Protocols cannot be instantiated")
    if cls.is_enum:
        return body.library("records.member_valued", static(subject), *given.positional)
    if cls.is_named_tuple:
        return _named_tuple(body, subject, cls, given)
    if missing := cls.abstract_methods:
        listed = f"method{'s' * (len(missing) > 1)} {', '.join(map(repr, missing))}"
        raise body.mistake(
            "TypeError", f"Can't instantiate abstract class {cls.name} without an implementation for abstract {listed}"
        )
    pattern = Instance(cls, tuple(Variable(name) for name in cls.variables))
    known = subject.bindings if isinstance(subject, Instance) else {}
    if isinstance(cls.constructor, Class):
        return _with_fields(body, cls.constructor, given, lambda values: _record(body, pattern, known, values))
    if cls.variables:
        return _generic(body, pattern, known, given)
    result = _make(body, pattern, {})
    if cls.held:
        body.method(result, "_hold")
    if cls.is_exception:
        rest = [iteration.iterate(body, given.spread)] if given.spread else []
        fields.store(body, result, "_given", displays.tuple_of(body, [*given.positional, *rest]))
    has_failed = initialise(body, result, cls.constructor, given).type is NEVER
    return nothing() if has_failed and not body.program.is_listing_refusals else result


def _make(body: Body, kind: Type, values: dict[str, Value]) -> Value:
    cls = class_of(kind)
    if cls and cls.captures:
        values = {closures.SURROUNDINGS: closures.surroundings(body, cls), **values}
    return fields.make(body, kind, values)


def initialise(body: Body, target: Value, constructor: Function | Class | None, given: Arguments) -> Value:
    """`__init__`, of the object's class or of one that it is built on."""
    cls = class_of(target.type)
    if isinstance(constructor, Function):
        answer = applying.apply(body, constructor, given.after(target), cls)
        if answer.type is not NEVER:
            body.fail("TypeError", "~__init__() should return None", when=negation(unions.holds(body, answer, [NONE])))
        return answer
    if constructor is None:
        return Matching(body, cls.python_name if cls else "object", [], False).run(given, lambda _: none())

    def set_fields(values: dict[str, Value]) -> Value:
        for name, value in values.items():
            fields.store(body, target, name, value)
        return _finished(body, target)

    return none() if _with_fields(body, constructor, given, set_fields).type is not NEVER else nothing()


def _taken(record: Class) -> list[Field]:
    return [field for field in record.fields.values() if field.options["init"]]


def _named_tuple(body: Body, subject: Class | Type, cls: Class, given: Arguments) -> Value:
    def make(values: list[Value]) -> Value:
        if isinstance(subject, Tuple):
            values = [convert(body, value, item) for value, item in zip(values, subject.items, strict=True)]
        return make_tuple(body, values, cls)

    return Matching(body, f"{cls.name}.__new__", _taken(cls), False).run(given, make)


def _with_fields(body: Body, record: Class, given: Arguments, act: Callable[[dict[str, Value]], Value]) -> Value:
    taken = _taken(record)
    preset = [field for field in record.fields.values() if not field.options["init"] and field.default]

    def with_values(values: list[Value]) -> Value:
        values = [*map(kept, values), *(arguments.default(body, field) for field in preset)]
        return act({field.name: value for field, value in zip(taken + preset, values, strict=True)})

    return Matching(body, f"{record.name}.__init__", taken, False).run(given, with_values)


def _finished(body: Body, record: Value) -> Value:
    has_failed = find_method(record.type, "__post_init__") and body.method(record, "__post_init__").type is NEVER
    return nothing() if has_failed else record


def _record(body: Body, pattern: Instance, known: dict[str, Type], values: dict[str, Value]) -> Value:
    cls = pattern.cls
    patterns = [field_pattern(cls, cls.fields[name]) if cls.variables else ANY for name in values]
    specialisation = Specialisation(body, cls, patterns, pattern, list(values.values()))
    specialisation.bindings |= known
    specialisation.infer()
    if cls.is_exception:
        values = {"_given": make_tuple(body, list(values.values())), **values}
    return replace(_finished(body, _make(body, specialisation.result, values)), widen=specialisation.widener())


def _generic(body: Body, pattern: Instance, known: dict[str, Type], given: Arguments) -> Value:
    """A class of Foray's own whose type variables its `__init__` settles."""
    cls = pattern.cls
    initialiser = cls.methods.get("__init__")
    patterns = declared_patterns(initialiser, cls)[0][1:] if initialiser else []

    def make(*values: Value) -> Value:
        # The object's place among the arguments is held by None until its type is known.
        specialisation = Specialisation(body, cls, [ANY, *patterns], pattern, [Value(NONE), *values])
        specialisation.bindings |= known
        specialisation.infer()
        result, widen = fields.make(body, specialisation.result, {}), specialisation.widener()
        if initialiser:
            specialisation.values[0], specialisation.result_pattern = result, NONE
            applying.run(body, initialiser, specialisation, cls)
            specialisation.result_pattern = pattern
        return replace(result, widen=widen)

    matching = Matching(body, cls.python_name, initialiser.parameters[1:] if initialiser else [], cls.module.is_library)
    return matching.run(given, lambda values: applying.by_cases(body, cls, patterns, values, make))
