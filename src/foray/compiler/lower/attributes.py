"""`owner.name`: an object's own fields, and then what its class has."""

import builtins
import collections
import difflib
import re

from foray.compiler import types
from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import Module, built_in_class
from foray.compiler.lower import class_attributes, fields
from foray.compiler.lower.body import Body
from foray.compiler.lower.class_attributes import first_set, subject_of
from foray.compiler.lower.conversions import plain
from foray.compiler.lower.merging import split
from foray.compiler.lower.values import Value, computed, constant, inside, known, none
from foray.compiler.lower.variables import Storage
from foray.compiler.types import BOOL, NONE, Closure, Instance, Static, Super, Tuple, Type, class_of, python_name
from foray.compiler.types.methods import find_method, lineage_of, methods_of

BUILT_IN_TYPES = (int, float, str, bytes, list, tuple, dict, set)


class _Plain:
    """It has what every object of a class has."""


def _is_field(body: Body, kind: Type, name: str) -> bool:
    cls = class_of(kind)
    if cls is None or (found := cls.fields.get(name)) is None:
        # Any code of the user's may add a field to an object of the user's.
        is_open = cls is not None and cls.on_heap and not cls.module.is_own and not cls.is_named_tuple
        return is_open and any(name in module.assigned_attributes for module in body.program.users_modules)
    return body.module.is_library or not (found.owner and found.owner.module.is_library)


def _own_place(body: Body, owner: Value, name: str) -> list[Storage]:
    method = find_method(owner.type, name)
    if isinstance(owner.type, Instance) and (_is_field(body, owner.type, name) or _is_cached(method)):
        return [] if method and "property" in method.decorators else [fields.storage(body, owner, name)]
    return []


def _is_cached(method: Function | None) -> bool:
    return method is not None and "cached_property" in method.decorators


def load(body: Body, owner: Value, name: str, default: Value | None = None) -> Value:
    """With a default, as `getattr` takes one."""
    return split(body, owner, lambda case: _load(body, case, name, default))


def _load(body: Body, owner: Value, name: str, default: Value | None) -> Value:
    kind = owner.type
    own = _own_place(body, owner, name)
    if (isinstance(kind, Tuple) and _is_field(body, kind, name)) or (own and not own[0].has_flag):
        return fields.load(body, owner, name)
    added = class_attributes.added(body, owner, name)

    def of_class() -> Value:
        if own and _is_cached(find_method(kind, name)):
            own[0].store(body, body.method(owner, name))
            return own[0].load(body)
        if found := class_attributes.find(body, owner, name):
            return found
        if held := _stand_in(body, owner):
            return load(body, held, name, default)
        if find_method(kind, "__getattr__"):
            return body.library("callables.looked_up", owner, constant(name), *filter(None, [default]))
        is_surely_missing = bool(own or added) or has_in_cpython(kind, name) is False
        if default and is_surely_missing:
            return default
        raise _missing(
            body, kind, name, is_surely_missing and (bool(own or added) or kind is NONE or _is_a_name(body, name))
        )

    def not_own() -> Value:
        return first_set(body, added, lambda value: class_attributes.bound(body, value, owner), of_class)

    return first_set(body, own, lambda value: value, not_own) if own or added else of_class()


def _stand_in(body: Body, owner: Value) -> Value | None:
    """The value whose attributes show through: an IntEnum's int, or the list inside a class built on `list`."""
    if any(cls.name == "Holder" and cls.module.is_library for cls in lineage_of(owner.type)):
        return fields.load(body, inside(owner) if isinstance(owner.type, Super) else owner, "_held")
    return plain(body, owner) if types.underlying(owner.type) is not owner.type else None


def is_present(body: Body, owner: Value, name: str) -> Value:
    """`hasattr`."""
    kind = owner.type
    if class_attributes.visible_method(body, kind, name) or class_attributes.declared(subject_of(kind), name):
        return known(True)
    if isinstance(kind, Tuple) and _is_field(body, kind, name):
        return known(True)
    places = _own_place(body, owner, name) + class_attributes.added(body, owner, name)
    held = _stand_in(body, owner)
    answer = has_in_cpython(held.type if held else kind, name)
    if find_method(kind, "__getattr__") or (answer is None and not places):
        raise Refusal(f"hasattr() does not compile for `{name}` of {kind}; use isinstance()")
    tests = [place.is_set(body) for place in places]
    return known(bool(answer)) if answer or not tests else computed(BOOL, "or", known(False), *tests)


def names_of(kind: Type) -> list[str]:
    """The attributes that a class of the user's declares."""
    classes = [cls for cls in lineage_of(subject_of(kind)) if not cls.module.is_library]
    names = (name for cls in classes for part in (cls.own.fields, cls.own.attributes, cls.own.methods) for name in part)
    return sorted({name for name in names if name.isidentifier()})


def has_in_cpython(kind: Type, name: str) -> bool | None:
    """For an attribute that the compiled type lacks. None if that cannot be told."""
    subject = kind.function if isinstance(kind, Closure) else subject_of(kind)
    defined = class_of(subject) or subject
    if isinstance(defined, Function) and not defined.module.is_library:
        return None if name.endswith("__") else False
    if (cls := class_of(defined)) and not cls.module.is_library:
        is_plain = not (cls.is_enum or cls.is_named_tuple or any(other.module.is_library for other in cls.lineage))
        is_supplied = name == "mro" or (name.endswith("__") and (isinstance(kind, Static) or name in dir(_Plain)))
        return False if is_plain and not is_supplied and not find_method(kind, "__getattr__") else None
    model = type(None) if kind is NONE else (vars(collections) | vars(builtins)).get(python_name(kind))
    return hasattr(model, name) if isinstance(model, type) and not isinstance(kind, Static) else None


def _missing(body: Body, kind: Type, name: str, is_error: bool) -> Exception:
    subject = subject_of(kind)
    cls = class_of(subject)
    if is_error and not body.module.is_library:
        title = f"type object '{cls.python_name}'" if cls and type(kind) is Static else f"'{python_name(kind)}' object"
        return body.mistake("AttributeError", f"{title} has no attribute '{name}'")
    names = {*methods_of(subject), *names_of(kind), *(subject.offered_names if isinstance(subject, Module) else ())}
    public = sorted(found for found in names if not found.startswith("_") and found.isidentifier())
    close = difflib.get_close_matches(name, public, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"it has {', '.join(public) or 'none'}"
    title = subject.public_name if isinstance(subject, Module) else cls.python_name if cls else str(kind)
    return Refusal(f"{title} has no attribute `{name}` that compiles; {advice}")


def _is_a_name(body: Body, name: str) -> bool:
    """Whether some other type has the attribute. If none does it is a slip, which is best told when building."""
    defined = re.compile(rf"\bdef {name}\b|\b{name}\s*(:|=[^=])")
    is_built_in = any(hasattr(model, name) for model in BUILT_IN_TYPES)
    is_expected = body.program.may_catch(built_in_class("AttributeError"), body.draft)
    return is_built_in or is_expected or any(defined.search(one.source.text) for one in body.program.users_modules)


def store(body: Body, owner: Value, name: str, value: Value) -> None:
    split(body, owner, lambda case: _store(body, case, name, value))


def _store(body: Body, owner: Value, name: str, value: Value) -> Value:
    kind = owner.type
    cls, method = class_of(subject_of(kind)), find_method(kind, name)
    if isinstance(kind, (Static, Closure)):
        class_attributes.store(body, owner, name, value)
    elif method and "property" in method.decorators and not (method.module.is_library and cls and cls.is_exception):
        if not find_method(kind, f"{name}="):
            raise body.mistake("AttributeError", f"property '{name}' of '{python_name(kind)}' object has no setter")
        body.method(owner, f"{name}=", value)
    elif cls and cls.is_frozen and (cls.module.is_own or not (name in cls.fields or cls.options["frozen"])):
        raise Refusal(f"{kind} is frozen; make a new one with the changed `{name}`")
    elif cls and cls.is_frozen:
        is_exact = cls.options["frozen"]
        raise body.mistake(
            "FrozenInstanceError" if is_exact else "AttributeError",
            f"{'~' * (not is_exact)}cannot assign to field '{name}'",
        )
    elif cls and cls.slots is not None and name not in cls.slots:
        raise body.mistake("AttributeError", f"~'{python_name(kind)}' object has no attribute '{name}'")
    elif _is_field(body, kind, name) and "property" not in getattr(method, "decorators", ()):
        fields.store(body, owner, name, value)
    elif kind is NONE or kind in types.NUMBERS or types.is_library(kind, "Items"):
        raise body.mistake("AttributeError", f"~'{python_name(kind)}' object has no attribute '{name}'")
    else:
        raise Refusal(f"{kind} cannot be given a new attribute `{name}`; keep the value in a variable or a dict")
    return none()


def delete(body: Body, owner: Value, name: str) -> Value:
    if isinstance(owner.type, Instance) and _is_field(body, owner.type, name) and not find_method(owner.type, name):
        field = fields.storage(body, owner, name)
        if field.has_flag:
            field.load(body, "AttributeError", f"'{python_name(owner.type)}' object has no attribute '{name}'")
            field.mark(body, False)
            return none()
    raise Refusal("this attribute cannot be deleted; set it to None")
