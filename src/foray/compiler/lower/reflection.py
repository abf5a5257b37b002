"""What the library can ask about a type, and do with any object. See `calls._expand`."""

import ast
import builtins
from dataclasses import replace

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import member_values, members
from foray.compiler.lower import arguments, conversions, derived_json, fields, generators, set_order
from foray.compiler.lower.body import Body
from foray.compiler.lower.class_attributes import subject_of
from foray.compiler.lower.tuples import make_tuple
from foray.compiler.lower.values import (
    Arguments,
    Value,
    computed,
    constant,
    known,
    negation,
    none,
    nothing,
    placeholder,
    static,
)
from foray.compiler.types import (
    BOOL,
    INT,
    NEVER,
    NONE,
    NUMBERS,
    OMITTED,
    Generator,
    Instance,
    Static,
    Tuple,
    Type,
    class_of,
    is_library,
    is_reference,
    methods,
    python_name,
    underlying,
)
from foray.compiler.types.annotations import class_type
from foray.compiler.types.methods import find_method

MAX_SHORT_TUPLE = 8

as_int, operand, member_value = conversions.integer, conversions.plain, conversions.enum_value
resume, returned = generators.resume, generators.take_result


def _class_of(value: Value) -> Class:
    cls = class_of(subject_of(value.type))
    if cls is None:
        raise Refusal(f"{value.type} is not a class, or an object of one", value.origin)
    return cls


def refuse(body: Body, call: Arguments) -> Value:
    message, *subjects = call.positional
    raise Refusal(message.constant.format(*(subject.type for subject in subjects)))


def halt(body: Body, exception: Value, message: Value) -> Value:
    body.halt(_class_of(exception).name, message.constant if isinstance(message.constant, str) else message)
    return nothing()


def given(body: Body, argument: Value) -> Value:
    return known(argument.type is not OMITTED)


def has_one_type(body: Body, value: Value) -> Value:
    return known(len(body.options(value.type)) == 1)


def is_generator(body: Body, value: Value) -> Value:
    return known(value.stream is not None or isinstance(value.type, Generator))


def has_result(body: Body, generator: Value) -> Value:
    if generator.stream:
        return known(False)
    return known(generators.field(body, generator, "returned").slot.read(body.draft) is not NONE)


def is_fixed_tuple(body: Body, value: Value) -> Value:
    return known(isinstance(value.type, Tuple))


def is_short_tuple(body: Body, value: Value) -> Value:
    kind = value.type
    return known(isinstance(kind, Tuple) and (len(kind.items) <= MAX_SHORT_TUPLE or not kind.is_uniform))


def is_empty_tuple(body: Body, value: Value) -> Value:
    if is_library(value.type, "VarTuple"):
        return computed(BOOL, "==", body.method(value, "__len__"), constant(0))
    return known(isinstance(value.type, Tuple) and not value.type.items)


def shows_as_value(body: Body, member: Value) -> Value:
    return known(_class_of(member).shows_as_value)


def has_method(body: Body, value: Value, name: Value) -> Value:
    return known(find_method(value.type, name.constant) is not None)


def has_users_method(body: Body, value: Value, name: Value) -> Value:
    return known(methods.has_users_method(value.type, name.constant))


def is_plain_object(body: Body, value: Value) -> Value:
    kind = value.type
    return known(isinstance(kind, Instance) and kind.cls.on_heap and not kind.cls.module.is_library)


def hashes_by_address(body: Body, value: Value) -> Value:
    return known(set_order.hashes_by_address(body, value.type))


def can_tie(body: Body, value: Value) -> Value:
    return known(set_order.can_tie(body, value.type))


def has_loose_order(body: Body, items: Value, is_ranked: Value) -> Value:
    item = items.type.parts()[0]
    return known(set_order.has_loose_order(body, item if is_ranked.type is NONE else (*item.parts(), item)[0]))


def is_caught(body: Body, exception: Value) -> Value:
    return known(body.program.may_catch(_class_of(exception), body.draft))


def note(body: Body, value: Value, fact: Value) -> Value:
    body.program.facts[fact.constant, value.type.parts()].establish()
    return none()


def is_noted(body: Body, value: Value, fact: Value) -> Value:
    return known(body.program.facts[fact.constant, value.type.parts()].read(body.draft))


def is_constant_among(body: Body, text: Value, letters: Value) -> Value:
    if not isinstance(text.constant, str):
        raise Refusal("this code must be a constant; write it in the call", text.origin)
    return known(text.constant in letters.constant)


def object_at(body: Body, like: Value, address: Value) -> Value:
    result = body.register(like.type)
    body.emit(ir.Primitive(result, (address.code, body.site), "bytes_at"))
    return Value(like.type, result)


def copy_fields(body: Body, source: Value, target: Value, copier: Value) -> Value:
    assert isinstance(source.type, Instance)
    for name in body.program.field_names(source.type, body.draft):
        field, done = fields.storage(body, source, name), body.label()
        body.jump(done, negation(field.is_set(body)))
        if (value := body.attempt(field.load, body)).type is not NEVER:
            fields.store(body, target, name, body.attempt(body.call, copier, Arguments([value])))
        body.place(done)
    return none()


def same_class(body: Body, one: Value, other: Value) -> Value:
    return known(class_of(one.type) is class_of(other.type))


def same_object(body: Body, one: Value, other: Value) -> Value:
    return computed(BOOL, "==", one, other) if one.type is other.type and is_reference(one.type) else known(False)


def blank(body: Body, like: Value) -> Value:
    return fields.make(body, like.type, {})


def type_name(body: Body, value: Value) -> Value:
    return constant(python_name(value.type))


def record_name(body: Body, record: Value) -> Value:
    cls = _class_of(record)
    return constant(cls.python_name if cls.is_named_tuple else cls.full_name)


def is_dataclass(body: Body, value: Value) -> Value:
    return known(isinstance(value.type, Instance) and value.type.cls.record is not None)


def held_class(body: Body, holder: Value) -> Value:
    return static(_class_of(holder).held)


def class_title(body: Body, value: Value) -> Value:
    entity = subject_of(value.type)
    if not isinstance(value.type, Static) or not isinstance(entity, (Class, Type)):
        return none()
    cls = class_of(entity)
    if cls is None or (cls.module.is_library and hasattr(builtins, cls.python_name)):
        return constant(f"<class '{cls.python_name if cls else python_name(entity)}'>")  # type: ignore[arg-type]
    if cls.is_enum:
        return constant(f"<enum '{cls.name}'>")
    name = cls.python_name if "named" in cls.decorators else cls.full_name
    return none() if cls.module.is_library else constant(f"<class '{cls.module.name}.{name}'>")


def _field_names(value: Value, option: Value) -> list[str]:
    cls = _class_of(value)
    declared = (field for field in (cls.record or cls).fields.values() if isinstance(field.node, ast.AnnAssign))
    return [field.name for field in declared if field.options.get(option.constant, True)]


def field_labels(body: Body, record: Value, option: Value) -> Value:
    return constant(tuple(_field_names(record, option)))


def field_values(body: Body, record: Value, option: Value) -> Value:
    return make_tuple(body, [fields.load(body, record, name) for name in _field_names(record, option)])


def member_index(body: Body, member: Value) -> Value:
    return computed(INT, "cast", member)


def member_names(body: Body, enum: Value) -> Value:
    return constant(tuple(_class_of(enum).own.attributes))


def named_members(body: Body, enum: Value) -> Value:
    cls = _class_of(enum)
    values = member_values(cls)
    by_index = {member.index: member for member in members(cls)}
    return constant(tuple(by_index[values.index(value)] for value in values))


def json_codec(body: Body, subject: Value) -> Value:
    kind = subject_of(subject.type)
    kind = class_type(kind, []) if isinstance(kind, Class) else kind
    if not isinstance(kind, Type) or not kind.is_concrete:
        raise Refusal("JSON needs an exact type, such as `list[int]`", subject.origin)
    return static(derived_json.codec(body.program, kind))


def zeroed(body: Body, kind: Value) -> Value:
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    return placeholder(kind.type.entity)


def field_of(body: Body, record: Value, name: Value) -> Value:
    # JSON only reads a field, so a copy in the type of its annotation will do.
    return replace(fields.load(body, record, name.constant), is_fresh=True)


def copyable(body: Body, value: Value) -> Value:
    return replace(value, is_fresh=True, widen=None)


def field_default(body: Body, kind: Value, name: Value) -> Value:
    return arguments.default(body, _class_of(kind).fields[name.constant])


def same_type(body: Body, one: Value, other: Value) -> Value:
    return known(one.type is other.type)


def from_fields(body: Body, call: Arguments) -> Value:
    kind, *values = call.positional
    assert isinstance(kind.type, Static) and isinstance(kind.type.entity, Type)
    return fields.make(body, kind.type.entity, dict(zip(_class_of(kind).fields, values, strict=True)))


def can_order(body: Body, one: Value, other: Value) -> Value:
    kinds = [underlying(value.type) for value in (one, other)]
    has_method = any(find_method(kind, name) for kind in kinds for name in ("__lt__", "__gt__"))
    return known(NONE not in kinds and (has_method or all(kind in NUMBERS for kind in kinds)))


def throw_into(body: Body, generator: Value, error: Value) -> Value:
    generators.field(body, generator, "thrown").store(body, error)
    return generators.resume(body, generator, none())


def state_of(body: Body, generator: Value) -> Value:
    return body.load(INT, "state", generator.code)


def set_state(body: Body, generator: Value, state: Value) -> Value:
    body.emit(ir.Store(None, (generator.code, state.code), "state"))
    return none()
