"""`==`, `<`, `is` and `in`, between any two types."""

import ast
import operator

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN, member_values
from foray.compiler.front.entities import Choice
from foray.compiler.lower import unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert, plain, variable_length
from foray.compiler.lower.merging import split, split_all
from foray.compiler.lower.operators import ask_in_turn, comes_first, is_false, truth
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Value, computed, constant, known, negation
from foray.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    NUMBERS,
    OMITTED,
    Instance,
    Static,
    Tuple,
    Type,
    Union,
    class_of,
    is_enum,
    is_function,
    is_library,
    is_reference,
    python_name,
    required,
    underlying,
)
from foray.compiler.types.methods import find_method, has_steps

# The symbol, the method, and the method that the right operand may have instead.
ORDERINGS: dict[type, tuple[str, str, str]] = {
    ast.Lt: ("<", "__lt__", "__gt__"),
    ast.LtE: ("<=", "__le__", "__ge__"),
    ast.Gt: (">", "__gt__", "__lt__"),
    ast.GtE: (">=", "__ge__", "__le__"),
}
TESTS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
MAX_EXACT_INT = 2**53
# CPython may or may not share two equal values of these classes.
SOMETIMES_SHARED = ("Str", "Bytes", "VarTuple", "FrozenSet")


def compare(body: Body, symbol: ast.cmpop, left: Value, right: Value) -> Value:
    match symbol:
        case ast.Is():
            return identical(body, left, right)
        case ast.IsNot():
            return negation(identical(body, left, right))
        case ast.In() | ast.NotIn():
            found = split(body, right, lambda container: truth(body, _contains(body, container, kept(left))))
            return found if isinstance(symbol, ast.In) else is_false(body, found)
        case ast.Eq() | ast.NotEq() if is_identity_test(body, left, right):
            same = identical(body, left, right)
            return same if isinstance(symbol, ast.Eq) else negation(same)
        case ast.Eq():
            return split_all(body, [kept(left), kept(right)], lambda one, other: _equal(body, one, other))
        case ast.NotEq():
            return split_all(body, [kept(left), kept(right)], lambda one, other: _unequal(body, one, other))
    return split_all(body, [left, right], lambda *pair: _order(body, type(symbol), *(plain(body, one) for one in pair)))


def is_identity_test(body: Body, left: Value, right: Value) -> bool:
    """Whether `==` comes to `is`, because one side is None and no class of the user's has a say."""
    options = (*body.options(left.type), *body.options(right.type))
    methods = (find_method(option, name) for option in options for name in ("__eq__", "__ne__"))
    return NONE in (left.type, right.type) and all(not method or method.module.is_own for method in methods)


def _numbers(body: Body, symbol: str, left: Value, right: Value) -> Value:
    if left.constant is not UNKNOWN and right.constant is not UNKNOWN:
        return known(TESTS[symbol](left.constant, right.constant))
    if {left.type, right.type} == {INT, FLOAT}:
        whole, real = (right, left) if left.type is FLOAT else (left, right)
        if whole.constant is UNKNOWN or abs(whole.constant) > MAX_EXACT_INT:
            # Converting a large int to a float would round it.
            pair = (computed(FLOAT, "order", whole, real), constant(0.0))
            return computed(BOOL, symbol, *(pair if whole is left else pair[::-1]))
    kind = max(left.type, right.type, key=NUMBERS.index)
    return computed(BOOL, symbol, convert(body, left, kind), convert(body, right, kind))


def _in_turn(left: Value, method: str, right: Value, reflected: str) -> list[tuple[Value, str, Value]]:
    methods = [(left, method, right), (right, reflected, left)]
    # The library's methods answer for any operand, where CPython's would leave it to a class of the user's.
    is_yielding = _is_the_librarys(left.type, method) and not _is_the_librarys(right.type, reflected)
    is_yielding &= class_of(left.type) is not class_of(right.type)
    return methods[::-1] if comes_first(right.type, left.type) or is_yielding else methods


def _is_the_librarys(kind: Type, name: str) -> bool:
    method = find_method(kind, name)
    return method is not None and method.module.is_library and not method.module.name.endswith(".mixins")


def _unequal(body: Body, left: Value, right: Value) -> Value:
    has_own = find_method(left.type, "__ne__") or not find_method(left.type, "__eq__")
    methods = _in_turn(left, "__ne__", right, "__ne__") if has_own else []
    return ask_in_turn(body, methods, lambda: is_false(body, _equal(body, left, right)))


def _equal(body: Body, left: Value, right: Value) -> Value:
    if is_identity_test(body, left, right) or (left.type is right.type and is_enum(left.type)):
        return identical(body, left, right)
    for one, other in ((left, right), (right, left)):
        if isinstance(one.type, Instance) and one.type.cls.is_enum and underlying(one.type) is other.type:
            values = member_values(one.type.cls)
            if other.constant in values:
                return computed(BOOL, "==", computed(INT, "cast", one), constant(values.index(other.constant)))
    left, right = plain(body, left), plain(body, right)
    if left.type in NUMBERS and right.type in NUMBERS:
        return _numbers(body, "==", left, right)
    if isinstance(left.constant, str) and isinstance(right.constant, str):
        return known(left.constant == right.constant)
    if isinstance(left.type, Tuple) and isinstance(right.type, Tuple):
        if len(left.type.items) != len(right.type.items):
            return known(False)
        return body.library("comparing.tuples_equal", left, right)
    left, right = _as_same_sequence(body, left, right)
    return ask_in_turn(body, _in_turn(left, "__eq__", right, "__eq__"), lambda: identical(body, left, right))


def _as_same_sequence(body: Body, left: Value, right: Value) -> tuple[Value, Value]:
    if is_library(left.type, "VarTuple") or is_library(right.type, "VarTuple"):
        return variable_length(body, left), variable_length(body, right)
    return left, right


def _order(body: Body, kind: type, left: Value, right: Value) -> Value:
    symbol, method, reflected = ORDERINGS[kind]
    if left.type in NUMBERS and right.type in NUMBERS:
        return _numbers(body, symbol, left, right)
    left, right = _as_same_sequence(body, left, right)

    def unordered() -> Value:
        names = f"'{python_name(left.type)}' and '{python_name(right.type)}'"
        raise body.mistake("TypeError", f"'{symbol}' not supported between instances of {names}")

    methods = _in_turn(left, method, right, reflected)
    return ask_in_turn(body, [found for found in methods if _can_answer(*found)], unordered)


def _can_answer(receiver: Value, name: str, other: Value) -> bool:
    """The library orders a container or a record only against its own kind."""
    kinds, method = (receiver.type, other.type), find_method(receiver.type, name)
    if method is None or not method.module.is_library or all(isinstance(kind, Tuple) for kind in kinds):
        return True
    if find_method(receiver.type, "isdisjoint"):
        return find_method(other.type, "isdisjoint") is not None
    is_particular = method.module.name.endswith(".records") or has_steps(receiver.type)
    return not is_particular or (
        class_of(receiver.type) is class_of(other.type) and not isinstance(receiver.type, Tuple)
    )


def identical(body: Body, left: Value, right: Value) -> Value:
    if all(isinstance(getattr(side.type, "entity", None), (Choice, Union)) for side in (left, right)):
        raise Refusal("two unions of types cannot be compared; compare tuples or sets of classes")
    if left.type is NONE or isinstance(left.type, Static) or left.type is OMITTED:
        left, right = right, left
    if right.type is NONE or isinstance(right.type, Static) or right.type is OMITTED:
        return unions.holds(body, left, [right.type])
    kinds = (required(kept(left).type), required(kept(right).type))
    if all(_has_address(body, kind) for kind in kinds):
        return computed(BOOL, "==", left, right)
    return split_all(body, [left, right], lambda one, other: _identical(body, one, other))


def _has_address(body: Body, kind: Type) -> bool:
    return is_reference(kind) and (
        body.module.is_library or not any(is_library(kind, name) for name in SOMETIMES_SHARED)
    )


def _identical(body: Body, left: Value, right: Value) -> Value:
    kind = left.type
    if kind.family != right.type.family or kind is NONE or isinstance(kind, Static):
        return known(kind is right.type)
    if kind is BOOL or is_enum(kind) or _has_address(body, kind):
        return computed(BOOL, "==", left, right)
    if is_function(kind):
        raise Refusal("two lambdas or bound methods cannot be compared; keep a name or an enum beside each")
    return body.library("comparing.is_shared", left, right)


def _contains(body: Body, container: Value, item: Value) -> Value:
    container = plain(body, container)
    kind = container.type
    if find_method(kind, "__contains__"):
        return body.method(container, "__contains__", item)
    if kind is NONE or kind in NUMBERS:
        raise body.mistake("TypeError", f"argument of type '{python_name(kind)}' is not a container or iterable")
    return body.library("comparing.is_among", item, container)
