"""`owner.name`: fields, properties, methods and class attributes."""

import builtins
import difflib
import re

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function, Global, Special
from foray.compiler.front.modules import Module, built_in
from foray.compiler.lower import fields, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import plain
from foray.compiler.lower.merging import Merge, split
from foray.compiler.lower.values import Arguments, Value, constant, inside, known, negation, none, static, wrapped_as
from foray.compiler.types import (
    NONE,
    NUMBERS,
    Closure,
    Instance,
    Method,
    Static,
    Super,
    Tuple,
    Type,
    class_of,
    is_library,
    python_name,
    underlying,
)
from foray.compiler.types.methods import find_method, lineage_of, methods_of

BUILT_IN_TYPES = (int, float, str, bytes, list, tuple, dict, set)


def subject_of(kind: Type) -> object:
    """Whose attributes a value has: those of its type, or of the class or module that it is."""
    return kind.entity if isinstance(kind, Static) else kind


def class_value(body: Body, value: Value) -> Value:
    """`type(value)`."""
    kind = value.type
    if cls := class_of(kind) or (isinstance(kind, Tuple) and built_in("tuple")):
        return variables.entity_value(body, cls)
    if kind not in (*NUMBERS, NONE):
        raise Refusal(f"type() does not compile for {kind}; do without it")
    return static(kind)


def _is_field(body: Body, kind: Type, name: str) -> bool:
    cls = class_of(kind)
    if cls is None or (found := cls.fields.get(name)) is None:
        # Any code of the user's may add a field to an object of the user's.
        is_open = cls is not None and cls.on_heap and not cls.module.is_own and not cls.is_named_tuple
        return is_open and any(module.assigns_attribute(name) for module in body.program.users_modules)
    return body.module.is_library or not (found.owner and found.owner.module.is_library)


def load(body: Body, owner: Value, name: str) -> Value:
    return split(body, owner, lambda case: find(body, case, name) or _missing(body, case, name))


def find(body: Body, owner: Value, name: str, otherwise: Value | None = None) -> Value | None:
    """The attribute of a value of one type, or None if it never has it. With `otherwise`, an unset field gives that."""
    kind = owner.type
    method = find_method(subject_of(kind), name)
    is_cached = method is not None and "cached_property" in method.decorators and not isinstance(kind, Static)
    if not is_cached and (not _is_field(body, kind, name) or (method and "property" in method.decorators)):
        return _of_class(body, owner, name)
    if isinstance(kind, Tuple) or not (field := fields.storage(body, owner, name)).has_flag:
        return fields.load(body, owner, name)
    if not (method or otherwise or _class_attribute(subject_of(kind), name) or find_method(kind, "__getattr__")):
        return fields.load(body, owner, name)
    # Until it is set on the object, the class's attribute shows through.
    result, unset = Merge(body), body.label()
    body.jump(unset, negation(field.is_set(body)))
    result.add(field.load(body))
    body.place(unset)
    if is_cached:
        field.store(body, body.method(owner, name))
    found = field.load(body) if is_cached else _of_class(body, owner, name) or otherwise
    result.add(found or body.method(owner, "__getattr__", constant(name)))
    return result.finish()


def is_present(body: Body, owner: Value, name: str) -> Value:
    """`hasattr`."""
    subject = subject_of(owner.type)
    if _is_visible(body, find_method(subject, name), name) or _class_attribute(subject, name):
        return known(True)
    if _is_field(body, owner.type, name) and not find_method(subject, "__getattr__"):
        return known(True) if isinstance(owner.type, Tuple) else fields.storage(body, owner, name).is_set(body)
    answer = has_in_cpython(owner.type, name)
    if answer is None:
        raise Refusal(f"hasattr() does not compile for `{name}` of {owner.type}; use isinstance()")
    return known(answer)


def has_in_cpython(kind: Type, name: str) -> bool | None:
    """For an attribute that the compiled type lacks. None if that cannot be told."""
    cls = class_of(kind)
    if cls and not cls.module.is_library:
        is_plain = not (cls.is_enum or cls.is_named_tuple or cls.is_exception or find_method(kind, "__getattr__"))
        return False if is_plain and not hasattr(object, name) and name not in ("__dict__", "__module__") else None
    model = type(None) if kind is NONE else getattr(builtins, python_name(kind), None)
    return hasattr(model, name) if isinstance(model, type) and not isinstance(kind, Static) else None


def _is_visible(body: Body, method: Function | None, name: str) -> bool:
    if method is None or not method.module.is_library or body.module.is_library:
        return method is not None
    return not name.startswith("_") or name.endswith("__") or name in ("_replace", "_asdict", "_fields", "_make")


def _class_attribute(subject: object, name: str) -> object:
    if isinstance(subject, Module):
        return subject.member(name)
    for cls in lineage_of(subject):
        field = cls.own.fields.get(name)
        if field and field.default and not field.default_is_factory and not cls.is_named_tuple:
            return field.default
        if name in cls.own.attributes or name in cls.own.classes or name in cls.own.methods:
            return cls.member(name)
    return None


def _of_class(body: Body, owner: Value, name: str) -> Value | None:
    kind = owner.type
    subject = subject_of(kind)
    method = find_method(subject, name)
    if method and _is_visible(body, method, name):
        if "property" in method.decorators and not isinstance(kind, Static):
            return body.method(owner, name)
        return wrapped_as(Method(kind, name), owner)
    if (entity := _class_attribute(subject, name)) is not None:
        value = variables.entity_value(body, entity)
        marks = entity.function.decorators if isinstance(entity, Global) and entity.function else {}
        if "classmethod" in marks:
            receiver = owner if isinstance(kind, Static) else class_value(body, owner)
            return body.library("callables.Bound", value, receiver)
        if isinstance(kind, Static) or "staticmethod" in marks:
            return value
        receiver = inside(owner) if isinstance(kind, Super) else owner
        if "property" in marks:
            return body.call(value, Arguments([receiver]))
        return split(
            body, value, lambda case: body.library("callables.Bound", case, receiver) if _binds(case.type) else case
        )
    return _supplied(body, owner, name)


def _binds(kind: Type) -> bool:
    """Whether a class attribute of this type takes the object as its first argument."""
    if isinstance(kind, Static):
        return isinstance(kind.entity, Function) and not kind.entity.module.is_library
    return isinstance(kind, Closure) or find_method(kind, "__get__") is not None


def _supplied(body: Body, owner: Value, name: str) -> Value | None:
    """What Python gives every object, class or function."""
    kind = owner.type
    subject = kind.function if isinstance(kind, Closure) else subject_of(kind)
    if name == "__class__":
        return class_value(body, owner)
    if name == "__name__" and isinstance(kind, Static | Closure | Method):
        if isinstance(subject, Class | Function) and not subject.module.is_library:
            return constant(subject.python_name if isinstance(subject, Class) else subject.name)
        if isinstance(subject, Class | Type):
            cls = class_of(subject)
            return constant(kind.name if isinstance(kind, Method) else cls.python_name if cls else python_name(subject))  # type: ignore[arg-type]
    if name == "__init__" and (isinstance(kind, Super) or class_of(subject) or subject == Special("object")):
        return wrapped_as(Method(kind, name), owner)
    if underlying(kind) is not kind:
        return find(body, plain(body, owner), name)
    return None


def _missing(body: Body, owner: Value, name: str) -> Value:
    kind = owner.type
    if find_method(kind, "__getattr__"):
        return body.method(owner, "__getattr__", constant(name))
    subject = subject_of(kind)
    cls = class_of(subject)
    if has_in_cpython(kind, name) is False and not body.module.is_library and (kind is NONE or _is_a_name(body, name)):
        raise body.mistake("AttributeError", f"'{python_name(kind)}' object has no attribute '{name}'")
    names = [*methods_of(subject), *(subject.offered_names if isinstance(subject, Module) else ())]
    if cls and not cls.module.is_library:
        names += [*cls.fields, *cls.own.attributes]
    public = [found for found in names if not found.startswith("_") and found.isidentifier()]
    close = difflib.get_close_matches(name, public, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"it has {', '.join(sorted(public)) or 'none'}"
    title = subject.public_name if isinstance(subject, Module) else cls.python_name if cls else subject
    raise Refusal(f"{title} has no attribute `{name}` that compiles; {advice}")


def _is_a_name(body: Body, name: str) -> bool:
    """Whether some other type has the attribute. If none does it is a slip, which is best told when building."""
    defined = re.compile(rf"\bdef {name}\b|\b{name}\s*(:|=[^=])|AttributeError")
    is_built_in = any(hasattr(model, name) for model in BUILT_IN_TYPES)
    return is_built_in or any(defined.search(module.source.text) for module in body.program.users_modules)


def store(body: Body, owner: Value, name: str, value: Value) -> None:
    split(body, owner, lambda case: _store(body, case, name, value))


def _store(body: Body, owner: Value, name: str, value: Value) -> Value:
    kind = owner.type
    cls, method = class_of(subject_of(kind)), find_method(kind, name)
    if isinstance(kind, Static):
        holder = kind.entity if isinstance(kind.entity, Module) else cls
        entity = holder.member(name) if holder else None
        if entity is None or (cls and name not in cls.own.attributes):
            raise Refusal(f"{kind} has no attribute `{name}` of its own to assign; give it one where it is defined")
        variables.store_global(body, entity, value)
    elif method and "property" in method.decorators:
        if not find_method(kind, f"{name}="):
            raise body.mistake("AttributeError", f"property '{name}' of '{python_name(kind)}' object has no setter")
        body.method(owner, f"{name}=", value)
    elif cls and cls.is_frozen and cls.module.is_own:
        raise Refusal(f"{kind} is frozen; make a new one with the changed `{name}`")
    elif cls and cls.is_frozen:
        raise body.mistake(
            "AttributeError" if not cls.options["frozen"] else "FrozenInstanceError",
            f"{'~' * (not cls.options['frozen'])}cannot assign to field '{name}'",
        )
    elif _is_field(body, kind, name):
        fields.store(body, owner, name, value)
    elif kind is NONE or kind in NUMBERS or is_library(kind, "Items"):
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
