"""The arithmetic and bitwise operators."""

import ast

from foray.compiler import ir, types
from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower.attributes import has_in_cpython
from foray.compiler.lower.body import Body
from foray.compiler.lower.classification import union_of_classes
from foray.compiler.lower.conversions import convert, plain, variable_length
from foray.compiler.lower.merging import split, split_all
from foray.compiler.lower.operators import ask_in_turn, comes_first
from foray.compiler.lower.tuples import kept, make_tuple, tuple_items
from foray.compiler.lower.values import Value, computed, constant
from foray.compiler.types import BOOL, FLOAT, INT, NUMBERS, Instance, Tuple, Type, class_of, is_library, python_name
from foray.compiler.types.methods import find_method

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
BITWISE = ("&", "|", "^")
OF_FLOATS = ("+", "-", "*", "/", "//", "%", "**")
MAX_REPEATED_ITEMS = 16


def binary(body: Body, operator: ast.operator, left: Value, right: Value, in_place: bool = False) -> Value:
    symbol, stem = OPERATORS[type(operator)]
    if not (in_place and find_method(left.type, f"__i{stem}__")):
        kept(right)
    return split_all(body, [kept(left), right], lambda *pair: _binary(body, symbol, stem, pair, in_place))


def _binary(body: Body, symbol: str, stem: str, pair: tuple[Value, ...], in_place: bool) -> Value:
    left, right = (
        plain(body, pair[0]),
        pair[1] if is_library(types.underlying(pair[0].type), "Str") and symbol == "%" else plain(body, pair[1]),
    )
    if left.type in NUMBERS and right.type in NUMBERS and symbol != "@":
        if left.type is right.type is BOOL and symbol in BITWISE:
            return body.copy(computed(BOOL, symbol, left, right))
        is_fraction = symbol == "**" and right.constant is not UNKNOWN and right.constant < 0
        if FLOAT not in (left.type, right.type) and not is_fraction:
            return _integers(body, symbol, stem, left, right)
        if symbol in OF_FLOATS:
            return _floats(body, symbol, stem, convert(body, left, FLOAT), convert(body, right, FLOAT))
    if symbol == "|" and (choice := union_of_classes(left.type, right.type)):
        return choice
    if not find_method(left.type, f"__{stem}__") and not find_method(right.type, f"__r{stem}__"):
        if fixed := _fixed_tuples(body, symbol, left, right):
            return fixed
        left, right = variable_length(body, left), variable_length(body, right)
    elif symbol == "+" and is_library(left.type, "VarTuple"):
        right = variable_length(body, right)

    def unsupported() -> Value:
        one, other = python_name(left.type), python_name(right.type)
        if (
            isinstance(left.type, Instance)
            and not find_method(left.type, f"__{stem}__")
            and has_in_cpython(left.type, f"__{stem}__")
        ):
            raise Refusal(f"`{symbol}` does not compile for {left.type}; do without it")
        if symbol == "+" and one in ("str", "list", "tuple"):
            raise body.mistake("TypeError", f'can only concatenate {one} (not "{other}") to {one}')
        if symbol == "*" and {one, other} & {"str", "list", "tuple"}:
            culprit = other if one in ("str", "list", "tuple") else one
            raise body.mistake("TypeError", f"can't multiply sequence by non-int of type '{culprit}'")
        shown = f"{symbol}=" if in_place else "** or pow()" if symbol == "**" else symbol
        raise body.mistake("TypeError", f"unsupported operand type(s) for {shown}: '{one}' and '{other}'")

    methods = [(left, f"__{stem}__", right), (right, f"__r{stem}__", left)]
    if class_of(left.type) is class_of(right.type):
        methods.pop()
    elif comes_first(right.type, left.type) and find_method(right.type, methods[1][1]) is not find_method(
        left.type, methods[1][1]
    ):
        methods.reverse()
    methods = [(left, f"__i{stem}__", right)] * in_place + methods
    return ask_in_turn(
        body, [found for found in methods if _can_answer(found[0].type, found[1], found[2].type)], unsupported
    )


def _can_answer(receiver: Type, name: str, other: Type) -> bool:
    """A built-in sequence is added only to its like, and repeated only by an int."""
    if not is_library(receiver, "Items"):
        return True
    if name == "__add__":
        are_bytes = python_name(receiver)[:4] == python_name(other)[:4] == "byte"
        return class_of(receiver) is class_of(other) or are_bytes or is_library(other, "MemoryView")
    return not name.endswith("mul__") or other in (INT, BOOL)


def _fixed_tuples(body: Body, symbol: str, left: Value, right: Value) -> Value | None:
    if not isinstance(left.type, Tuple):
        return None
    if symbol == "+" and isinstance(right.type, Tuple):
        return make_tuple(body, tuple_items(body, left) + tuple_items(body, right))
    if symbol == "*" and type(right.constant) is int and right.constant * len(left.type.items) <= MAX_REPEATED_ITEMS:
        return make_tuple(body, tuple_items(body, left) * right.constant)
    return None


def _integers(body: Body, symbol: str, stem: str, left: Value, right: Value) -> Value:
    may_be_fraction = symbol == "**" and right.constant is UNKNOWN and right.type is INT and not body.module.is_own
    left, right = convert(body, left, INT), convert(body, right, INT)
    is_checked = not (body.scope.function and "unchecked" in body.scope.function.decorators)
    if symbol in BITWISE or (not is_checked and symbol in ("+", "-", "*", "//", "%", "<<", ">>")):
        return body.copy(computed(INT, symbol.replace("//", "/"), left, right))
    if symbol in ("+", "-", "*"):
        result = body.register(INT)
        body.emit(ir.Checked(result, (left.code, right.code, body.site), symbol))
        return Value(INT, result)
    return body.library("powers.any_power" if may_be_fraction else f"numbers.int_{stem}", left, right)


def _floats(body: Body, symbol: str, stem: str, left: Value, right: Value) -> Value:
    if symbol == "/" and (right.constant is UNKNOWN or right.constant == 0):
        body.fail("ZeroDivisionError", "division by zero", when=computed(BOOL, "==", right, constant(0.0)))
    if symbol in ("+", "-", "*", "/"):
        return body.copy(computed(FLOAT, symbol, left, right))
    return body.library(f"floats.float_{stem}", left, right)


def unary(body: Body, operator: ast.unaryop, value: Value) -> Value:
    return split(body, value, lambda case: _unary(body, *UNARY[type(operator)], plain(body, case)))


def _unary(body: Body, symbol: str, stem: str, value: Value) -> Value:
    if value.type is FLOAT and symbol != "~":
        return body.copy(computed(FLOAT, "neg", value)) if symbol == "-" else value
    if value.type in (BOOL, INT):
        value = convert(body, value, INT)
        if symbol == "-":
            return _integers(body, "-", "sub", constant(0), value)
        return body.copy(computed(INT, "~", value)) if symbol == "~" else value
    if find_method(value.type, f"__{stem}__"):
        return body.method(value, f"__{stem}__")
    raise body.mistake("TypeError", f"bad operand type for unary {symbol}: '{python_name(value.type)}'")
