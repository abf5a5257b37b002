"""Works out the values that are known before the program runs."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from foray.compiler.errors import Refusal
from foray.compiler.front.class_checks import use_refusals
from foray.compiler.front.classes import Class, EnumMember
from foray.compiler.front.entities import Global, Namespace, Special, static_entity

UNKNOWN: Any = object()
"""What `fold` gives for an expression that is not a constant."""

MAX_FOLDED_BITS = 1023
MAX_TUPLE_ITEMS = 4096
"""A tuple of fixed length is passed on the stack. A longer one is built on the heap."""
MAX_TUPLE_SIZE = 1 << 18
"""The values in a tuple of fixed length, with those of the tuples inside it."""
TOO_LARGE = f"this tuple and those inside it hold more than {MAX_TUPLE_SIZE:,} values; write lists"
UNARY: dict[type, Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}
BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}


def fold(node: ast.expr, names: Namespace, within: tuple[Global, ...] = ()) -> Any:
    """A number, str, bytes, None, EnumMember or tuple of them; or UNKNOWN."""
    match node:
        case ast.Constant(value=value) if not isinstance(value, complex) and value is not ...:
            return value
        case ast.Name() | ast.Attribute():
            return constant_of(static_entity(node, names), within)
        case ast.Tuple() if len(node.elts) <= MAX_TUPLE_ITEMS:
            items = tuple(fold(item, names, within) for item in node.elts)
            if _size(items, {}) > MAX_TUPLE_SIZE:
                raise Refusal(TOO_LARGE, within[-1].module.at(node) if within else None)
            return UNKNOWN if any(item is UNKNOWN for item in items) else items
        case ast.UnaryOp() if type(node.op) in UNARY:
            return _calculate(UNARY[type(node.op)], fold(node.operand, names, within))
        case ast.BinOp() if type(node.op) in BINARY:
            right = fold(node.right, names, within)
            left = fold(node.left, names, within) if type(right) in (int, float) else UNKNOWN
            if left is UNKNOWN or (
                isinstance(node.op, (ast.Pow, ast.LShift)) and type(left) is int and right > MAX_FOLDED_BITS
            ):
                return UNKNOWN
            result = _calculate(BINARY[type(node.op)], left, right)
            # This machine's C library may round a power otherwise than the sandbox's.
            is_rounded = isinstance(node.op, ast.Pow) and type(result) is float and (left != 2 or type(right) is float)
            return UNKNOWN if is_rounded else result
        case ast.Call(args=[ast.Constant(value="inf" | "-inf" | "nan" as text)], keywords=[]):
            return float(text) if static_entity(node.func, names) == Special("float") else UNKNOWN
    return UNKNOWN


def _size(value: Any, known: dict[int, int]) -> int:
    if type(value) is not tuple:
        return 1
    if id(value) not in known:
        known[id(value)] = sum(_size(item, known) for item in value)
    return known[id(value)]


def _calculate(operation: Callable[..., Any], *operands: Any) -> Any:
    if any(type(operand) not in (int, float) for operand in operands):
        return UNKNOWN
    try:
        result = operation(*operands)
    except (ArithmeticError, TypeError, ValueError):
        return UNKNOWN
    is_small = type(result) is int and result.bit_length() <= MAX_FOLDED_BITS
    return result if is_small or type(result) is float else UNKNOWN


def constant_of(entity: object, within: tuple[Global, ...] = ()) -> Any:
    if isinstance(entity, EnumMember):
        # A name whose value an earlier name has is another name for that member.
        values = member_values(entity.cls)
        return EnumMember(entity.cls, values.index(values[entity.index]))
    if isinstance(entity, Special) and entity.name == "TYPE_CHECKING":
        return False
    if not isinstance(entity, Global) or entity.value is None or entity in within:
        return UNKNOWN
    if _may_change(entity):
        return UNKNOWN
    if not entity.folded:
        entity.folded = (fold(entity.value, entity, (*within, entity)),)
    return entity.folded[0]


def _may_change(variable: Global) -> bool:
    cls = variable.owner
    if not isinstance(cls, Class) or cls.is_enum:
        return False
    if use_refusals(cls):
        return True
    return cls.own.attributes.get(variable.name) is variable and variable.name in variable.module.assigned_attributes


def member_values(cls: Class) -> list[Any]:
    """The value of each name of an enum."""
    values: list[Any] = []
    for name, attribute in cls.own.attributes.items():
        node = attribute.value
        if isinstance(node, ast.Call) and static_entity(node.func, cls.outer) == Special("auto"):
            numbers = (value for value in values if type(value) is int)
            values.append(
                name.lower() if cls.shows_as_value and cls.special_base == "StrEnum" else max(numbers, default=0) + 1
            )
        elif (value := constant_of(attribute)) is not UNKNOWN:
            values.append(value)
        else:
            raise Refusal("an enum's value must be a constant or auto()", cls.module.at(attribute.statement))
    if "unique" in cls.decorators and any(values.count(value) > 1 for value in values):
        raise Refusal("this enum is marked @unique, but has a value twice; change one", cls.module.at(cls.node))
    return values


def members(cls: Class) -> tuple[EnumMember, ...]:
    """The distinct members of an enum, in order."""
    values = member_values(cls)
    return tuple(EnumMember(cls, index) for index, value in enumerate(values) if values.index(value) == index)
