"""`==`, `<`, `is` and `in`, between any two types."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN, member_values
from foray.compiler.joins import is_function, underlying
from foray.compiler.lower import attributes, calls, conditions, conversions
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import (
    BOOL,
    FLOAT,
    NONE,
    NUMBERS,
    OMITTED,
    Instance,
    Maybe,
    Static,
    Tuple,
    Type,
    is_enum,
    is_library,
    is_reference,
    required,
)

# The C operator, the method, and the method that the right operand may have instead.
ORDERINGS: dict[type, tuple[str, str, str]] = {
    ast.Lt: ("<", "__lt__", "__gt__"),
    ast.LtE: ("<=", "__le__", "__ge__"),
    ast.Gt: (">", "__gt__", "__lt__"),
    ast.GtE: (">=", "__ge__", "__le__"),
}
MAX_EXACT_INT = 2**53


def compare(body: Body, operator: ast.cmpop, left: Value, right: Value) -> Value:
    kinds = (required(left.type), required(right.type))
    is_decided = isinstance(operator, ast.In | ast.NotIn) or all(isinstance(kind, Static) for kind in kinds)
    if all(map(is_function, kinds)) and not is_decided:
        raise Refusal("functions cannot be compared; keep a name or an enum beside each, and compare that")
    match operator:
        case ast.NotEq() if attributes.find_method(left.type, "__ne__"):
            return calls.method(body, left, "__ne__", right)
        case ast.Eq() | ast.NotEq():
            test = _equal(body, left, right)
        case ast.Is() | ast.IsNot():
            test = _identical(body, left, right)
        case ast.In() | ast.NotIn():
            test = _contains(body, right, left)
        case _:
            return _order(body, type(operator), conversions.plain(body, left), conversions.plain(body, right))
    test = conditions.truth(body, test)
    return conditions.negation(test) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else test


def _numbers(symbol: str, left: Value, right: Value) -> Value:
    if (left.type is FLOAT) != (right.type is FLOAT):
        whole = right if left.type is FLOAT else left
        if whole.constant is UNKNOWN or abs(whole.constant) > MAX_EXACT_INT:
            # Converting a large int to a float would round it.
            sign = f"compare_int_to_float({whole.code}, {(left if whole is right else right).code})"
            return Value(BOOL, f"({sign} {symbol} 0)" if whole is left else f"(0 {symbol} {sign})")
    return Value(BOOL, f"({left.code} {symbol} {right.code})")


def _equal(body: Body, left: Value, right: Value) -> Value:
    kinds = (left.type, right.type)
    if NONE in kinds:
        return _identical(body, left, right)
    if any(isinstance(kind, Maybe) for kind in kinds):
        return calls.library_call(body, "comparing.optionals_equal", left, right)
    for one, other in ((left, right), (right, left)):
        if isinstance(one.type, Instance) and one.type.cls.is_enum and underlying(one.type) == other.type:
            values = member_values(one.type.cls)
            if other.constant in values:
                return Value(BOOL, f"({one.code} == {values.index(other.constant)})")
    if left.type == right.type and is_enum(left.type):
        return _identical(body, left, right)
    left, right = conversions.plain(body, left), conversions.plain(body, right)
    if left.type in NUMBERS and right.type in NUMBERS:
        return _numbers("==", left, right)
    if isinstance(left.type, Tuple) and isinstance(right.type, Tuple):
        return calls.library_call(body, "comparing.tuples_equal", left, right)
    left, right = _as_same_sequence(body, left, right)
    for one, other in ((left, right), (right, left)):
        if attributes.find_method(one.type, "__eq__"):
            return calls.method(body, one, "__eq__", other)
    if left.type == right.type and is_reference(left.type):
        return Value(BOOL, f"({left.code} == {right.code})")
    if not any(isinstance(kind, Instance | Tuple) or kind in NUMBERS for kind in kinds):
        return _identical(body, left, right)
    return conditions.known(False)


def _as_same_sequence(body: Body, left: Value, right: Value) -> tuple[Value, Value]:
    if is_library(left.type, "VarTuple") or is_library(right.type, "VarTuple"):
        return conversions.variable_length(body, left), conversions.variable_length(body, right)
    return left, right


def _order(body: Body, operator: type, left: Value, right: Value) -> Value:
    symbol, method, reflected = ORDERINGS[operator]
    if left.type in NUMBERS and right.type in NUMBERS:
        return _numbers(symbol, left, right)
    conversions.expect_own_operator(body, left, method)
    left, right = _as_same_sequence(body, left, right)
    if attributes.find_method(left.type, method):
        return calls.method(body, left, method, right)
    if attributes.find_method(right.type, reflected):
        return calls.method(body, right, reflected, left)
    advice = "compare by a key, or give the class `__lt__` or `@dataclass(order=True)`"
    raise Refusal(f"`{symbol}` is not defined between {left.type} and {right.type}; {advice}")


def _identical(body: Body, left: Value, right: Value) -> Value:
    if left.type is NONE:
        left, right = right, left
    if right.type is NONE:
        if isinstance(left.type, Maybe):
            return Value(BOOL, f"(!{conversions.is_some(left)})")
        return conditions.known(left.type is NONE)
    if any(kind is OMITTED or isinstance(kind, Static) for kind in (left.type, right.type)):
        return conditions.known(left.type == right.type)
    one, other = required(left.type), required(right.type)
    if not all(_has_identity(body, kind) for kind in (one, other)):
        raise Refusal(f"`is` does not compile between {left.type} and {right.type}; write == instead")
    if is_reference(one) and is_reference(other):
        return Value(BOOL, f"((void *){left.code} == (void *){right.code})")
    if isinstance(left.type, Maybe) or isinstance(right.type, Maybe):
        return _equal(body, left, right) if one == other else conditions.known(False)
    return Value(BOOL, f"({left.code} == {right.code})") if one == other else conditions.known(False)


def _has_identity(body: Body, kind: Type) -> bool:
    """CPython may or may not share equal strings and tuples, so a program cannot rely on `is` for them."""
    if any(is_library(kind, name) for name in ("Str", "Bytes", "VarTuple", "FrozenSet")):
        return body.scope.module.is_library
    return kind is BOOL or is_enum(kind) or is_reference(kind)


def _contains(body: Body, container: Value, item: Value) -> Value:
    container = conversions.plain(body, container)
    if attributes.find_method(container.type, "__contains__"):
        return calls.method(body, container, "__contains__", item)
    return calls.library_call(body, "comparing.is_among", item, container)
