"""What the library can ask about a type, and do with any object. See `intrinsics`."""

from __future__ import annotations

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import member_values, members
from foray.compiler.joins import underlying
from foray.compiler.lower import (
    arguments,
    attributes,
    calls,
    conditions,
    construction,
    conversions,
    derived_json,
)
from foray.compiler.lower.body import Body, Value, static
from foray.compiler.types import (
    BOOL,
    INT,
    NONE,
    NUMBERS,
    OMITTED,
    Instance,
    Static,
    Tuple,
    Type,
    is_reference,
    required,
)

MAX_SHORT_TUPLE = 8


def _class_of(value: Value) -> Class:
    cls = attributes.class_of(value.type.entity if isinstance(value.type, Static) else value.type)
    if cls is None:
        raise Refusal(f"{value.type} is not a class, or an object of one", value.origin)
    return cls


def refuse(body: Body, call: calls.Arguments) -> Value:
    message, *subjects = call.positional
    raise Refusal(message.constant.format(*(subject.type for subject in subjects)))


def given(body: Body, argument: Value) -> Value:
    return conditions.known(argument.type is not OMITTED)


def is_iterator(body: Body, value: Value) -> Value:
    return conditions.known(value.stream is not None)


def is_fixed_tuple(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Tuple))


def is_short_tuple(body: Body, value: Value) -> Value:
    kind = value.type
    return conditions.known(isinstance(kind, Tuple) and (len(kind.items) <= MAX_SHORT_TUPLE or not kind.is_uniform))


def is_empty_tuple(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Tuple) and not value.type.items)


def is_enum(body: Body, value: Value) -> Value:
    return conditions.known(isinstance(value.type, Instance) and value.type.cls.is_enum)


def has_method(body: Body, value: Value, name: Value) -> Value:
    return conditions.known(attributes.find_method(value.type, name.constant) is not None)


def same_class(body: Body, one: Value, other: Value) -> Value:
    return conditions.known(attributes.class_of(one.type) is attributes.class_of(other.type))


def same_object(body: Body, one: Value, other: Value) -> Value:
    if one.type == other.type and is_reference(one.type):
        return Value(BOOL, f"({one.code} == {other.code})")
    return conditions.known(False)


def as_int(body: Body, value: Value) -> Value:
    return conversions.integer(body, value)


def operand(body: Body, value: Value) -> Value:
    return conversions.plain(body, value)


def blank(body: Body, like: Value) -> Value:
    return construction.allocate(body, like.type)


def type_name(body: Body, value: Value) -> Value:
    return conversions.constant(body, _class_of(value).python_name)


def _field_names(value: Value, option: Value) -> list[str]:
    return [name for name, field in _class_of(value).fields.items() if field.options[option.constant]]


def field_labels(body: Body, record: Value, option: Value) -> Value:
    return conversions.constant(body, tuple(_field_names(record, option)))


def field_values(body: Body, record: Value, option: Value) -> Value:
    return conversions.make_tuple(
        body, [attributes.load_field(body, record, name) for name in _field_names(record, option)]
    )


def member_index(body: Body, member: Value) -> Value:
    return Value(INT, f"(int64_t){member.code}")


def member_names(body: Body, enum: Value) -> Value:
    return conversions.constant(body, tuple(_class_of(enum).own.attributes))


def member_value(body: Body, member: Value) -> Value:
    return conversions.enum_value(body, member)


def named_members(body: Body, enum: Value) -> Value:
    cls = _class_of(enum)
    values = member_values(cls)
    by_index = {member.index: member for member in members(cls)}
    return conversions.constant(body, tuple(by_index[values.index(value)] for value in values))


def json_codec(body: Body, subject: Value) -> Value:
    kind = subject.type.entity if isinstance(subject.type, Static) else subject.type
    if not isinstance(kind, Type):
        raise Refusal("JSON needs an exact type, such as `list[int]`", subject.origin)
    return static(derived_json.codec(body.program, kind))


def zeroed(body: Body, kind: Value) -> Value:
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    return body.placeholder(kind.type.entity)


def field_of(body: Body, record: Value, name: Value) -> Value:
    return attributes.load_field(body, record, name.constant)


def field_default(body: Body, kind: Value, name: Value) -> Value:
    return arguments.default(body, _class_of(kind).name, _class_of(kind).fields[name.constant])


def same_type(body: Body, one: Value, other: Value) -> Value:
    return conditions.known(one.type == other.type)


def from_fields(body: Body, call: calls.Arguments) -> Value:
    kind, *fields = call.positional
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    result = construction.allocate(body, kind.type.entity)
    for name, value in zip(_class_of(kind).fields, fields, strict=True):
        attributes.field_storage(body, result, name).store(body, value)
    return result


def can_order(body: Body, one: Value, other: Value) -> Value:
    kinds = [underlying(required(value.type)) for value in (one, other)]
    has_method = any(attributes.find_method(kind, name) for kind in kinds for name in ("__lt__", "__gt__"))
    return conditions.known(NONE not in kinds and (has_method or all(kind in NUMBERS for kind in kinds)))
