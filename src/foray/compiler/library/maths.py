"""The `math` module."""

from collections.abc import Iterable
from typing import Any

from foray.compiler.library import exponentials, floats, trigonometry
from foray.compiler.library.floats import to_float
from foray.compiler.library.intrinsics import (
    OMITTED,
    as_int,
    float_bits,
    float_from_bits,
    given,
    halt,
    has_method,
    is_fixed_tuple,
    magnitude,
    square_root,
    with_sign,
)

inf = float("inf")
nan = float("nan")
pi = 3.141592653589793
tau = 2 * pi
e = 2.718281828459045


def fabs(x: Any, /) -> float:
    return magnitude(to_float(x))


def copysign(x: Any, y: Any, /) -> float:
    return with_sign(to_float(x), to_float(y))


def isinf(x: Any, /) -> bool:
    return fabs(x) == inf


def isnan(x: Any, /) -> bool:
    return fabs(x) != fabs(x)


def isfinite(x: Any, /) -> bool:
    return fabs(x) < inf


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    return a == b or (isfinite(a) and isfinite(b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def trunc(x: Any, /) -> int:
    if has_method(x, "__trunc__"):
        return x.__trunc__()
    return as_int(x) if isinstance(x, int) else floats.to_int(+x)


def floor(x: Any, /) -> int:
    if has_method(x, "__floor__"):
        return x.__floor__()
    return as_int(x) if isinstance(x, int) else trunc(real := to_float(x)) - (trunc(real) > real)


def ceil(x: Any, /) -> int:
    if has_method(x, "__ceil__"):
        return x.__ceil__()
    return as_int(x) if isinstance(x, int) else trunc(real := to_float(x)) + (trunc(real) < real)


def fmod(x: float, y: float, /) -> float:
    if (y == 0 or isinf(x)) and not (isnan(x) or isnan(y)):
        raise ValueError("math domain error")
    return floats.remainder(x, y)


def remainder(x: float, y: float, /) -> float:
    rest, size = fabs(fmod(x, y)), fabs(y)
    is_past = rest > size - rest or (rest == size - rest and fmod(0.5 * (fabs(x) - rest), size) != 0)
    return copysign(1.0, x) * (rest - size if is_past else rest)


def modf(x: float, /) -> tuple[float, float]:
    fraction = with_sign(0.0, x) if isinf(x) else floats.remainder(x, 1.0)
    return fraction, with_sign(x - fraction, x)


def frexp(x: float, /) -> tuple[float, int]:
    if x == 0 or not isfinite(x):
        return x, 0
    scale = 64 if fabs(x) < 1e-300 else 0
    bits = float_bits(fabs(x) * exponentials.two_to(scale))
    return with_sign(float_from_bits(bits & (1 << 52) - 1 | 1022 << 52), x), (bits >> 52) - 1022 - scale


def ldexp(x: float, i: int, /) -> float:
    fraction, twos = frexp(x)
    twos = max(-2000, min(twos + i, 2000))
    return _in_range(fraction * exponentials.two_to(twos >> 1) * exponentials.two_to(twos - (twos >> 1)), x)


def nextafter(x: float, y: float, /) -> float:
    if x == y or isnan(x) or isnan(y):
        return y if x == y else nan
    return with_sign(5e-324, y) if x == 0 else float_from_bits(float_bits(x) + (1 if (x < y) == (x > 0) else -1))


def ulp(x: float, /) -> float:
    return ldexp(1.0, max(frexp(x)[1] - 53 if x else -1074, -1074)) if isfinite(x) else fabs(x)


def _in_range(result: float, x: float) -> float:
    if isinf(result) and isfinite(x):
        raise OverflowError("math range error")
    return result


def _of_finite(function: Any, x: float, at_minus_infinity: float, at_infinity: float = inf) -> float:
    return _in_range(function(x), x) if isfinite(x) else at_minus_infinity if x < 0 else at_infinity if x > 0 else x


def sqrt(x: Any, /) -> float:
    real = to_float(x)
    if real < 0:
        raise ValueError(f"expected a nonnegative input, got {real}")
    return square_root(real)


def cbrt(x: Any, /) -> float:
    return _of_finite(exponentials.cbrt, to_float(x), -inf)


def exp(x: Any, /) -> float:
    return _of_finite(exponentials.exp, to_float(x), 0.0)


def exp2(x: Any, /) -> float:
    return _of_finite(exponentials.exp2, to_float(x), 0.0)


def expm1(x: Any, /) -> float:
    return _of_finite(exponentials.expm1, to_float(x), -1.0)


def _logarithm(function: Any, x: Any) -> float:
    real = to_float(x)
    if real <= 0:
        if isinstance(x, int):
            raise ValueError("expected a positive input")
        raise ValueError(f"expected a positive input, got {real}")
    return function(real) if real < inf else real


def log(x: Any, base: Any = OMITTED, /) -> float:
    result = _logarithm(exponentials.log, x)
    return result / _logarithm(exponentials.log, base) if given(base) else result


def log2(x: Any, /) -> float:
    return _logarithm(exponentials.log2, x)


def log10(x: Any, /) -> float:
    return _logarithm(exponentials.log10, x)


def log1p(x: float, /) -> float:
    if x <= -1:
        raise ValueError(f"expected argument value > -1, got {x}")
    return _of_finite(exponentials.log1p, x, nan)


def pow(x: Any, y: Any, /) -> float:
    base, exponent = to_float(x), to_float(y)
    if isfinite(exponent) and ((base == 0 and exponent < 0) or (-inf < base < 0 and not exponent.is_integer())):
        raise ValueError("math domain error")
    return _in_range(floats.unchecked_power(base, exponent), base if isfinite(exponent) else inf)


def _circular(function: Any, x: float) -> float:
    if isinf(x):
        raise ValueError(f"expected a finite input, got {x}")
    return x if isnan(x) else function(x)


def _arc(function: Any, x: float) -> float:
    if fabs(x) > 1:
        raise ValueError(f"expected a number in range from -1 up to 1, got {x}")
    return x if isnan(x) else function(x)


def sin(x: Any, /) -> float:
    return _circular(trigonometry.sin, to_float(x))


def cos(x: Any, /) -> float:
    return _circular(trigonometry.cos, to_float(x))


def tan(x: Any, /) -> float:
    return _circular(trigonometry.tan, to_float(x))


def asin(x: Any, /) -> float:
    return _arc(trigonometry.asin, to_float(x))


def acos(x: Any, /) -> float:
    return _arc(trigonometry.acos, to_float(x))


def atan(x: Any, /) -> float:
    return _of_finite(trigonometry.atan, to_float(x), -pi / 2, pi / 2)


def atan2(y: float, x: float, /) -> float:
    if isinf(x) and isinf(y):
        return with_sign(pi / 4 if x > 0 else 3 * pi / 4, y)
    if isinf(x) or isinf(y) or isnan(x + y):
        return nan if isnan(x + y) else with_sign(pi / 2 if isinf(y) else 0.0 if x > 0 else pi, y)
    return trigonometry.atan2(y, x)


def sinh(x: Any, /) -> float:
    return _of_finite(trigonometry.sinh, to_float(x), -inf)


def cosh(x: Any, /) -> float:
    return _of_finite(trigonometry.cosh, to_float(x), inf)


def tanh(x: Any, /) -> float:
    return _of_finite(trigonometry.tanh, to_float(x), -1.0, 1.0)


def asinh(x: Any, /) -> float:
    return _of_finite(trigonometry.asinh, to_float(x), -inf)


def acosh(x: float, /) -> float:
    if x < 1:
        raise ValueError(f"expected argument value not less than 1, got {x}")
    return _of_finite(trigonometry.acosh, x, nan)


def atanh(x: float, /) -> float:
    if fabs(x) >= 1:
        raise ValueError(f"expected a number between -1 and 1, got {x}")
    return _of_finite(trigonometry.atanh, x, nan)


def degrees(x: Any, /) -> float:
    return to_float(x) * (180 / pi)


def radians(x: Any, /) -> float:
    return to_float(x) * (pi / 180)


def hypot(*coordinates: Any) -> float:
    """CPython's method: scale, add the squares with their rounding errors, and correct the root once."""
    largest, has_nan = 0.0, False
    for value in coordinates:
        largest, has_nan = max(largest, fabs(value)), has_nan or isnan(value)
    if largest == inf or has_nan or largest == 0 or len(coordinates) < 2:
        return nan if has_nan and largest < inf else largest
    if largest < 2.0**-1024:
        return 2.0**-1022 * hypot(*[fabs(value) / 2.0**-1022 for value in coordinates])
    scale, total, errors, lost = ldexp(1.0, -frexp(largest)[1]), 1.0, 0.0, 0.0
    for value in coordinates:
        x = fabs(value) * scale
        errors, lost, total = (
            errors + exponentials.product_error(x, x),
            lost + (total - (total + x * x) + x * x),
            total + x * x,
        )
    root = square_root(total - 1 + (errors + lost))
    rest = total - root * root
    errors, lost = errors - exponentials.product_error(root, root), lost + (total - rest - root * root)
    return (root + (rest - 1 + (errors + lost)) / (2 * root)) / scale


def dist(p: Any, q: Any, /) -> float:
    if is_fixed_tuple(p) and is_fixed_tuple(q) and len(p) == len(q) == 2:
        return hypot(to_float(p[0]) - to_float(q[0]), to_float(p[1]) - to_float(q[1]))
    one, other = [to_float(x) for x in p], [to_float(x) for x in q]
    if len(one) != len(other):
        raise ValueError("both points must have the same number of dimensions")
    return hypot(*[x - y for x, y in zip(one, other, strict=False)])


def fsum(values: Iterable[Any], /) -> float:
    """The exact total is kept as floats that do not overlap, smallest first."""
    parts: list[float] = []
    for value in values:
        x, count = to_float(value), 0
        for part in parts:
            large, small = (part, x) if fabs(x) < fabs(part) else (x, part)
            x = large + small
            if small != x - large:
                parts[count], count = small - (x - large), count + 1
        if not isfinite(x):
            halt(NotImplementedError, "fsum() of values that are not finite does not compile; use sum()")
        del parts[count:]
        parts += [x] if x else []
    total, lost = parts.pop() if parts else 0.0, 0.0
    while parts and not lost:
        part = parts.pop()
        total, lost = total + part, part - (total + part - total)
    is_past_half = parts and (lost < 0) == (parts[-1] < 0) and total + 2 * lost - total == 2 * lost
    return total + 2 * lost if is_past_half else total


def gcd(*integers: Any) -> int:
    result = 0
    for number in integers:
        other = as_int(number)
        while other:
            result, other = other, result % other
    return abs(result)


def lcm(*integers: Any) -> int:
    result = 1
    for number in integers:
        result = abs(result // gcd(result, number) * number) if number else as_int(number)
    return result


def isqrt(n: Any, /) -> int:
    if as_int(n) < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(sqrt(n))
    return root - (root * root > n)


def factorial(n: Any, /) -> int:
    if as_int(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    return prod(range(2, n + 1))


def _expect_counts(n: int, k: int) -> None:
    if n < 0 or k < 0:
        raise ValueError(f"{'n' if n < 0 else 'k'} must be a non-negative integer")


def perm(n: Any, k: Any = None, /) -> int:
    if k is None:
        return factorial(n)
    _expect_counts(as_int(n), as_int(k))
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


def comb(n: Any, k: Any, /) -> int:
    _expect_counts(as_int(n), as_int(k))
    ways = int(k <= n)
    for taken in range(1, min(k, n - k) + 1):
        shared = gcd(ways, taken)
        ways = ways // shared * ((n + 1 - taken) // (taken // shared))
    return ways


def prod(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start
