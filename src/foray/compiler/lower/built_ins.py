"""The built-ins that no function of typed Python could express. See `calls._expand`."""

import ast
from dataclasses import replace as changed
from functools import partial

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import members
from foray.compiler.front.entities import Function, Special
from foray.compiler.front.modules import library
from foray.compiler.lower import (
    attributes,
    classification,
    construction,
    displays,
    fields,
    iteration,
    operators,
    unions,
)
from foray.compiler.lower.body import Body
from foray.compiler.lower.class_attributes import class_value, subject_of
from foray.compiler.lower.conversions import integer, plain
from foray.compiler.lower.merging import Merge, split
from foray.compiler.lower.tuples import kept, make_tuple
from foray.compiler.lower.values import Arguments, Value, constant, known, none, static, wrapped_as
from foray.compiler.types import INT, OMITTED, Generator, Instance, Static, Super, Tuple, Type, class_of, python_name
from foray.compiler.types.methods import find_method, has_steps


def _all_positional(body: Body, given: Arguments) -> Value:
    rest = [iteration.iterate(body, given.spread)] if given.spread else []
    return displays.tuple_of(body, [*given.positional, *rest])


def zip_(body: Body, given: Arguments) -> Value:
    if given.keywords.keys() - {"strict"} or given.mapping:
        raise Refusal("zip() takes only `strict` by name")
    strict = operators.truth(body, given.keywords.get("strict", none()))
    if given.spread:
        return body.library("generators.zip_rows", _all_positional(body, given), strict)
    if iteration.is_kept(body):
        iterators = [body.library("generators.iterator_of", value) for value in given.positional]
        return body.library("generators.kept_zip", make_tuple(body, iterators), strict)
    sources = [iteration.iterate(body, value) for value in given.positional]
    return iteration.lazy(
        body, iteration.zipped(body, sources, strict if strict.constant is False else body.copy(strict))
    )


def enumerate_(body: Body, items: Value, start: Value) -> Value:
    if iteration.is_kept(body):
        return body.library(
            "generators.kept_enumerate", body.library("generators.iterator_of", items), integer(body, start)
        )
    return iteration.lazy(body, iteration.numbered(body, iteration.iterate(body, items), start))


def iter_(body: Body, items: Value, sentinel: Value) -> Value:
    kind = items.type
    if sentinel.type is not OMITTED:
        return body.library("generators.until", items, sentinel)
    if items.stream or isinstance(kind, Generator):
        return items
    if find_method(kind, "__iter__"):
        iterator = body.method(items, "__iter__")
        if not iterator.stream:
            iteration.iterate(body, iterator, is_iterator=True)
        return iterator
    if not iteration.is_kept(body):
        return iteration.lazy(body, iteration.iterate(body, items))
    if has_steps(kind):
        return body.library("generators.by_steps", items, iteration.first_cursor(body, items))
    iteration.iterate(body, items)
    return body.library("generators.each_of", items)


def _extreme(name: str, body: Body, given: Arguments) -> Value:
    """`min` and `max` take one iterable, or several values."""
    if len(given.positional) == 2 and not (given.keywords or given.spread):
        return body.library(f"reducing.{name}_of_two", *given.positional)
    items = given.positional if len(given.positional) < 2 and not given.spread else [_all_positional(body, given)]
    if given.spread:
        body.library("generators.expect_several", *items)
    return body.call(static(library(f"reducing.{name}_of")), changed(given, positional=items, spread=None))


min_, max_ = partial(_extreme, "min"), partial(_extreme, "max")


def call_foreign(body: Body, given: Arguments) -> Value:
    result = body.register(INT)
    body.emit(
        ir.Primitive(result, (*(integer(body, value).code for value in given.positional), body.site), "call_foreign")
    )
    return Value(INT, result)


def replace(body: Body, given: Arguments) -> Value:
    """`dataclasses.replace`, and a NamedTuple's `_replace`."""

    def of_record(record: Value) -> Value:
        cls = class_of(record.type)
        if cls is None or not cls.record or given.mapping:
            raise Refusal("replace() takes an object of a dataclass, and then its changed fields by name")
        old = {name: fields.load(body, record, name) for name, field in cls.fields.items() if field.options["init"]}
        subject = record.type if cls.module.is_own else cls
        return construction.construct(body, subject, Arguments([], old | given.keywords))

    return split(body, given.positional[0] if len(given.positional) == 1 else none(), of_record)


def len_(body: Body, sized: Value) -> Value:
    sized = plain(body, sized)
    if isinstance(sized.type, Tuple):
        return constant(len(sized.type.items))
    if isinstance(sized.type, Static) and (cls := class_of(sized.type.entity)) and cls.is_enum:
        return constant(len(members(cls)))
    if not find_method(sized.type, "__len__"):
        body.fail(
            "TypeError",
            f"{'~' * isinstance(kept(sized).type, Generator)}object of type '{python_name(sized.type)}' has no len()",
        )
    return operators.length(body, sized)


def hash_(body: Body, value: Value) -> Value:
    is_inner = body.scope.function and body.scope.function.name == "__hash__"
    return body.library("exact_hashing.inner_hash" if is_inner else "exact_hashing.hash", value)


def isinstance_(body: Body, value: Value, classes: Value) -> Value:
    return unions.holds(body, value, classification.matching(body, value.type, classes))


def issubclass_(body: Body, cls: Value, classes: Value) -> Value:
    entity = subject_of(cls.type)
    if not isinstance(cls.type, Static) or not isinstance(entity, (Class, Type)):
        raise Refusal(f"issubclass() does not compile for {cls.type}; give it a class")
    return known(
        bool(classification.matching(body, Instance(entity) if isinstance(entity, Class) else entity, classes))
    )


def callable_(body: Body, value: Value) -> Value:
    return known(classification.is_a(value.type, Special("Callable")))


def _attribute_name(name: Value) -> str:
    if not isinstance(name.constant, str):
        raise Refusal("an attribute's name must be a constant; keep such values in a dict", name.origin)
    return name.constant


def hasattr_(body: Body, owner: Value, name: Value) -> Value:
    return attributes.is_present(body, kept(owner), _attribute_name(name))


def getattr_(body: Body, owner: Value, name: Value, default: Value) -> Value:
    otherwise, cls = None if default.type is OMITTED else default, class_of(subject_of(owner.type))
    if isinstance(name.constant, str) or cls is None or cls.module.is_library:
        return attributes.load(body, owner, _attribute_name(name), otherwise)
    result = Merge(body)
    for candidate in attributes.names_of(owner.type):
        other = body.label()
        if not candidate.endswith("__"):
            body.jump(other, operators.is_false(body, body.method(name, "__eq__", constant(candidate))))
            result.add(body.attempt(attributes.load, body, owner, candidate, otherwise))
            body.place(other)
    # Any other name is missing, unless Python supplies it or code outside the class sets it.
    outside = sorted({found for module in body.program.users_modules for found in module.assigned_attributes})
    body.library("callables.expect_unknown", name, displays.fill(body, "list", [*map(constant, outside)]))
    if otherwise:
        result.add(otherwise)
    body.fail("AttributeError", "~the object has no attribute of that name")
    return result.finish()


def setattr_(body: Body, owner: Value, name: Value, value: Value) -> Value:
    attributes.store(body, owner, _attribute_name(name), value)
    return none()


def call_special(body: Body, name: str, given: Arguments) -> Value:
    """A call of one of the names that the compiler itself gives meaning to."""
    match name, given.positional:
        case ("replace", _):
            return replace(body, given)
        case ("type", [value]):
            return split(body, value, lambda case: class_value(body, case))
        case ("object", []):
            return body.library("callables.Object")
        case ("asdict" | "astuple", [value]):
            return body.library(f"records.{name}", value)
        case ("TypeVar", _):
            return static(Special("Any"))
        case ("NewType", [_, _]):
            return static(library("callables.unchanged"))
        case ("cast", [_, value]):
            return value
        case ("super", []):
            return _super(body, None, None)
        case ("super", [cls, receiver]):
            return _super(body, class_of(subject_of(cls.type)), receiver)
    raise Refusal(f"this call of `{name}` does not compile; do without it")


def _super(body: Body, after: Class | None, receiver: Value | None) -> Value:
    method = body.scope.function
    if receiver is None and isinstance(method, Function) and isinstance(method.owner, Class) and method.parameters:
        after, receiver = method.owner, body.operand(ast.copy_location(ast.Name(method.parameters[0].name), body.node))
    if after is None or receiver is None:
        raise Refusal("super() compiles only directly in a method; name the class and the object")
    cls = after
    return split(body, receiver, lambda case: wrapped_as(Super(case.type, cls), case))
