"""Converts values from one type to another.

Between inferred types nothing changes but the form. Only where an annotation of Foray's own asks for it does an int
become a float, an IntEnum an int, or a NamedTuple a plain tuple.
"""

from collections.abc import Callable
from dataclasses import replace

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, member_values
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import library
from foray.compiler.lower import linking, unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.tuples import item_at, kept, make_tuple, tuple_items
from foray.compiler.lower.values import (
    Arguments,
    Unreachable,
    Value,
    computed,
    constant,
    demand,
    demander,
    inside,
    known,
    placeholder,
    static,
    wrapped_as,
)
from foray.compiler.types import (
    BOOL,
    DYNAMIC,
    FLOAT,
    INT,
    NEVER,
    NONE,
    Instance,
    Signature,
    Tuple,
    Type,
    built_in_type,
    is_enum,
    is_function,
    is_library,
    is_union,
    python_name,
    stored_as,
    underlying,
)
from foray.compiler.types.joins import join_all, relative, same_shape, shallow, stored_in
from foray.compiler.types.methods import find_method

WIDER_NUMBERS = ((BOOL, INT), (INT, FLOAT), (BOOL, FLOAT))


def fit(body: Body, value: Value, slot: Slot) -> Value:
    """Widen the slot to hold the value, and convert the value to the slot's type."""
    slot.accept(kept(value).type)
    return convert(body, value, slot.read(body.draft))


def convert(body: Body, value: Value, target: Type) -> Value:
    source = value.type
    if source is target:
        return value
    if source is NEVER:
        return placeholder(target)
    kept(value)
    if target is DYNAMIC:
        linking.let_escape(body, value)
        for option in body.options(source):
            body.program.dynamic.accept(shallow(option))
    if is_union(source):
        return _from_union(body, value, target)
    if is_union(target):
        option = _option_for(body, source, target)
        inner = convert(body, value, option)
        if stored_in(target, option) is not option:
            inner = body.call(static(stored_in(target, option)), Arguments([inner]))
        return Value(target, ir.Operation(target, "wrap", (inner.code,), inner.type), widen=demander(value))
    if (source, target) in WIDER_NUMBERS:
        return computed(target, "cast", value)
    if underlying(source) is not source and not is_enum(target):
        return convert(body, plain(body, value), target)
    if isinstance(target, Signature) and (is_function(source) or find_method(source, "__call__")):
        return _to_callable(body, value, target)
    if converted := _between_tuples(body, value, target):
        return converted
    if same_shape(source, target) and stored_as(source) is not source:
        return wrapped_as(target, convert(body, inside(value), target.parts()[0]))
    if same_shape(source, target):
        demand(value, target)
        if value.widen and body.draft.is_stale:
            return placeholder(target)
        if (value.is_fresh and is_library(source, "List")) or is_library(source, "VarTuple"):
            copy = replace(body.library("lists.converted", static(target.parts()[0]), value), widen=None)
            return copy if is_library(source, "List") else body.call(static(target), Arguments([copy]))
    if body.module.is_library:
        _raise_if_surely_wrong(body, source, target)
    raise Refusal(f"this is {source} where {target} is needed{_advice(source, target)}", value.origin)


def for_library(body: Body, value: Value, target: Type) -> Value:
    """An argument of a built-in."""
    if is_union(value.type) and not is_union(target):
        return _by_cases(body, value, target, for_library)
    _raise_if_surely_wrong(body, value.type, target)
    return convert(body, value, target)


def _raise_if_surely_wrong(body: Body, source: Type, target: Type) -> None:
    text = built_in_type("str")
    is_built_in = (
        source is NONE or isinstance(source, Tuple) or any(is_library(source, name) for name in ("List", "Table"))
    )
    is_wrong = {INT: source in (text, FLOAT), FLOAT: source is text, text: source in (INT, FLOAT, BOOL)}
    if target in is_wrong and (is_built_in or is_wrong[target]):
        name = python_name(source)
        if target is INT:
            body.fail("TypeError", f"'{name}' object cannot be interpreted as an integer")
        else:
            body.fail("TypeError", f"must be real number, not {name}" if target is FLOAT else "~a str is needed")
        raise Unreachable


def _option_for(body: Body, source: Type, target: Type) -> Type:
    options = body.options(target)
    if found := relative(shallow(source), body.program.dynamic.type) if target is DYNAMIC else relative(source, target):
        return found
    for option in options:
        is_boxed = isinstance(option, Signature) and source is not NONE
        is_plainer = isinstance(source, Tuple) and option.family == Tuple(()).family
        if is_boxed or is_plainer or (underlying(source), option) in WIDER_NUMBERS or underlying(source) is option:
            return option
    raise Refusal(f"this is {source} where {target} is needed{_advice(source, target)}")


def _from_union(body: Body, value: Value, target: Type) -> Value:
    options = body.options(value.type)
    is_boxed = any(unions.has_boxes(union, options) for union in (value.type, target))
    if is_union(target) and set(options) <= set(body.options(target)) and not is_boxed:
        return body.copy(Value(target, unions.retagged(value, target), widen=value.widen))
    return _by_cases(body, value, target, convert)


def _by_cases(body: Body, value: Value, target: Type, change: Callable[[Body, Value, Type], Value]) -> Value:
    result, end = body.register(target), body.label()

    def finish(answer: Value) -> None:
        body.set(result, answer)
        body.jump(end)

    unions.dispatch(body, value, lambda case: change(body, case, target), finish, "TypeError")
    body.place(end)
    if body.is_dead:
        raise Unreachable
    return Value(target, result, widen=demander(value))


def _between_tuples(body: Body, value: Value, target: Type) -> Value | None:
    source = value.type
    if isinstance(target, Tuple) and not target.cls and is_library(source, "VarTuple"):
        body.library("lists.expect_length", value, constant(len(target.items)), known(True), known(True))
        items = [body.method(value, "__getitem__", constant(index)) for index in range(len(target.items))]
        return convert(body, make_tuple(body, items), target)
    if not isinstance(source, Tuple):
        return None
    if isinstance(target, Tuple) and len(source.items) == len(target.items) and target.cls in (None, source.cls):
        items = [convert(body, item, part) for item, part in zip(tuple_items(body, value), target.items, strict=True)]
        return make_tuple(body, items, target.cls)
    if is_library(target, "VarTuple"):
        alike = convert(body, value, Tuple(target.parts() * len(source.items)))
        return body.call(static(target), Arguments([alike]))
    return None


def _to_callable(body: Body, value: Value, signature: Signature) -> Value:
    """Box any callable value, with the routine that calls it."""
    linking.let_escape(body, value)
    box_class, caller = library("callables.Box"), library("callables.call_boxed")
    assert isinstance(box_class, Class) and isinstance(caller, Function)
    box = body.call(static(Instance(box_class, (value.type,))), Arguments([value]))
    parameters = [Slot.declared(box.type), Slot.declared(Tuple(signature.parameters))]
    draft = body.program.draft(caller, {"Result": signature.result}, parameters, Slot.declared(signature.result))
    linking.depend_on(body, draft)
    callee = body.register(signature)
    body.emit(ir.MakeCallable(callee, (box.code,), draft.routine))
    return Value(signature, callee)


def _advice(source: Type, target: Type) -> str:
    if source is FLOAT and target is INT:
        return "; write int(...) around it"
    if isinstance(target, Tuple) and target.cls is None and is_library(source, "List"):
        return "; write tuple(...) around it"
    if target is BOOL:
        return "; write bool(...) around it, or compare it"
    if isinstance(target, Instance) and target.cls.is_enum:
        return f"; write a member, such as {target}.{next(iter(target.cls.own.attributes), '')}"
    if isinstance(target, Instance) and same_shape(source, target) and target.cls.module.is_library:
        return f"; copy it with {target.cls.python_name}(...) where it comes from"
    return ""


def uniform(body: Body, value: Value) -> Value:
    """A tuple with all its items converted to one type."""
    kinds = value.type.parts()
    item = body.slot("uniform", value.type)
    item.accept(join_all(kinds))
    result = convert(body, value, Tuple((item.read(body.draft),) * len(kinds)))
    return Value(result.type, result.code, result.constant, lambda wanted: item.accept(wanted.parts()[0]))


def variable_length(body: Body, value: Value) -> Value:
    """A fixed tuple as a `tuple[T, ...]`; any other value as it is."""
    return body.library("builtins.tuple", value) if isinstance(value.type, Tuple) else value


def enum_value(body: Body, value: Value) -> Value:
    assert isinstance(value.type, Instance)
    values = member_values(value.type.cls)
    if value.constant is not UNKNOWN:
        return constant(values[value.constant.index])
    return item_at(body, uniform(body, constant(tuple(values))), computed(INT, "cast", value))


def plain(body: Body, value: Value) -> Value:
    """The operand of an operator: an IntEnum or a StrEnum as its value."""
    return enum_value(body, value) if underlying(value.type) is not value.type else value


def integer(body: Body, value: Value) -> Value:
    """A value where CPython wants an index, so that a bool will do."""
    if is_union(value.type):
        return _by_cases(body, value, INT, lambda _, case, __: integer(body, case))
    if find_method(value.type, "__index__"):
        value = body.method(value, "__index__")
    if underlying(value.type) not in (INT, BOOL, NEVER):
        body.fail("TypeError", f"'{python_name(value.type)}' object cannot be interpreted as an integer")
        raise Unreachable
    return convert(body, value, INT)
