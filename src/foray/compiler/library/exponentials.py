"""Logarithms and powers. They are worked out in pairs of floats, so that the result is nearly always the nearest."""

from foray.compiler.library.floats import nearest_whole
from foray.compiler.library.intrinsics import float_bits, float_from_bits, magnitude, square_root, truncate, unchecked

Wide = tuple[float, float]
"""A number as the float nearest to it, and what is left over."""

ONE = (1.0, 0.0)
LOG_2 = (0.6931471805599453, 2.3190468138462996e-17)
LOG_10 = (2.302585092994046, -2.1707562233822494e-16)
SPLITTER = 2.0**27 + 1
BIAS = 1023
# Beyond this, an exponential is zero or too large.
MAX_LOGARITHM = 800.0


def _normal(high: float, low: float) -> Wide:
    total = high + low
    return total, low - (total - high)


def add(one: Wide, other: Wide) -> Wide:
    total = one[0] + other[0]
    taken = total - one[0]
    return _normal(total, (one[0] - (total - taken)) + (other[0] - taken) + one[1] + other[1])


def _halves(real: float) -> Wide:
    high = SPLITTER * real - (SPLITTER * real - real)
    return high, real - high


def multiply(one: Wide, other: Wide) -> Wide:
    product, (a, b), (c, d) = one[0] * other[0], _halves(one[0]), _halves(other[0])
    return _normal(product, a * c - product + a * d + b * c + b * d + (one[0] * other[1] + one[1] * other[0]))


def divide(one: Wide, other: Wide) -> Wide:
    first = one[0] / other[0]
    return _normal(first, add(one, multiply(other, (-first, 0.0)))[0] / other[0])


@unchecked
def _scaled(real: float, twos: int) -> float:
    """In two steps, since the power of two may itself be no float."""
    half = twos >> 1
    return real * float_from_bits(BIAS + half << 52) * float_from_bits(BIAS + twos - half << 52)


@unchecked
def _twos(real: float) -> int:
    """The power of two that is nearest to a positive float."""
    if real < 1e-300:
        return _twos(real * 2.0**64) - 64
    return (float_bits(real * 0.7071067811865476) >> 52) - BIAS + 1


def logarithm(real: float) -> Wide:
    """Of a positive finite float, by the series of 2 atanh((m - 1) / (m + 1)) for its mantissa m."""
    twos = _twos(real)
    mantissa = _scaled(real, -twos)
    ratio = divide((mantissa - 1, 0.0), add((mantissa, 0.0), ONE))
    square, tail = multiply(ratio, ratio), 0.0
    for odd in range(29, 5, -2):
        tail = 2.0 / odd + square[0] * tail
    series = (tail, 0.0)
    for term in ((0.4, -2.2204460492503132e-17), (2 / 3, 3.700743415417188e-17), (2.0, 0.0)):
        series = add(term, multiply(square, series))
    return add(multiply(LOG_2, (float(twos), 0.0)), multiply(ratio, series))


def _exponential_parts(exponent: Wide) -> tuple[Wide, int]:
    """`m - 1` and `n`, where e to the exponent is m times two to the n."""
    twos = nearest_whole(exponent[0] / LOG_2[0])
    rest, tail = add(exponent, multiply(LOG_2, (-twos, 0.0))), 0.0
    for count in range(18, 4, -1):
        tail = rest[0] / count * (1 + tail)
    series = (tail, 0.0)
    for count in range(4, 0, -1):
        series = multiply(divide(rest, (float(count), 0.0)), add(ONE, series))
    return series, truncate(twos)


def exponential(exponent: Wide) -> float:
    if exponent[0] < -MAX_LOGARITHM:
        return 0.0
    series, twos = _exponential_parts(min(exponent, (MAX_LOGARITHM, 0.0)))
    result = _scaled(add(ONE, series)[0], twos)
    if result - result != 0:
        raise OverflowError("the result is too large for a float")
    return result


def power(base: float, exponent: float) -> float:
    wide = logarithm(base)
    rough = wide[0] * exponent
    return exponential((rough, 0.0) if magnitude(rough) > MAX_LOGARITHM else multiply(wide, (exponent, 0.0)))


def hyperbolic_tangent(size: float) -> float:
    series, twos = _exponential_parts((2 * min(size, 30.0), 0.0))
    scale = _scaled(1.0, twos)
    less_one = add(multiply(series, (scale, 0.0)), add((scale, 0.0), (-1.0, 0.0)))
    return divide(less_one, add(less_one, (2.0, 0.0)))[0]


def hypotenuse(longer: float, shorter: float) -> float:
    twos = _twos(longer)
    one, other = (_scaled(longer, -twos), 0.0), (_scaled(shorter, -twos), 0.0)
    square = add(multiply(one, one), multiply(other, other))
    root = square_root(square[0])
    return _scaled(root + add(square, multiply((root, 0.0), (-root, 0.0)))[0] / (2 * root), twos)
