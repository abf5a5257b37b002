"""Finds the one type that can hold the values of two, and matches types against patterns."""

from collections.abc import Iterable
from functools import reduce

from foray.compiler.front.classes import Class
from foray.compiler.front.modules import library
from foray.compiler.types import (
    DYNAMIC,
    NEVER,
    NONE,
    Either,
    Instance,
    Signature,
    Static,
    Tuple,
    Type,
    Union,
    Variable,
    built_in_type,
    is_function,
    is_library,
    options_of,
    required,
    union_of,
)


def join(left: Type, right: Type) -> Type:
    """The narrowest type that holds both, with no value changed: an int stays an int beside a float."""
    if left is right or right is NEVER:
        return left
    if left is NEVER:
        return right
    if DYNAMIC in (left, right):
        return DYNAMIC
    families = {option.family: option for option in options_of(left)}
    for option in options_of(right):
        known = families.get(option.family)
        families[option.family] = option if known is None or known is option else _join_relatives(known, option)
    options = list(families.values())
    if sum(isinstance(option, Signature) for option in options) == 1:
        options = [option for option in options if isinstance(option, Signature) or not is_function(option)]
    return union_of(options)


def join_all(kinds: Iterable[Type]) -> Type:
    start: Type = NEVER
    return reduce(join, kinds, start)


def _join_relatives(left: Type, right: Type) -> Type:
    if not same_shape(left, right):
        return built_in_type("tuple", join_all([*left.parts(), *right.parts()]))
    return left.with_parts(tuple(map(join, left.parts(), right.parts())))


def same_shape(left: Type, right: Type) -> bool:
    """Whether two types differ at most in their parts."""
    return (
        type(left) is type(right)
        and len(left.parts()) == len(right.parts())
        and not isinstance(left, Union)
        and (left.with_parts(right.parts()) if left.parts() else left) is right
    )


def relative(kind: Type, among: Type) -> Type | None:
    """The option of `among` that is of the same family as `kind`."""
    return next((option for option in options_of(among) if option.family == kind.family), None)


def shallow(kind: Type) -> Type:
    """The option of DYNAMIC that holds values of this type."""
    if isinstance(kind, Tuple) and not kind.cls:
        return built_in_type("tuple", DYNAMIC)
    is_container = isinstance(kind, Instance) and kind.cls.on_heap
    return kind.with_parts((DYNAMIC,) * len(kind.parts())) if is_container or _is_boxed(kind) else kind


def _is_boxed(kind: Type) -> bool:
    return isinstance(kind, Tuple) and kind.cls is not None and not kind.cls.module.is_own


def stored_in(union: Type, option: Type) -> Type:
    """How a union keeps an option. DYNAMIC cannot have a NamedTuple in place, since that holds DYNAMIC."""
    box = library("callables.Box")
    assert isinstance(box, Class)
    return Instance(box, (option,)) if union is DYNAMIC and _is_boxed(option) else option


def unify(pattern: Type, kind: Type, bindings: dict[str, Type]) -> None:
    """Widen each variable of the pattern to hold the part of `kind` that it lines up with."""
    if pattern.is_concrete:
        return
    if isinstance(pattern, Variable):
        bindings[pattern.name] = join(bindings.get(pattern.name, NEVER), kind)
    elif isinstance(pattern, Either):
        rest = kind if NONE not in pattern.options else NEVER if kind is NONE else required(kind)
        for option in pattern.options:
            unify(option, rest, bindings)
    elif isinstance(kind, Union):
        for option in kind.options:
            unify(pattern, option, bindings)
    elif is_library(pattern, "VarTuple") and isinstance(kind, Tuple):
        for item in kind.items:
            unify(pattern.parts()[0], item, bindings)
    elif isinstance(pattern, Tuple) and any(is_library(kind, name) for name in ("VarTuple", "List", "Str")):
        for item in pattern.items:
            unify(item, (*kind.parts(), kind)[0], bindings)
    elif isinstance(pattern, Static) and isinstance(kind, Static) and isinstance(kind.entity, Type):
        unify(pattern.parts()[0], kind.entity, bindings)
    elif kind is DYNAMIC:
        for part in pattern.parts():
            unify(part, kind, bindings)
    elif same_shape(pattern, Tuple(kind.items) if isinstance(kind, Tuple) else kind):
        for inner_pattern, part in zip(pattern.parts(), kind.parts(), strict=True):
            unify(inner_pattern, part, bindings)


def settle(pattern: Type) -> Type:
    """The pattern with each union of types replaced by the one type that holds them all."""
    if pattern.is_concrete:
        return pattern
    parts = tuple(settle(part) for part in pattern.parts())
    if isinstance(pattern, Either) and all(part.is_concrete for part in parts):
        return join_all(parts)
    return pattern.with_parts(parts) if parts else pattern
