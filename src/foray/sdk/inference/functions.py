"""The functions that a kernel applies to each item. Each takes two vectors, and some ignore the second."""

from math import inf, nan

from foray.typed import inline
from foray.typed.vectors import Vector, spread

ALL_WHOLE = 8_388_608.0
"""2 to the 23rd. From here up a float has no fraction, so adding this rounds a number and leaves it in the low bits."""
EXPONENT_BIAS = 127.0
FRACTION_BITS = 23
# The first part has so few bits that its multiples are exact.
LOG_2_FIRST, LOG_2_REST = 0.693359375, -2.1219444005469057e-4


@inline
def copy(first: Vector, second: Vector) -> Vector:
    return first


@inline
def add(first: Vector, second: Vector) -> Vector:
    return first + second


@inline
def subtract(first: Vector, second: Vector) -> Vector:
    return first - second


@inline
def multiply(first: Vector, second: Vector) -> Vector:
    return first * second


@inline
def divide(first: Vector, second: Vector) -> Vector:
    return first / second


@inline
def maximum(first: Vector, second: Vector) -> Vector:
    return first.at_least(second)


@inline
def minimum(first: Vector, second: Vector) -> Vector:
    return first.at_most(second)


@inline
def less(first: Vector, second: Vector) -> Vector:
    return first.where_less(second) & spread(1.0)


@inline
def equal(first: Vector, second: Vector) -> Vector:
    return first.where_equal(second) & spread(1.0)


@inline
def keep(first: Vector, second: Vector) -> Vector:
    return first ^ (first & second.where_equal(spread(0.0)))


@inline
def root(x: Vector, unused: Vector) -> Vector:
    return x.roots()


@inline
def rounded(x: Vector, unused: Vector) -> Vector:
    """A half goes to the even neighbour."""
    sign, large = x & spread(-0.0), spread(ALL_WHOLE)
    size = x ^ sign
    return _choose(size.where_less(large), (size + large - large) ^ sign, x)


@inline
def exp(x: Vector, unused: Vector) -> Vector:
    """2 to a whole power, times Taylor's series for what is left. At the ends that power's bits are 0 and infinity."""
    x = x.at_least(spread(-88.0)).at_most(spread(89.0))
    offset = spread(ALL_WHOLE + EXPONENT_BIAS)
    exponent = x * spread(1.4426950408889634) + offset
    power = exponent - offset
    rest = x - power * spread(LOG_2_FIRST) - power * spread(LOG_2_REST)
    series = ((rest * spread(1 / 5040) + spread(1 / 720)) * rest + spread(1 / 120)) * rest + spread(1 / 24)
    series = (((series * rest + spread(1 / 6)) * rest + spread(1 / 2)) * rest + spread(1.0)) * rest + spread(1.0)
    return series * (exponent << FRACTION_BITS)


@inline
def log(x: Vector, unused: Vector) -> Vector:
    """The exponent gives the powers of 2, and the series of atanh gives the rest."""
    one = spread(1.0)
    power = ((x >> FRACTION_BITS) ^ spread(ALL_WHOLE)) - spread(ALL_WHOLE + EXPONENT_BIAS)
    rest = ((x << 9) >> 9) ^ one
    halvings = spread(1.4142135623730951).where_less(rest) & one
    power, rest = power + halvings, rest / (one + halvings)
    ratio = (rest - one) / (rest + one)
    square = ratio * ratio
    series = (((square * spread(2 / 9) + spread(2 / 7)) * square + spread(2 / 5)) * square + spread(2 / 3)) * square
    usual = (series + spread(2.0)) * ratio + power * spread(LOG_2_REST) + power * spread(LOG_2_FIRST)
    not_positive = _choose(x.where_equal(spread(0.0)), spread(-inf), spread(nan))
    return _choose(spread(0.0).where_less(x), _choose(x.where_equal(spread(inf)), x, usual), not_positive)


@inline
def tanh(x: Vector, unused: Vector) -> Vector:
    """Lambert's continued fraction to 13 terms, as a ratio of polynomials. Past 9 the answer rounds to 1."""
    x = x.at_least(spread(-9.0)).at_most(spread(9.0))
    s = x * x
    above = ((s + spread(4095.0)) * s + spread(2552550.0)) * s + spread(523783260.0)
    above = ((above * s + spread(41247931725.0)) * s + spread(1159525191825.0)) * s + spread(7905853580625.0)
    below = ((s * spread(91.0) + spread(120120.0)) * s + spread(41351310.0)) * s + spread(5237832600.0)
    below = ((below * s + spread(252070693875.0)) * s + spread(3794809718700.0)) * s + spread(7905853580625.0)
    return x * above / below


@inline
def erf(x: Vector, unused: Vector) -> Vector:
    """Formula 7.1.26 of Abramowitz and Stegun, which is right to six places."""
    sign, one = x & spread(-0.0), spread(1.0)
    t = one / (one + (x ^ sign) * spread(0.3275911))
    series = ((t * spread(1.061405429) - spread(1.453152027)) * t + spread(1.421413741)) * t - spread(0.284496736)
    return (one - (series * t + spread(0.254829592)) * t * exp(spread(0.0) - x * x, unused)) ^ sign


@inline
def _choose(mask: Vector, if_set: Vector, otherwise: Vector) -> Vector:
    return ((if_set ^ otherwise) & mask) ^ otherwise
