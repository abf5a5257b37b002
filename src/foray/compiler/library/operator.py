"""The `operator` module."""

from typing import Any

from foray.compiler.library import numbers
from foray.compiler.library.intrinsics import is_empty_tuple

RAISES_AS_OPERATORS_DO = True


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def is_(a: Any, b: Any, /) -> Any:
    return a is b


def contains(a: Any, b: Any, /) -> Any:
    return b in a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def neg(a: Any, /) -> Any:
    return -a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def pow(a: Any, b: Any, /) -> Any:
    return numbers.pow(a, b)


def itemgetter(*keys: Any) -> Any:
    return lambda items: items[keys[0]] if is_empty_tuple(keys[1:]) else tuple(items[key] for key in keys)


abs = numbers.abs_of
concat = add
