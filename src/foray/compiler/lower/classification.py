"""`isinstance`, which is known for each option of a value's type when the program is built."""

from foray.compiler import types
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Choice, Special
from foray.compiler.front.modules import built_in
from foray.compiler.lower.body import Body
from foray.compiler.lower.values import Value, static
from foray.compiler.types import BOOL, INT, NONE, Instance, Lazy, Static, Tuple, Type, class_of, is_library, underlying
from foray.compiler.types.annotations import OLD_SPELLINGS
from foray.compiler.types.methods import find_method, has_steps

# The library's classes that an abstract class of collections.abc stands for.
REGISTERED = {
    "Sequence": ("Items", "Range", "Deque", "Sequence"),
    "MutableSequence": ("Growing", "Deque"),
    "Mapping": ("Dict", "Mapping"),
    "MutableMapping": ("Dict", "MutableMapping"),
}


def matching(body: Body, kind: Type, classes: Value) -> list[Type]:
    """The options of a type that are instances of a class, or of one of a tuple of them."""
    wanted, in_library = entities(classes.type), body.module.is_library
    for entity in wanted if not body.module.is_own else ():
        cls = class_of(entity)
        is_protocol = cls and cls.special_base == "Protocol" and "runtime_checkable" not in cls.decorators
        if is_protocol or (isinstance(entity, Type) and entity.parts() and not (cls and cls.is_named_tuple)):
            raise Refusal("Python cannot test for this type; give a plain class, or a @runtime_checkable Protocol")
    return [option for option in body.options(kind) if any(is_a(option, entity, in_library) for entity in wanted)]


def entities(classes: Type) -> list[object]:
    if isinstance(classes, Tuple):
        return [entity for item in classes.items for entity in entities(item)]
    if not isinstance(classes, Static):
        raise Refusal("this needs a class, or a tuple of classes, that is known when the program is built")
    entity = classes.entity
    return [*entity.options] if isinstance(entity, (types.Union, Choice)) else [entity]


def union_of_classes(*kinds: Type) -> Value | None:
    """`int | str` or `int | None`, if that is what these are."""
    kinds = tuple(Static(NONE) if kind is NONE else kind for kind in kinds)
    if not all(isinstance(kind, Static) for kind in kinds) or set(kinds) == {Static(NONE)}:
        return None
    options = tuple(dict.fromkeys(entity for kind in kinds for entity in entities(kind)))
    return static(Choice(options, " | ".join(Static(one).family for one in options)) if options[1:] else options[0])


def is_a(kind: Type, wanted: object, in_library: bool = False) -> bool:
    if isinstance(wanted, Special):
        return _is_abstractly(kind, wanted.name)
    if not isinstance(wanted, (Class, Type)):
        raise Refusal(f"isinstance() does not compile for {Static(wanted)}; test for a class that it is built on")
    wanted_class = class_of(wanted)
    if wanted_class is None:
        return wanted in (kind, underlying(kind)) or (kind, wanted) == (BOOL, INT)
    if wanted_class.special_base == "Protocol":
        return all(find_method(kind, name) for name in wanted_class.methods)
    if wanted_class is built_in("frozenset") and is_library(kind, "Set"):
        # Only in the library is one built on the other.
        return in_library
    if isinstance(kind, Tuple) and wanted_class is built_in("tuple"):
        return True
    if isinstance(kind, Instance) and isinstance(held := kind.cls.held, Class) and wanted_class in held.lineage:
        return not in_library
    return any(cls and wanted_class in cls.lineage for cls in (class_of(kind), class_of(underlying(kind))))


def _is_abstractly(kind: Type, name: str) -> bool:
    def has(*methods: str) -> bool:
        return any(find_method(kind, method) for method in methods)

    if name in OLD_SPELLINGS:
        if name == "Set":
            raise Refusal("isinstance() does not compile for Set, which means two things; write (set, frozenset)")
        return is_a(kind, built_in(OLD_SPELLINGS[name]))
    if name in REGISTERED:
        kind = Instance(held) if isinstance(held := getattr(class_of(kind), "held", None), Class) else kind
        return (isinstance(kind, Tuple) and name == "Sequence") or any(
            is_library(kind, cls) for cls in REGISTERED[name]
        )
    cls, is_iterable = class_of(kind), isinstance(kind, (Tuple, Lazy)) or has("__iter__") or has_steps(kind)
    answers = {
        "object": True,
        "complex": False,
        "Integral": underlying(kind) in (INT, BOOL),
        **dict.fromkeys(("Number", "Real"), underlying(kind) in types.NUMBERS or types.python_name(kind) == "Fraction"),
        "Callable": types.is_function(kind) or has("__call__"),
        "Hashable": has("__hash__") or not has("__eq__"),
        "Iterable": is_iterable,
        "Collection": isinstance(kind, Tuple) or (is_iterable and has("__len__") and has("__contains__")),
        "Iterator": isinstance(kind, Lazy) or has("__next__"),
        "Generator": isinstance(kind, types.Generator),
        "Sized": isinstance(kind, Tuple) or has("__len__"),
        "Enum": bool(cls and cls.is_enum),
        "type": isinstance(kind, Static) and isinstance(kind.entity, (Class, Type)),
    }
    if name not in answers:
        raise Refusal(f"isinstance() does not compile for {name}; name the classes that you mean")
    return answers[name]
