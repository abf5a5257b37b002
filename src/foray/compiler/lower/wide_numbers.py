"""Arithmetic whose answer fits an int's 64 bits, although a constant or a step on the way to it does not."""

import ast
import math
from collections.abc import Iterator

from foray.compiler.front.constants import fold
from foray.compiler.lower import arithmetic
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert
from foray.compiler.lower.merging import split
from foray.compiler.lower.values import INT_RANGE, Value, computed, constant
from foray.compiler.types import BOOL, FLOAT, INT

# The low bits of these depend only on the low bits of their operands.
WRAPPING = (ast.Add, ast.Sub, ast.Mult, ast.LShift, ast.BitAnd, ast.BitOr, ast.BitXor)
PURE_CALLS = ("ord", "len", "int", "abs")


def lower_binary(body: Body, node: ast.BinOp) -> Value:
    if not body.module.is_own and (answer := _beside_wide_constant(body, node) or _reduced(body, node)):
        return answer
    left, right = body.operands(node.left, node.right)
    return arithmetic.binary(body, node.op, left, right)


def wide_constant(body: Body, node: ast.expr) -> int | None:
    value = fold(node, body.scope)
    return value if type(value) is int and value not in INT_RANGE and value.bit_length() < 1024 else None


def as_compared_with(other: Value, number: int) -> Value:
    """A float that is ordered against the other value as the number is."""
    if other.type in (INT, BOOL):
        return constant(math.copysign(math.inf, number))
    return constant(float(number) if other.type is FLOAT and float(number) == number else number)


def _beside_wide_constant(body: Body, node: ast.BinOp) -> Value | None:
    """Beside a float, as in `mass * 10**24`, CPython makes it a float too."""
    left, right = wide_constant(body, node.left), wide_constant(body, node.right)
    if (left is None) == (right is None):
        return None

    def with_other(other: Value) -> Value:
        number = left or right or 0
        wide = constant(float(number) if other.type is FLOAT else number)
        return arithmetic.binary(body, node.op, *((wide, other) if left else (other, wide)))

    return split(body, body.operand(node.right if left else node.left), with_other)


def _reduced(body: Body, node: ast.BinOp) -> Value | None:
    """`(a * b + c) % m`, `a ** b % m` and `(a * b ^ c << d) & MASK`, as in hashes and modular arithmetic."""
    if not isinstance(node.op, (ast.Mod, ast.BitAnd)) or not isinstance(node.left, ast.BinOp):
        return None
    limit = fold(node.right, body.scope)
    mask = limit - isinstance(node.op, ast.Mod) if type(limit) is int else -1
    is_masked = mask in range(2**63) and (isinstance(node.op, ast.BitAnd) or mask & (mask + 1) == 0)
    steps = [part for part in _parts(node.left) if isinstance(part, ast.BinOp) and isinstance(part.op, WRAPPING)]
    if is_masked and any(isinstance(step.op, (ast.Mult, ast.LShift)) for step in steps):
        leaves, helper = [part for part in _parts(node.left) if part not in steps], None
    elif isinstance(node.op, ast.Mod) and (found := _modular(node.left)):
        leaves, helper = [*found[0], node.right], found[1]
    else:
        return None
    # The operands are evaluated before any operator is applied, which must not show.
    calls = (part for leaf in leaves for part in ast.walk(leaf) if isinstance(part, ast.Call))
    if any(getattr(call.func, "id", "") not in PURE_CALLS for call in calls):
        return None
    values: dict[ast.expr, Value] = {}
    for leaf in leaves:
        wide = None if helper else wide_constant(body, leaf)
        values[leaf] = body.operand(leaf) if wide is None else constant((wide + 2**63) % 2**64 - 2**63)
    if not all(value.type in (INT, BOOL) for value in values.values()):
        return _as_written(body, node, {leaf: value for leaf, value in values.items() if not wide_constant(body, leaf)})
    if helper == "powers.power_modulo" and type(exponent := values[leaves[1]].constant) is int and exponent >= 0:
        helper = "powers.product_modulo" if exponent == 2 else "powers.natural_power_modulo"
        values[leaves[1]] = values[leaves[0 if exponent == 2 else 1]]
    if helper:
        return body.library(helper, *values.values())
    return body.copy(computed(INT, "&", _wrapped(body, node.left, values), constant(mask)))


def _parts(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    if isinstance(node, ast.BinOp) and isinstance(node.op, WRAPPING):
        yield from _parts(node.left)
        yield from _parts(node.right)


def _modular(node: ast.BinOp) -> tuple[list[ast.expr], str] | None:
    """The operands of what comes before `%`, and the library's function that takes them and the modulus."""
    match node:
        case ast.BinOp(op=ast.Pow()):
            return [node.left, node.right], "powers.power_modulo"
        case ast.BinOp(op=ast.Mult()):
            return [node.left, node.right], "powers.product_modulo"
        case ast.BinOp(ast.BinOp(one, ast.Mult(), other), ast.Add(), added):
            return [one, other, added], "powers.product_plus_modulo"
        case ast.BinOp(added, ast.Add(), ast.BinOp(one, ast.Mult(), other)):
            return [added, one, other], "powers.plus_product_modulo"
    return None


def _as_written(body: Body, node: ast.expr, values: dict[ast.expr, Value]) -> Value:
    if node in values or not isinstance(node, ast.BinOp) or not any(part in values for part in ast.walk(node)):
        return values.get(node) or body.operand(node)
    return arithmetic.binary(body, node.op, _as_written(body, node.left, values), _as_written(body, node.right, values))


def _wrapped(body: Body, node: ast.expr, values: dict[ast.expr, Value]) -> Value:
    if node in values or not isinstance(node, ast.BinOp):
        return convert(body, values[node], INT)
    if isinstance(node.op, ast.LShift):
        return body.library(
            "powers.shifted_out", _wrapped(body, node.left, values), _as_written(body, node.right, values)
        )
    left, right = _wrapped(body, node.left, values), _wrapped(body, node.right, values)
    return body.copy(computed(INT, arithmetic.OPERATORS[type(node.op)][0], left, right))
