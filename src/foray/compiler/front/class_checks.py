"""What is refused in a class's declaration."""

import ast
from collections import namedtuple
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field
from functools import lru_cache
from typing import Any

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import DATACLASS_OPTIONS, KINDS, Class
from foray.compiler.front.entities import Special, static_entity

PLAIN_BASES = ("Generic", "object", "ABC", "Iterable", "Sized", "Hashable", "Container", "Collection", "Callable")
"""They add nothing to a class's behaviour."""
CLASS_MARKERS = ("dataclass", "by_value", "final", "unique", "total_ordering", "runtime_checkable", "named")
# CPython calls these at moments that compiled code does not have.
HOOKS = (
    *("__new__", "__del__", "__getattribute__", "__setattr__", "__delattr__", "__get__", "__set__", "__delete__"),
    *("__set_name__", "__class_getitem__", "__instancecheck__", "__subclasshook__", "_missing_"),
)
MUTABLE = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
OPERATORS = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]
NUMBER_METHODS = {
    *("eq", "ne", "lt", "le", "gt", "ge", "hash", "bool", "len", "getitem", "contains", "neg", "pos", "abs", "invert"),
    *(prefix + name for name in OPERATORS for prefix in ("", "r", "i")),
}
# What the compiler takes for granted about these kinds of class.
FIXED_METHODS = {
    "NamedTuple": {"eq", "ne", "hash", "bool", "len", "getitem", "contains", "iter"},
    "Enum": {"eq", "ne", "hash"},
    "IntEnum": NUMBER_METHODS,
    "StrEnum": NUMBER_METHODS,
}


def definition_refusals(cls: Class) -> Iterator[Refusal]:
    """What keeps the `class` statement from compiling."""
    yield from cls.own.refusals
    for word in cls.node.keywords:
        if static_entity(word.value, cls.outer) != Special("ABCMeta") and cls.special_base != "TypedDict":
            yield Refusal("a metaclass does not compile; remove it", cls.module.at(word))
    try:
        if not cls.module.is_own and not cls.own.refusals:
            _outline(cls)
    except (TypeError, ValueError) as error:
        yield Refusal(f"Python would not make this class: {' '.join(str(error).split())}", cls.module.at(cls.node))


@lru_cache(maxsize=1024)
def _outline(cls: Class) -> type:
    """An empty class of the same shape, which this machine's Python makes or refuses as the sandbox's would."""
    nodes = (node.value if isinstance(node, ast.Subscript) else node for node in cls.node.bases)
    named = (base for node in nodes if isinstance(base := static_entity(node, cls.outer), Class))
    bases = [_outline(base) for base in named if base in cls.lineage[1:] and not base.module.is_own]
    members: dict[str, Any] = dict.fromkeys([*cls.own.methods, *cls.own.attributes]) | {"__doc__": cls.name}
    if cls.own.slots is not None and not cls.options["slots"]:
        members["__slots__"] = [name for name in cls.own.slots if name.isidentifier() and not name.endswith("__")]
    declared = [found for found in cls.own.fields.values() if cls.is_record and isinstance(found.node, ast.AnnAssign)]
    if cls.is_named_tuple:
        namedtuple("Outline", [ast.unparse(node.target) for node in cls.node.body if isinstance(node, ast.AnnAssign)])
    for found in declared:
        is_mutable = found.default and isinstance(found.default.value, MUTABLE) and not cls.is_named_tuple
        default: object = [] if is_mutable else None if found.default else MISSING
        given: dict[str, Any] = {"default_factory": list} if found.default_is_factory else {"default": default}
        if found.default or not (found.options["init"] and found.positional):
            members[found.name] = field(**given, init=found.options["init"], kw_only=not found.positional)
    made = type(cls.name, tuple(bases), members | {"__annotations__": {found.name: object for found in declared}})
    return dataclass(**{key: cls.options[key] for key in DATACLASS_OPTIONS})(made) if cls.is_record else made


@lru_cache(maxsize=1024)
def use_refusals(cls: Class) -> list[Refusal]:
    """What matters only to a program that uses the class."""
    return [refusal for other in cls.lineage if not other.module.is_library for refusal in _own_refusals(other)]


def _own_refusals(cls: Class) -> Iterator[Refusal]:
    for name in sorted(cls.own.methods.keys() & HOOKS):
        message = f"`{name}` does not compile; write an ordinary method and call it"
        yield Refusal(message, cls.own.methods[name].location)
    for base, node in cls.bases.items():
        is_known = isinstance(base, Special) and base.name in (*KINDS, *PLAIN_BASES)
        if not (is_known or cls.parent_for(base) or (cls.mixed_in and node is cls.node.bases[0])):
            message = f"a class built on `{ast.unparse(node)}` does not compile; keep one in a field instead"
            yield Refusal(message, cls.module.at(node))
    for name, node in cls.decorators.items():
        if name not in CLASS_MARKERS and not cls.module.is_library:
            yield Refusal("this decorator does not compile; remove it", cls.module.at(node))
    if unknown := cls.options.keys() - DATACLASS_OPTIONS.keys():
        message = f"`@dataclass({min(unknown)}=...)` does not compile; it takes {', '.join(DATACLASS_OPTIONS)}"
        yield Refusal(message, cls.module.at(cls.decorators["dataclass"]))
    if cls.is_enum:
        yield from _enum_refusals(cls)
    if cls.special_base in FIXED_METHODS and not cls.module.is_own:
        for name, method in cls.methods.items():
            if name in (f"__{stem}__" for stem in FIXED_METHODS[cls.special_base]):
                message = f"`{name}` does not compile for {cls.special_base}; write an ordinary method"
                yield Refusal(message, method.location)


def _enum_refusals(cls: Class) -> Iterator[Refusal]:
    if "__init__" in cls.methods:
        message = "an enum's `__init__` compiles only if it just stores its parameters; write properties"
        yield Refusal(message, cls.methods["__init__"].location)
    if cls.record or any(other.own.attributes for other in cls.lineage[1:]):
        yield Refusal("an enum may be built only on classes of methods", cls.module.at(cls.node))
    for name, attribute in cls.own.attributes.items():
        if name.startswith("_"):
            yield Refusal(f"`{name}` does not compile in an enum; move it out", cls.module.at(attribute.statement))
