"""The attributes that are not an object's own: those of its class, and those of a class, a function or a module."""

import ast
from collections.abc import Callable

from foray.compiler import ir, types
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, constant_of
from foray.compiler.front.entities import Function, Global, Special
from foray.compiler.front.modules import Module, built_in
from foray.compiler.front.names import own_nodes
from foray.compiler.lower import variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.merging import Merge, split
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.values import Arguments, Value, constant, inside, negation, static, wrapped_as
from foray.compiler.lower.variables import Storage
from foray.compiler.types import NONE, NUMBERS, Closure, Frame, Method, Static, Super, Tuple, Type, class_of
from foray.compiler.types.methods import find_method, has_steps, lineage_of

PUBLIC = ("_replace", "_asdict", "_fields", "_make")


def subject_of(kind: Type) -> object:
    """Whose attributes a value has: those of its type, or of the class, function or module that it is."""
    return kind.entity if isinstance(kind, Static) else kind


def class_value(body: Body, value: Value) -> Value:
    """`type(value)`."""
    kind = value.type
    if cls := class_of(kind) or (isinstance(kind, Tuple) and built_in("tuple")):
        return variables.entity_value(body, cls)
    if kind not in (*NUMBERS, NONE):
        raise Refusal(f"type() does not compile for {kind}; do without it")
    return static(kind)


def visible_method(body: Body, kind: Type, name: str) -> Function | None:
    """A user's code does not see the library's private methods."""
    method = find_method(subject_of(kind), name)
    is_private = name.startswith("_") and not name.endswith("__") and name not in PUBLIC
    return None if method and is_private and method.module.is_library and not body.module.is_library else method


def declared(subject: object, name: str) -> object:
    """What a module or a class defines under a name, other than a method."""
    if isinstance(subject, Module):
        return subject.member(name)
    for cls in lineage_of(subject):
        field = cls.own.fields.get(name)
        if field and field.default and not field.default_is_factory and not cls.is_named_tuple:
            return field.default
        if _declares(cls, name):
            return cls.member(name)
    return None


def _declares(cls: Class, name: str) -> bool:
    return name in cls.own.attributes or name in cls.own.classes or name in cls.own.methods


def added(body: Body, owner: Value, name: str) -> list[Storage]:
    """Where to look, in turn, for an attribute that a class or a function was given after it was defined."""
    program, subject = body.program, subject_of(owner.type)
    if body.module.is_own or not any(name in module.assigned_attributes for module in program.users_modules):
        return []
    holders: list[object] = (
        [subject.function] if isinstance(subject, Closure) else [subject] * isinstance(subject, Function)
    )
    for cls in lineage_of(subject):
        if _declares(cls, name):
            break
        holders.append(cls)
    known = (holder for holder in holders if program.facts["added", holder, name].read(body.draft))
    return [_added_to(body, owner, holder, name) for holder in known]


def _added_to(body: Body, owner: Value, holder: object, name: str) -> Storage:
    kind = owner.type
    if isinstance(kind, Closure) and (scope := body.program.scopes[kind.scope]).function:
        # It is a variable of the run that made the function, which is right if a run makes only one.
        loops = (node for node in own_nodes(scope.function.statements) if isinstance(node, (ast.For, ast.While)))
        frame = Frame(scope.number)
        if frame not in kind.payload.parts() or any(kind.function.node in ast.walk(loop) for loop in loops):
            raise Refusal(f"{kind} cannot be given an attribute; keep the value in a variable beside it")
        key = f"{kind.function.name}.{name}"
        scope.let_escape()
        code = ir.Operation(frame, "item", (owner.code,), kind.payload.parts().index(frame))
        return Storage(scope.shared.setdefault(key, Slot()), key, (code,), has_flag=True)
    assert isinstance(holder, (Class, Function))
    variable = body.program.generated.setdefault((holder, name), Global(name, holder.module, holder.node))
    assert isinstance(variable, Global)
    return variables.global_storage(body, variable)


def first_set(
    body: Body, places: list[Storage], adapt: Callable[[Value], Value], otherwise: Callable[[], Value]
) -> Value:
    """The value of the first place that has one."""
    result = Merge(body)
    for place in places:
        unset = body.label()
        body.jump(unset, negation(place.is_set(body)))
        result.add(body.attempt(adapt, place.load(body)))
        body.place(unset)
    if not body.is_dead:
        result.add(body.attempt(otherwise))
    return result.finish()


def find(body: Body, owner: Value, name: str) -> Value | None:
    """An attribute that is declared, or that Python supplies."""
    kind = owner.type
    if method := visible_method(body, kind, name):
        if "property" in method.decorators and not isinstance(kind, Static):
            return body.method(owner, name)
        if name == "_fields" and method.module.is_library:
            return body.library("intrinsics.field_labels", owner, constant("init"))
        return wrapped_as(Method(kind, name), owner)
    if (entity := declared(subject_of(kind), name)) is None:
        return _supplied(body, owner, name)
    value = variables.entity_value(body, entity)
    marks = entity.function.decorators if isinstance(entity, Global) and entity.function else {}
    if "classmethod" in marks:
        return body.library("callables.Bound", value, owner if isinstance(kind, Static) else class_value(body, owner))
    if "property" in marks and not isinstance(kind, Static):
        return body.call(value, Arguments([inside(owner) if isinstance(kind, Super) else owner]))
    return value if "staticmethod" in marks else bound(body, value, owner)


def bound(body: Body, attribute: Value, owner: Value) -> Value:
    """A class's attribute as an object sees it: a function takes the object as its first argument."""
    if isinstance(owner.type, (Static, Closure)):
        return attribute
    receiver = inside(owner) if isinstance(owner.type, Super) else owner
    return split(
        body, attribute, lambda case: body.library("callables.Bound", case, receiver) if _binds(case.type) else case
    )


def _binds(kind: Type) -> bool:
    if isinstance(kind, Static):
        return isinstance(kind.entity, Function) and not kind.entity.module.is_library
    return isinstance(kind, Closure) or find_method(kind, "__get__") is not None


def _supplied(body: Body, owner: Value, name: str) -> Value | None:
    kind = owner.type
    subject = kind.function if isinstance(kind, Closure) else subject_of(kind)
    defined = class_of(subject) or subject
    is_users = isinstance(defined, (Class, Function)) and not defined.module.is_library
    match name:
        case "__class__":
            return class_value(body, owner)
        case "__name__" if isinstance(kind, Method):
            return constant(kind.name)
        case "__name__" if isinstance(kind, Static) and isinstance(defined, (Class, Type)):
            return constant(defined.python_name if isinstance(defined, Class) else types.python_name(defined))
        case "__name__" if isinstance(defined, Function) and (is_users or built_in(defined.name) is defined):
            return constant(defined.name)
        case "__qualname__" if (
            isinstance(kind, (Static, Closure)) and isinstance(defined, (Class, Function)) and is_users
        ):
            return constant(defined.full_name)
        case "__doc__" if is_users and (
            isinstance(defined, Function) or (isinstance(defined, Class) and not defined.record)
        ):
            text = None if isinstance(defined.node, ast.Lambda) else ast.get_docstring(defined.node, clean=False)
            return constant(text and _without_indent(text))
        case "__members__" if isinstance(defined, Class) and defined.is_enum:
            return body.library("records.members_by_name", owner)
        case "__str__" | "__repr__" | "__len__" | "__iter__" if _is_called_for(kind, name):
            return body.library("callables.Bound", variables.entity_value(body, built_in(name.strip("_"))), owner)
        case "__init__" if isinstance(kind, Super) or class_of(subject) or subject == Special("object"):
            return wrapped_as(Method(kind, name), owner)
    return None


def _is_called_for(kind: Type, name: str) -> bool:
    """Whether the built-in of that name would call this method, which the compiled type does without."""
    if isinstance(kind, (Static, Super)):
        return False
    return name in ("__str__", "__repr__") or isinstance(kind, Tuple) or has_steps(kind)


def _without_indent(text: str) -> str:
    """A docstring as the sandbox's Python keeps it."""
    first, *rest = text.expandtabs().split("\n")
    margin = min((len(line) - len(line.lstrip(" ")) for line in rest if line.strip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)])


def store(body: Body, owner: Value, name: str, value: Value) -> None:
    """Assign an attribute of a module, a class or a function."""
    kind = owner.type
    subject = kind.function if isinstance(kind, Closure) else subject_of(kind)
    holder = class_of(subject) or subject
    if isinstance(holder, Module) and (entity := holder.member(name)):
        if body.program.facts["imported by name", entity].read(body.draft):
            advice = f"write `import {holder.name}` there too, and `{holder.name}.{name}`"
            raise Refusal(f"another file imports `{name}` by name, and would not see this change; {advice}")
        variables.store_global(body, entity, value)
    elif isinstance(holder, Class) and name in holder.own.attributes:
        variables.store_global(body, holder.member(name), value)
    elif isinstance(holder, (Class, Function)) and not holder.module.is_own and _may_add(holder, name):
        body.program.facts["added", holder, name].establish()
        _added_to(body, owner, holder, name).store(body, value)
    else:
        raise Refusal(f"`{name}` of {kind} is fixed when the program is built; set it where that is defined")


def _may_add(holder: Class | Function, name: str) -> bool:
    if name.endswith("__") or isinstance(holder, Function):
        return not name.endswith("__")
    return not holder.is_enum and name not in holder.own.methods and constant_of(holder.member(name)) is UNKNOWN
