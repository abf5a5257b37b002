"""Fields, properties, methods and class attributes."""

from __future__ import annotations

import difflib
from dataclasses import replace
from functools import lru_cache

from foray.compiler.back.layout import member_name
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import Module, library
from foray.compiler.joins import underlying
from foray.compiler.lower import calls, conversions, variables
from foray.compiler.lower.body import Body, Value, Widen
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.variables import Storage
from foray.compiler.types import BOOL, FLOAT, INT, Instance, Method, Static, Tuple, Type

USABLE_AS_KEYS = ("__getitem__", "__contains__")
"""The special methods of built-in types that programs pass as `key=`."""
NUMBER_METHODS: dict[object, str] = {
    BOOL: "numbers.BoolMethods",
    INT: "numbers.IntMethods",
    FLOAT: "floats.FloatMethods",
}


def class_of(kind: object) -> Class | None:
    """The class of an instance or a NamedTuple, or the class that is given."""
    return kind if isinstance(kind, Class) else kind.cls if isinstance(kind, Instance | Tuple) else None


@lru_cache(maxsize=4096)
def _methods(cls: Class | None, built_in: str | None) -> dict[str, Function]:
    """A class's own methods, over those that the library supplies for its kind."""
    supplied = [built_in] if built_in else []
    if cls and cls.is_enum:
        supplied.append("records.EnumMethods")
    elif cls and cls.is_named_tuple:
        supplied.append("records.NamedTupleMethods")
    elif cls and cls.is_record:
        supplied.append("records.Printed")
        supplied += ["records.Compared"] * cls.options["eq"] + ["records.Ordered"] * cls.options["order"]
        supplied += ["records.Hashed"] * (cls.options["unsafe_hash"] or (cls.options["eq"] and cls.is_frozen))
    sources = [class_of(library(path)) for path in supplied] + [cls]
    return {name: method for source in sources if source for name, method in source.methods.items()}


def methods_of(kind: object) -> dict[str, Function]:
    built_in = "records.TupleMethods" if isinstance(kind, Tuple) else NUMBER_METHODS.get(kind)
    return _methods(class_of(kind), built_in)


def find_method(kind: object, name: str) -> Function | None:
    return methods_of(kind).get(name)


def load(body: Body, owner: Value, name: str) -> Value:
    owner = conversions.unwrap(body, owner, "AttributeError")
    kind = owner.type
    subject = kind.entity if isinstance(kind, Static) else kind
    cls = class_of(subject)
    is_private = name.startswith("_") and name not in USABLE_AS_KEYS
    if cls and is_private and cls.module.is_library and not body.scope.module.is_library:
        raise _missing(subject, name)
    if (
        cls
        and name in cls.fields
        and not isinstance(kind, Static)
        and (body.scope.module.is_library or not cls.module.is_library)
    ):
        return load_field(body, owner, name)
    if method := find_method(subject, name):
        if "property" in method.decorators and not isinstance(kind, Static):
            return calls.method(body, owner, name)
        outer = owner.widen
        widen: Widen | None = outer and (lambda wanted: outer(wanted.parts()[0]))
        return replace(owner, type=Method(kind, name), widen=widen)
    if isinstance(subject, Module) and (entity := subject.member(name)) is not None:
        return variables.entity_value(body, entity)
    if cls and (entity := cls.member(name)) is not None:
        return variables.entity_value(body, entity)
    if (
        cls
        and not cls.is_named_tuple
        and (field := cls.fields.get(name))
        and field.default
        and not field.default_is_factory
    ):
        return variables.entity_value(body, field.default)
    if underlying(kind) != kind:
        return load(body, conversions.plain(body, owner), name)
    raise _missing(subject, name)


def _missing(subject: object, name: str) -> Refusal:
    cls = class_of(subject)
    names = [*methods_of(subject), *(subject.offered_names if isinstance(subject, Module) else ())]
    if cls and not cls.module.is_library:
        names += [*cls.fields, *cls.own.attributes]
    public = [known for known in names if not known.startswith("_")]
    close = difflib.get_close_matches(name, public, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"it has {', '.join(sorted(public)) or 'none'}"
    title = subject.public_name if isinstance(subject, Module) else cls.python_name if cls else subject
    return Refusal(f"{title} has no attribute `{name}` that compiles; {advice}")


def field_storage(body: Body, owner: Value, name: str) -> Storage:
    kind = owner.type
    assert isinstance(kind, Instance)
    code = f"{owner.code}{'->' if kind.cls.on_heap else '.'}{member_name(name)}"
    return Storage(body.program.field(kind, name), code, has_flag=not kind.cls.fields[name].always_set)


def load_field(body: Body, owner: Value, name: str) -> Value:
    cls = class_of(owner.type)
    assert cls
    if isinstance(owner.type, Tuple):
        return conversions.tuple_items(body, owner)[list(cls.fields).index(name)]
    storage = field_storage(body, owner, name)
    if storage.has_flag and name in cls.own.attributes:
        # Until it is set on the object, the class's attribute shows through.
        result, unset = Merge(body, storage.slot), body.label()
        body.jump(unset, f"!{storage.code}_set")
        result.add(storage.load(body, None, ""))
        body.place(unset)
        result.add(variables.entity_value(body, cls.own.attributes[name]))
        return result.finish()
    return storage.load(body, "AttributeError", f"`{name}` has not been set")


def store(body: Body, owner: Value, name: str, value: Value) -> None:
    owner = conversions.unwrap(body, owner, "AttributeError")
    kind: Type = owner.type
    body.flow = body.flow.forgetting_attribute(name)
    if isinstance(kind, Static):
        holder = kind.entity if isinstance(kind.entity, Module) else class_of(kind.entity)
        if holder is None or holder.member(name) is None:
            raise _missing(kind.entity, name)
        variables.store_global(body, holder.member(name), value)
        return
    cls = class_of(kind)
    if cls is None or name not in cls.fields or (cls.module.is_library and not body.scope.module.is_library):
        raise Refusal(f"{kind} has no field `{name}`; set it in `__init__`, or declare it in the class")
    if cls.is_frozen:
        raise Refusal(f"{kind} is frozen; make a new one with the changed `{name}`")
    field_storage(body, owner, name).store(body, value)
