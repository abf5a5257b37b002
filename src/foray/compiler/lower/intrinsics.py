"""The functions of library/intrinsics.pyi, which the compiler expands where they are called."""

from __future__ import annotations

import ast
from collections.abc import Callable

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import member_values, members
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import library
from foray.compiler.joins import underlying
from foray.compiler.lower import (
    arguments,
    attributes,
    calls,
    conditions,
    construction,
    conversions,
    derived_json,
    iteration,
)
from foray.compiler.lower.body import Body, Value, none, static
from foray.compiler.types import (
    BOOL,
    INT,
    NONE,
    NUMBERS,
    OMITTED,
    Instance,
    Maybe,
    Static,
    Tuple,
    Type,
    is_reference,
    required,
)

MAX_SHORT_TUPLE = 8

Expansion = Callable[..., Value]
EXPANSIONS: dict[str, Expansion] = {}


def expansion(function: Expansion) -> Expansion:
    EXPANSIONS[function.__name__.removeprefix("_")] = function
    return function


def expand(body: Body, function: Function, given: calls.Arguments) -> Value:
    if function.name in VARIADIC:
        if given.spread:
            raise Refusal(
                f"`*` on a list does not compile for {function.name}; loop over the list", given.spread.origin
            )
        return VARIADIC[function.name](body, given)
    return EXPANSIONS[function.name](body, *arguments.match(body, function.name, function.parameters, given))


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


def _zip(body: Body, given: calls.Arguments) -> Value:
    if given.keywords.keys() - {"strict"}:
        raise Refusal("zip() takes only `strict` by name")
    strict = conditions.truth(body, given.keywords.get("strict", none()))
    sources = [iteration.iterate(body, value) for value in given.positional]
    return iteration.lazy(iteration.zipped(body, sources, body.temporary(BOOL, strict.code)))


def _extreme(name: str) -> Callable[[Body, calls.Arguments], Value]:
    """`min` and `max` take one iterable, or several values."""

    def expand_call(body: Body, given: calls.Arguments) -> Value:
        if len(given.positional) == 2 and not given.keywords:
            return calls.library_call(body, f"reducing.{name}_of_two", *given.positional)
        items = given.positional if len(given.positional) < 2 else [conversions.make_tuple(body, given.positional)]
        return calls.call(body, static(library(f"reducing.{name}_of")), calls.Arguments(items, given.keywords))

    return expand_call


def _call_foreign(body: Body, given: calls.Arguments) -> Value:
    function, *words = (conversions.integer(body, value).code for value in given.positional)
    prototype = f"int64_t (*)({', '.join(['int64_t'] * len(words))})"
    return body.temporary(INT, f"(({prototype})(intptr_t){function})({', '.join(words)})")


VARIADIC = {"zip": _zip, "min": _extreme("min"), "max": _extreme("max"), "call_foreign": _call_foreign}


@expansion
def _enumerate(body: Body, items: Value, start: Value) -> Value:
    return iteration.lazy(iteration.numbered(body, iteration.iterate(body, items), start))


@expansion
def _iter(body: Body, items: Value) -> Value:
    return iteration.lazy(iteration.iterate(body, items))


@expansion
def _len(body: Body, sized: Value) -> Value:
    sized = conversions.plain(body, sized)
    if isinstance(sized.type, Tuple):
        return conversions.constant(body, len(sized.type.items))
    if isinstance(sized.type, Static) and _class_of(sized).is_enum:
        return conversions.constant(body, len(members(_class_of(sized))))
    if not attributes.find_method(sized.type, "__len__"):
        raise Refusal(f"{sized.type} has no length; for an iterator, write sum(1 for ...)", sized.origin)
    return calls.method(body, sized, "__len__")


@expansion
def _hash(body: Body, value: Value) -> Value:
    if not (body.scope.function and body.scope.function.name == "__hash__"):
        raise Refusal("hash() cannot match CPython's, so it compiles only in `__hash__`; use the value itself as a key")
    return calls.library_call(body, "hashing.hash_of", value)


@expansion
def _isinstance(body: Body, value: Value, classes: Value) -> Value:
    """Known at build time, but for whether an optional value is None."""
    options = classes.type.items if isinstance(classes.type, Tuple) else (classes.type,)
    if not all(isinstance(option, Static) for option in options):
        raise Refusal("isinstance() needs a class, or a tuple of classes", classes.origin)
    matches = any(_is_a(required(value.type), option.entity) for option in options if isinstance(option, Static))
    if matches and isinstance(value.type, Maybe):
        return body.temporary(BOOL, conversions.is_some(value))
    return conditions.known(matches)


def _is_a(kind: Type, wanted: object) -> bool:
    cls, wanted_class = attributes.class_of(kind), attributes.class_of(wanted)
    if isinstance(kind, Tuple) and wanted_class is library("sequences.VarTuple"):
        return True
    if wanted in (kind, underlying(kind)) or (kind, wanted) == (BOOL, INT):
        return True
    return cls is not None and wanted_class in cls.lineage


def _class_of(value: Value) -> Class:
    cls = attributes.class_of(value.type.entity if isinstance(value.type, Static) else value.type)
    if cls is None:
        raise Refusal(f"{value.type} is not a class, or an object of one", value.origin)
    return cls


@expansion
def _refuse(body: Body, message: Value, subjects: Value) -> Value:
    raise Refusal(message.constant.format(*subjects.type.parts()))


@expansion
def _given(body: Body, argument: Value) -> Value:
    return conditions.known(argument.type is not OMITTED)


@expansion
def _is_iterator(body: Body, value: Value) -> Value:
    return conditions.known(value.stream is not None)


@expansion
def _is_fixed_tuple(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Tuple))


@expansion
def _is_short_tuple(body: Body, value: Value) -> Value:
    kind = value.type
    return conditions.known(isinstance(kind, Tuple) and (len(kind.items) <= MAX_SHORT_TUPLE or not kind.is_uniform))


@expansion
def _is_empty_tuple(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Tuple) and not value.type.items)


@expansion
def _is_enum(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Instance) and value.type.cls.is_enum)


@expansion
def _has_method(body: Body, value: Value, name: Value) -> Value:
    return conditions.known(attributes.find_method(value.type, name.constant) is not None)


@expansion
def _same_class(body: Body, one: Value, other: Value) -> Value:
    return conditions.known(attributes.class_of(one.type) is attributes.class_of(other.type))


@expansion
def _same_object(body: Body, one: Value, other: Value) -> Value:
    if one.type == other.type and is_reference(one.type):
        return Value(BOOL, f"({one.code} == {other.code})")
    return conditions.known(False)


@expansion
def _as_int(body: Body, value: Value) -> Value:
    return conversions.integer(body, value)


@expansion
def _operand(body: Body, value: Value) -> Value:
    return conversions.plain(body, value)


@expansion
def _blank(body: Body, like: Value) -> Value:
    return construction.allocate(body, like.type)


@expansion
def _type_name(body: Body, value: Value) -> Value:
    return conversions.constant(body, _class_of(value).python_name)


def _field_names(value: Value, option: Value) -> list[str]:
    return [name for name, field in _class_of(value).fields.items() if field.options[option.constant]]


@expansion
def _field_labels(body: Body, record: Value, option: Value) -> Value:
    return conversions.constant(body, tuple(_field_names(record, option)))


@expansion
def _field_values(body: Body, record: Value, option: Value) -> Value:
    return conversions.make_tuple(
        body, [attributes.load_field(body, record, name) for name in _field_names(record, option)]
    )


@expansion
def _member_index(body: Body, member: Value) -> Value:
    return Value(INT, f"(int64_t){member.code}")


@expansion
def _member_names(body: Body, enum: Value) -> Value:
    return conversions.constant(body, tuple(_class_of(enum).own.attributes))


@expansion
def _member_value(body: Body, member: Value) -> Value:
    return conversions.enum_value(body, member)


@expansion
def _named_members(body: Body, enum: Value) -> Value:
    cls = _class_of(enum)
    values = member_values(cls)
    by_index = {member.index: member for member in members(cls)}
    return conversions.constant(body, tuple(by_index[values.index(value)] for value in values))


@expansion
def _json_codec(body: Body, subject: Value) -> Value:
    kind = subject.type.entity if isinstance(subject.type, Static) else subject.type
    if not isinstance(kind, Type):
        raise Refusal("JSON needs an exact type, such as `list[int]`", subject.origin)
    return static(derived_json.codec(body.program, kind))


@expansion
def _zeroed(body: Body, kind: Value) -> Value:
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    return body.placeholder(kind.type.entity)


@expansion
def _field_of(body: Body, record: Value, name: Value) -> Value:
    return attributes.load_field(body, record, name.constant)


@expansion
def _field_default(body: Body, kind: Value, name: Value) -> Value:
    return arguments.default(body, _class_of(kind).name, _class_of(kind).fields[name.constant])


@expansion
def _same_type(body: Body, one: Value, other: Value) -> Value:
    return conditions.known(one.type == other.type)


@expansion
def _from_fields(body: Body, kind: Value, fields: Value) -> Value:
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    result = construction.allocate(body, kind.type.entity)
    for name, value in zip(_class_of(kind).fields, conversions.tuple_items(body, fields), strict=True):
        attributes.field_storage(body, result, name).store(body, value)
    return result


@expansion
def _can_order(body: Body, one: Value, other: Value) -> Value:
    kinds = [underlying(required(value.type)) for value in (one, other)]
    has_method = any(attributes.find_method(kind, name) for kind in kinds for name in ("__lt__", "__gt__"))
    return conditions.known(NONE not in kinds and (has_method or all(kind in NUMBERS for kind in kinds)))
