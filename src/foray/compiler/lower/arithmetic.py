"""The arithmetic and bitwise operators."""

from __future__ import annotations

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower import attributes, calls, conversions
from foray.compiler.lower.body import Body, Value
from foray.compiler.types import BOOL, FLOAT, INT, NUMBERS, Tuple, is_library

# The symbol, and the stem of the method's name.
OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
    ast.MatMult: ("@", "matmul"),
}
UNARY: dict[type, tuple[str, str]] = {ast.USub: ("-", "neg"), ast.UAdd: ("+", "pos"), ast.Invert: ("~", "invert")}
OVERFLOW_TESTS = {"+": "__builtin_add_overflow", "-": "__builtin_sub_overflow", "*": "multiply_overflows"}
BITWISE = ("&", "|", "^")
MAX_REPEATED_ITEMS = 16


def binary(body: Body, operator: ast.operator, left: Value, right: Value, in_place: bool = False) -> Value:
    symbol, stem = OPERATORS[type(operator)]
    left, right = conversions.plain(body, left), conversions.plain(body, right)
    if left.type in NUMBERS and right.type in NUMBERS:
        if FLOAT in (left.type, right.type) or (
            symbol == "**" and right.constant is not UNKNOWN and right.constant < 0
        ):
            return _floats(body, symbol, stem, *(Value(FLOAT, f"(double){value.code}") for value in (left, right)))
        if left.type is right.type is BOOL and symbol in BITWISE:
            return body.temporary(BOOL, f"{left.code} {symbol} {right.code}")
        return _integers(body, symbol, stem, conversions.integer(body, left), conversions.integer(body, right))
    conversions.expect_own_operator(body, left, f"__{stem}__")
    conversions.expect_own_operator(body, right, f"__r{stem}__")
    if symbol == "%" and is_library(left.type, "Str"):
        raise Refusal("`%` formatting does not compile; write an f-string")
    if not attributes.find_method(left.type, f"__{stem}__") and not attributes.find_method(right.type, f"__r{stem}__"):
        if fixed := _fixed_tuples(body, symbol, left, right):
            return fixed
        left, right = conversions.variable_length(body, left), conversions.variable_length(body, right)
    elif symbol == "+" and is_library(left.type, "VarTuple"):
        right = conversions.variable_length(body, right)
    for receiver, prefix, argument in ((left, "i", right), (left, "", right), (right, "r", left)):
        if (in_place or prefix != "i") and attributes.find_method(receiver.type, f"__{prefix}{stem}__"):
            return calls.method(body, receiver, f"__{prefix}{stem}__", argument)
    raise Refusal(f"`{symbol}` is not defined between {left.type} and {right.type}; convert one of them")


def _fixed_tuples(body: Body, symbol: str, left: Value, right: Value) -> Value | None:
    if not isinstance(left.type, Tuple):
        return None
    if symbol == "+" and isinstance(right.type, Tuple):
        return conversions.make_tuple(body, conversions.tuple_items(body, left) + conversions.tuple_items(body, right))
    if symbol == "*" and type(right.constant) is int and right.constant * len(left.type.items) <= MAX_REPEATED_ITEMS:
        return conversions.make_tuple(body, conversions.tuple_items(body, left) * right.constant)
    return None


def _integers(body: Body, symbol: str, stem: str, left: Value, right: Value) -> Value:
    if symbol in BITWISE or (not body.is_checked and symbol in ("+", "-", "*", "//", "%", "<<", ">>")):
        return body.temporary(INT, f"{left.code} {symbol.replace('//', '/')} {right.code}")
    if symbol in OVERFLOW_TESTS:
        result = body.temporary(INT)
        overflows = f"{OVERFLOW_TESTS[symbol]}({left.code}, {right.code}, &{result.code})"
        body.fail("OverflowError", "the result does not fit in 64 bits", when=overflows)
        return result
    if symbol == "@":
        raise Refusal("`@` is not defined for numbers; write *")
    return calls.library_call(body, f"numbers.int_{stem}", left, right)


def _floats(body: Body, symbol: str, stem: str, left: Value, right: Value) -> Value:
    if symbol == "/":
        body.fail("ZeroDivisionError", "division by zero", when=f"{right.code} == 0")
    if symbol in ("+", "-", "*", "/"):
        return body.temporary(FLOAT, f"{left.code} {symbol} {right.code}")
    if symbol not in ("//", "%", "**"):
        raise Refusal(f"`{symbol}` is not defined for floats; write int(...) around each")
    return calls.library_call(body, f"floats.float_{stem}", left, right)


def unary(body: Body, operator: ast.unaryop, value: Value) -> Value:
    symbol, stem = UNARY[type(operator)]
    value = conversions.plain(body, value)
    if value.type is FLOAT and symbol != "~":
        return body.temporary(FLOAT, f"{symbol}({value.code})")
    if value.type in (BOOL, INT):
        value = conversions.integer(body, value)
        if symbol == "-":
            return _integers(body, "-", "sub", conversions.constant(body, 0), value)
        return body.temporary(INT, f"{symbol}({value.code})")
    if attributes.find_method(value.type, f"__{stem}__"):
        return calls.method(body, value, f"__{stem}__")
    raise Refusal(f"`{symbol}` is not defined for {value.type}; use it on a number")
