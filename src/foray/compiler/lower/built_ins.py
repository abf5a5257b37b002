"""The built-ins that no function of typed Python could express. See `intrinsics`."""

from __future__ import annotations

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import members
from foray.compiler.front.modules import library
from foray.compiler.joins import underlying
from foray.compiler.lower import (
    attributes,
    calls,
    conditions,
    construction,
    conversions,
    iteration,
)
from foray.compiler.lower.body import Body, Value, none, static
from foray.compiler.types import (
    BOOL,
    INT,
    Maybe,
    Static,
    Tuple,
    Type,
    required,
)


def zip_(body: Body, given: calls.Arguments) -> Value:
    if given.keywords.keys() - {"strict"}:
        raise Refusal("zip() takes only `strict` by name")
    strict = conditions.truth(body, given.keywords.get("strict", none()))
    sources = [iteration.iterate(body, value) for value in given.positional]
    return iteration.lazy(iteration.zipped(body, sources, body.temporary(BOOL, strict.code)))


def min_(body: Body, given: calls.Arguments) -> Value:
    return _extreme(body, "min", given)


def max_(body: Body, given: calls.Arguments) -> Value:
    return _extreme(body, "max", given)


def _extreme(body: Body, name: str, given: calls.Arguments) -> Value:
    """`min` and `max` take one iterable, or several values."""
    if len(given.positional) == 2 and not given.keywords:
        return calls.library_call(body, f"reducing.{name}_of_two", *given.positional)
    items = given.positional if len(given.positional) < 2 else [conversions.make_tuple(body, given.positional)]
    return calls.call(body, static(library(f"reducing.{name}_of")), calls.Arguments(items, given.keywords))


def call_foreign(body: Body, given: calls.Arguments) -> Value:
    function, *words = (conversions.integer(body, value).code for value in given.positional)
    prototype = f"int64_t (*)({', '.join(['int64_t'] * len(words))})"
    return body.temporary(INT, f"(({prototype})(intptr_t){function})({', '.join(words)})")


def replace(body: Body, given: calls.Arguments) -> Value:
    """`dataclasses.replace`, and a NamedTuple's `_replace`."""
    record = conversions.unwrap(body, given.positional[0]) if len(given.positional) == 1 else none()
    cls = attributes.class_of(record.type)
    if cls is None or not cls.is_record:
        raise Refusal("replace() takes an object of a dataclass, and then its changed fields by name")
    kept = {
        name: attributes.load_field(body, record, name) for name, field in cls.fields.items() if field.options["init"]
    }
    return construction.construct(body, record.type, calls.Arguments([], kept | given.keywords))


def enumerate_(body: Body, items: Value, start: Value) -> Value:
    return iteration.lazy(iteration.numbered(body, iteration.iterate(body, items), start))


def iter_(body: Body, items: Value) -> Value:
    return iteration.lazy(iteration.iterate(body, items))


def len_(body: Body, sized: Value) -> Value:
    sized = conversions.plain(body, sized)
    if isinstance(sized.type, Tuple):
        return conversions.constant(body, len(sized.type.items))
    if isinstance(sized.type, Static) and (cls := attributes.class_of(sized.type.entity)) and cls.is_enum:
        return conversions.constant(body, len(members(cls)))
    if not attributes.find_method(sized.type, "__len__"):
        raise Refusal(f"{sized.type} has no length; for an iterator, write sum(1 for ...)", sized.origin)
    return calls.method(body, sized, "__len__")


def hash_(body: Body, value: Value) -> Value:
    if not (body.scope.function and body.scope.function.name == "__hash__"):
        raise Refusal("hash() cannot match CPython's, so it compiles only in `__hash__`; use the value itself as a key")
    return calls.library_call(body, "hashing.hash_of", value)


def isinstance_(body: Body, value: Value, classes: Value) -> Value:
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
