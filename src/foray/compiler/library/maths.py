"""The `math` module."""

from collections.abc import Iterable
from typing import Any

from foray.compiler.library import exponentials as _wide
from foray.compiler.library import floats as _floats
from foray.compiler.library import intrinsics as _machine

inf = float("inf")
nan = float("nan")
pi = 3.141592653589793
tau = 2 * pi
e = 2.718281828459045


def fabs(x: Any, /) -> float:
    return _machine.magnitude(_floats.to_float(x))


def copysign(x: Any, y: Any, /) -> float:
    return _machine.with_sign(_floats.to_float(x), _floats.to_float(y))


def isinf(x: Any, /) -> bool:
    return fabs(x) == inf


def isnan(x: Any, /) -> bool:
    return fabs(x) != fabs(x)


def isfinite(x: Any, /) -> bool:
    return fabs(x) < inf


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must not be negative")
    return a == b or (isfinite(a) and isfinite(b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def trunc(x: Any, /) -> int:
    return int(+x)


def floor(x: Any, /) -> int:
    return trunc(x) - (trunc(x) > x)


def ceil(x: Any, /) -> int:
    return trunc(x) + (trunc(x) < x)


def sqrt(x: Any, /) -> float:
    if x < 0:
        raise ValueError("the square root of a negative number")
    return _machine.square_root(_floats.to_float(x))


def exp(x: Any, /) -> float:
    real = _floats.to_float(x)
    return _wide.exponential((real, 0.0)) if real < inf else real


def _logarithm(x: Any, unit: Any) -> float:
    real = _floats.to_float(x)
    if real <= 0:
        raise ValueError("the logarithm of a number that is not positive")
    if not isfinite(real):
        return real
    return (_wide.logarithm(real) if unit is None else _wide.divide(_wide.logarithm(real), unit))[0]


def log(x: Any, base: Any = None, /) -> float:
    return _logarithm(x, None) if base is None else _logarithm(x, None) / _logarithm(base, None)


def log2(x: Any, /) -> float:
    return _logarithm(x, _wide.LOG_2)


def log10(x: Any, /) -> float:
    return _logarithm(x, _wide.LOG_10)


def pow(x: Any, y: Any, /) -> float:
    if x == 0 and -inf < y < 0:
        raise ValueError("zero to a negative power")
    return _floats.float_pow(_floats.to_float(x), _floats.to_float(y))


def tanh(x: Any, /) -> float:
    return copysign(_wide.hyperbolic_tangent(fabs(x)), x) if fabs(x) > 1e-20 else _floats.to_float(x)


def hypot(x: Any, y: Any, /) -> float:
    one, other = fabs(x), fabs(y)
    if isinf(one) or isinf(other):
        return inf
    return _wide.hypotenuse(max(one, other), min(one, other)) if one > 0 and other > 0 else one + other


def dist(p: Iterable[Any], q: Iterable[Any], /) -> float:
    (x, y), (other_x, other_y) = p, q
    return hypot(_floats.to_float(x) - other_x, _floats.to_float(y) - other_y)


def gcd(a: int, b: int, /) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


def lcm(a: int, b: int, /) -> int:
    return abs(a // gcd(a, b) * b) if a and b else 0


def isqrt(n: int, /) -> int:
    root = int(sqrt(n))
    return root - (root * root > n)


def factorial(n: int, /) -> int:
    if n < 0:
        raise ValueError("the factorial of a negative number")
    return prod(range(2, n + 1))


def comb(n: int, k: int, /) -> int:
    if n < 0 or k < 0:
        raise ValueError("comb() needs numbers that are not negative")
    ways = int(k <= n)
    for taken in range(1, min(k, n - k) + 1):
        shared = gcd(ways, taken)
        ways = ways // shared * ((n + 1 - taken) // (taken // shared))
    return ways


def prod(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start
