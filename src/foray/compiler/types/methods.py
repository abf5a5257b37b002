"""The methods that a type has: its class's, over those that the library supplies for its kind."""

from functools import lru_cache

from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import library
from foray.compiler.types import BOOL, FLOAT, INT, Generator, Static, Super, Tuple, class_of

SUPPLIERS: dict[object, str] = {
    Tuple: "records.TupleMethods",
    Generator: "generators.GeneratorMethods",
    BOOL: "numbers.BoolMethods",
    INT: "numbers.IntMethods",
    FLOAT: "floats.FloatMethods",
}
ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")


def _supplied(cls: Class) -> list[str]:
    if cls.is_enum:
        return [] if any(other.is_enum for other in cls.lineage[1:]) else ["records.EnumMethods"]
    if cls.is_named_tuple:
        return ["records.NamedTupleMethods"]
    supplied = []
    if cls.is_record:
        supplied += ["records.Printed"] * cls.options["repr"]
        supplied += ["records.Compared"] * cls.options["eq"] + ["records.Ordered"] * cls.options["order"]
        supplied += ["records.Hashed"] * (cls.options["unsafe_hash"] or (cls.options["eq"] and cls.is_frozen))
    if "total_ordering" in cls.decorators:
        supplied += [f"orderings.From_{name.strip('_')}" for name in ORDERINGS if name in cls.methods][:1]
    return supplied


def _of_library(path: str) -> dict[str, Function]:
    cls = library(path)
    assert isinstance(cls, Class)
    return cls.methods


@lru_cache(maxsize=4096)
def _methods(lineage: tuple[Class, ...], built_in: str | None) -> dict[str, Function]:
    methods = dict(_of_library(built_in)) if built_in else {}
    for cls in reversed(lineage):
        added = {name: method for path in _supplied(cls) for name, method in _of_library(path).items()}
        if "total_ordering" in cls.decorators:
            added = {name: method for name, method in added.items() if name not in ORDERINGS or name not in methods}
        added |= cls.own.methods
        # As in Python, a class that says how it compares does not inherit how it hashes.
        hidden = {*cls.own.attributes, *(["__hash__"] if "__eq__" in added and not cls.module.is_library else [])}
        methods = {name: method for name, method in methods.items() if name not in hidden} | added
    return methods


def lineage_of(kind: object) -> list[Class]:
    """The classes in which a method of this type or class is looked for."""
    if isinstance(kind, Super):
        whole = lineage_of(kind.receiver.entity if isinstance(kind.receiver, Static) else kind.receiver)
        return whole[whole.index(kind.after) + 1 :] if kind.after in whole else []
    cls = class_of(kind)
    return cls.lineage if cls else []


@lru_cache(maxsize=4096)
def methods_of(kind: object) -> dict[str, Function]:
    return _methods(tuple(lineage_of(kind)), SUPPLIERS.get(type(kind)) or SUPPLIERS.get(kind))


def find_method(kind: object, name: str) -> Function | None:
    return methods_of(kind).get(name)


def has_users_method(kind: object, name: str) -> bool:
    method = find_method(kind, name)
    return method is not None and not method.module.is_library


def has_steps(kind: object) -> bool:
    """Whether it is one of the library's containers, which are gone through with `_step`."""
    method = find_method(kind, "_step")
    return method is not None and method.module.is_library
