"""Finds the one type that can hold the values of two, and matches types against patterns."""

import ast
from functools import reduce

from foray.compiler.front.annotations import declared_patterns
from foray.compiler.front.entities import Function
from foray.compiler.front.modules import built_in_type
from foray.compiler.types import (
    FLOAT,
    INT,
    NEVER,
    NONE,
    Closure,
    Either,
    Instance,
    Maybe,
    Method,
    Signature,
    Static,
    Tuple,
    Type,
    Variable,
    is_library,
    optional,
    required,
)


def join(left: Type, right: Type) -> Type | None:
    """The narrowest type that holds both, or None. An int and a bool have none, since they print differently."""
    if left == right or right is NEVER:
        return left
    if left is NEVER:
        return right
    if NONE in (left, right):
        return optional(right if left is NONE else left)
    if isinstance(left, Maybe) or isinstance(right, Maybe):
        inner = join(required(left), required(right))
        return inner and optional(inner)
    if {left, right} == {INT, FLOAT}:
        return FLOAT
    if isinstance(left, Tuple) and isinstance(right, Tuple) and len(left.items) == len(right.items):
        return _join_parts(Tuple(left.items, left.cls if left.cls is right.cls else None), right)
    if all(isinstance(kind, Tuple) or is_library(kind, "VarTuple") for kind in (left, right)):
        item = join_all([*left.parts(), *right.parts()])
        return item and built_in_type("tuple", item)
    if left.parts() and same_shape(left, right) and not isinstance(left, Static):
        return _join_parts(left, right)
    if (underlying(left), underlying(right)) in ((left, left), (right, right)):
        return underlying(left)
    return _join_functions(left, right)


def join_all(kinds: list[Type] | tuple[Type, ...]) -> Type | None:
    start: Type | None = NEVER
    return reduce(lambda joined, kind: joined and join(joined, kind), kinds, start)


def same_shape(left: Type, right: Type) -> bool:
    """Whether two types differ at most in their parts."""
    return (
        type(left) is type(right)
        and len(left.parts()) == len(right.parts())
        and (left.with_parts(right.parts()) if left.parts() else left) == right
    )


def _join_parts(left: Type, right: Type) -> Type | None:
    parts = [join(one, other) for one, other in zip(left.parts(), right.parts(), strict=True)]
    return None if None in parts else left.with_parts(tuple(part for part in parts if part))


def _join_functions(left: Type, right: Type) -> Type | None:
    if not (is_function(left) and is_function(right)):
        return None
    declared = {kind for kind in (left, right) if isinstance(kind, Signature)}
    signatures = declared or {signature for signature in (_signature(left), _signature(right)) if signature}
    return signatures.pop() if len(signatures) == 1 else None


def is_function(kind: Type) -> bool:
    return isinstance(kind, Signature | Closure | Method | Static)


def _signature(kind: Type) -> Signature | None:
    """The signature of a function whose parameters and result are all annotated."""
    function: object = kind.function if isinstance(kind, Closure) else getattr(kind, "entity", None)
    skipped = 0
    if isinstance(kind, Method) and isinstance(kind.receiver, Instance):
        function, skipped = kind.receiver.cls.methods.get(kind.name), 1
    if isinstance(function, Function):
        parameters, result = declared_patterns(function, function.owner)
        is_procedure = isinstance(function.node, ast.FunctionDef) and function.node.returns is None
        kind = Signature(tuple(parameters[skipped:]), NONE if is_procedure else result)
    return kind if isinstance(kind, Signature) and kind.is_concrete else None


def underlying(kind: Type) -> Type:
    """int for an IntEnum, str for a StrEnum, and any other type itself."""
    base = kind.cls.special_base if isinstance(kind, Instance) else None
    return INT if base == "IntEnum" else built_in_type("str") if base == "StrEnum" else kind


def has_contents(kind: Type) -> bool:
    """Whether the type holds a container, whose item type cannot be changed by converting a value."""
    return any(isinstance(part, Instance) and part.arguments for part in kind.walk())


def unify(pattern: Type, kind: Type, bindings: dict[str, Type]) -> None:
    """Widen each variable of the pattern to hold the part of `kind` that it lines up with."""
    if isinstance(pattern, Variable):
        known = bindings.get(pattern.name, NEVER)
        bindings[pattern.name] = join(known, kind) or known
    elif isinstance(pattern, Maybe):
        if kind is not NONE:
            unify(pattern.inner, required(kind), bindings)
    elif isinstance(pattern, Either):
        for option in pattern.options:
            unify(option, kind, bindings)
    elif isinstance(kind, Maybe):
        unify(pattern, kind.inner, bindings)
    elif is_library(pattern, "VarTuple") and isinstance(kind, Tuple):
        for item in kind.items:
            unify(pattern.parts()[0], item, bindings)
    elif isinstance(pattern, Tuple) and is_library(kind, "VarTuple"):
        for item in pattern.items:
            unify(item, kind.parts()[0], bindings)
    elif same_shape(pattern, Tuple(kind.items) if isinstance(kind, Tuple) else kind):
        for inner_pattern, part in zip(pattern.parts(), kind.parts(), strict=True):
            unify(inner_pattern, part, bindings)


def settle(pattern: Type) -> Type:
    """The pattern with each union replaced by the one type that holds all its options, where there is one."""
    parts = tuple(settle(part) for part in pattern.parts())
    joined = join_all(parts) if isinstance(pattern, Either) else None
    return joined or (pattern.with_parts(parts) if parts else pattern)
