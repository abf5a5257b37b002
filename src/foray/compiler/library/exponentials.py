"""Powers and logarithms of finite floats. A result that is too large is infinite.

A different order of operations would round differently. So these follow, step for step, the methods of the sandboxed
CPython's C library, which are those of Arm's Optimized Routines and of fdlibm, and use their coefficients.
"""

from foray.compiler.library.intrinsics import (
    float_bits,
    float_from_bits,
    magnitude,
    square_root,
    truncate,
    unchecked,
    with_sign,
)
from foray.compiler.library.logarithm_tables import FOR_LOG, FOR_LOG2, FOR_POWER, POWERS_OF_TWO

INFINITY = float("inf")
BIAS = 1023
SMALLEST_NORMAL = 2.0**-1022
ROUNDER = 1.5 * 2.0**52
"""Adding this and taking it away leaves the nearest whole number."""

# The tables and the series each split log(2) in a way of their own.
TABLE_LN2 = (0.6931471805598903, 5.497923018708371e-14)
SERIES_LN2 = (0.6931471803691238, 1.9082149292705877e-10)
ONE_OVER_LN2 = (1.4426950407214463, 1.6751713164886512e-10)


@unchecked
def two_to(power: int) -> float:
    return float_from_bits(BIAS + power << 52)


@unchecked
def high_word(real: float) -> int:
    """The top 32 bits of its size, on which the methods' ranges are drawn."""
    return float_bits(magnitude(real)) >> 32


@unchecked
def chopped(real: float, bits: int) -> float:
    """With that many of its last bits cleared."""
    return float_from_bits(float_bits(real) >> bits << bits)


def product_error(one: float, other: float) -> float:
    """What rounding took from `one * other`."""
    a, c = one * (2.0**27 + 1), other * (2.0**27 + 1)
    a, c = a - (a - one), c - (c - other)
    b, d = one - a, other - c
    return a * c - one * other + a * d + b * c + b * d


@unchecked
def _from_table(steps: int, excess: float, is_extreme: bool) -> float:
    """Two to the `steps / 128`, times `1 + excess`."""
    bits = float_bits(POWERS_OF_TWO[2 * (steps & 127)]) + (steps >> 7 << 52)
    scale = float_from_bits(bits + ((0 if not is_extreme else -1009 if steps > 0 else 1022) << 52))
    result = scale + scale * excess
    if not is_extreme or steps > 0:
        return result * 2.0**1009 if is_extreme else result
    if result < 1:
        # It will lose bits, so round it once, where it will end.
        raised = 1 + result
        result = raised + (1 - raised + result + (scale - result + scale * excess)) - 1
    return result * SMALLEST_NORMAL


@unchecked
def exp(x: float, tail: float = 0.0) -> float:
    if magnitude(x) >= 1024:
        return INFINITY if x > 0 else 0.0
    whole = 184.6649652337873 * x + ROUNDER - ROUNDER
    r = x + whole * -0.005415212348111709 + whole * -1.2864023111638346e-14 + tail
    r2, steps = r * r, truncate(whole)
    excess = POWERS_OF_TWO[2 * (steps & 127) + 1] + r + r2 * (0.49999999999996786 + r * 0.16666666666665886)
    return _from_table(steps, excess + r2 * r2 * (0.0416666808410674 + r * 0.008333335853059549), magnitude(x) >= 512)


@unchecked
def exp2(x: float) -> float:
    if not -1075 < x < 1024:
        return INFINITY if x > 0 else 0.0
    near = x + ROUNDER / 128 - ROUNDER / 128
    r, steps = x - near, truncate(128 * near)
    r2, excess = r * r, POWERS_OF_TWO[2 * (steps & 127) + 1] + r * 0.6931471805599453
    excess += r2 * (0.24022650695909065 + r * 0.0555041086686087)
    excess += r2 * r2 * (0.009618131975721055 + r * 0.0013332074570119598)
    return _from_table(steps, excess, magnitude(x) > 928)


@unchecked
def _split(x: float, lowest: int) -> tuple[float, float, int]:
    """`z` and `k`, where x is z times two to the k and z's bits start at `lowest`, and which 128th z lies in."""
    bits = float_bits(x) if x >= SMALLEST_NORMAL else float_bits(x * 2.0**52) - (52 << 52)
    twos = bits - lowest >> 52
    return float_from_bits(bits - (twos << 52)), float(twos), (bits - lowest >> 45) & 127


@unchecked
def log(x: float) -> float:
    if 0.9375 <= x < 1.064697265625:
        r = x - 1
        r2, high = r * r, r + r * 2.0**27 - r * 2.0**27
        r3, half_square = r * r2, high * high * -0.5
        series = 0.11110712032936046 + r * -0.10000486757818193 + r2 * 0.09181994006195467 + r3 * -0.08328363062289341
        series = -0.16666666669929706 + r * 0.14285715076560868 + r2 * -0.12499997863982555 + r3 * series
        series = 0.3333333333333352 + r * -0.24999999999998432 + r2 * 0.19999999999320328 + r3 * series
        total = r + half_square
        return r3 * series + (r - total + half_square + -0.5 * (r - high) * (high + r)) + total
    z, twos, part = _split(x, 0x3FE6 << 48)
    r = (z - FOR_LOG[4 * part + 2] - FOR_LOG[4 * part + 3]) * FOR_LOG[4 * part]
    r2, rough = r * r, twos * TABLE_LN2[0] + FOR_LOG[4 * part + 1]
    series = 0.33333333331825593 + r * -0.2499999999622955 + r2 * (0.20000304511814496 + r * -0.16667054827627667)
    total = rough + r
    return rough - total + r + twos * TABLE_LN2[1] + r2 * -0.5000000000000001 + r * r2 * series + total


def _over_ln2(r: float) -> tuple[float, float]:
    high = chopped(r, 32)
    return high * ONE_OVER_LN2[0], (r - high) * ONE_OVER_LN2[0] + r * ONE_OVER_LN2[1]


@unchecked
def log2(x: float) -> float:
    if 0.9576029777526855 <= x < 1.0442743301391602:
        r = x - 1
        r2, (high, low) = r * r, _over_ln2(r)
        r4, first = r2 * r2, r2 * (-0.7213475204444817 + r * 0.48089834696298744)
        late = -0.18033596705327856 + r * 0.1603032746063156 + r2 * (-0.14483316576701266 + r * 0.13046826811283835)
        early = -0.360673760222145 + r * 0.2885390081805197 + r2 * (-0.24044917405728863 + r * 0.2060992861022954)
        total = high + first
        return total + (low + (high - total + first) + r4 * (early + r4 * late))
    z, twos, part = _split(x, 0x3FE6 << 48)
    at = part >> 1 << 2
    r = (z - FOR_LOG2[at + 2] - FOR_LOG2[at + 3]) * FOR_LOG2[at]
    r2, (high, low), rough = r * r, _over_ln2(r), twos + FOR_LOG2[at + 1]
    series = -0.7213475204444882 + r * 0.4808983469629985 + r2 * (-0.36067375954075914 + r * 0.2885390073180969)
    series += r2 * r2 * (-0.2404693555628422 + r * 0.2061202382173603)
    total = rough + high
    return rough - total + high + low + r2 * series + total


def _series_rest(f: float) -> float:
    """What log(1 + f) has beyond `f - f * f / 2`."""
    s = f / (2 + f)
    z = s * s
    w = z * z
    even = w * (0.3999999999940942 + w * (0.22222198432149784 + w * 0.15313837699209373))
    odd = z * (0.6666666666666735 + w * (0.2857142874366239 + w * (0.1818357216161805 + w * 0.14798198605116586)))
    return s * (0.5 * f * f + (odd + even))


def log10(x: float) -> float:
    z, twos, _ = _split(x, 0x3FE6A09E << 32)
    f = z - 1
    high = chopped(f - 0.5 * f * f, 32)
    low = f - high - 0.5 * f * f + _series_rest(f)
    rough, first = twos * 0.30102999566361177, high * 0.4342944818781689
    rest = twos * 3.694239077158931e-13 + (low + high) * 2.5082946711645275e-11 + low * 0.4342944818781689
    return rest + (rough - (rough + first) + first) + (rough + first)


def log1p(x: float) -> float:
    if high_word(x) < 0x3CA00000:
        return x
    f, twos, lost = x, 0.0, 0.0
    if high_word(x) >= (0x3FDA827A if x > 0 else 0x3FD2BEC5):
        z, twos, _ = _split(1 + x, 0x3FE6A09E << 32)
        f, lost = z - 1, 0.0 if twos >= 54 else (1 - (1 + x - x) if twos >= 2 else x - (1 + x - 1)) / (1 + x)
    return _series_rest(f) + (twos * SERIES_LN2[1] + lost) - 0.5 * f * f + f + twos * SERIES_LN2[0]


def expm1(x: float) -> float:
    if high_word(x) >= 0x4043687A and not 0 < x <= 709.782712893384:
        return INFINITY if x > 0 else -1.0
    if high_word(x) < 0x3C900000:
        return x
    twos, lost = 0, 0.0
    if high_word(x) > 0x3FD62E42:
        twos = truncate(with_sign(1.0, x) if high_word(x) < 0x3FF0A2B2 else 1.4426950408889634 * x + with_sign(0.5, x))
        high, low = x - twos * SERIES_LN2[0], twos * SERIES_LN2[1]
        x, lost = high - low, high - (high - low) - low
    h = x * (0.5 * x)
    series = -7.93650757867488e-05 + h * (4.008217827329362e-06 + h * -2.0109921818362437e-07)
    series = 1 + h * (-0.03333333333333313 + h * (0.0015873015872548146 + h * series))
    t = 3 - series * (0.5 * x)
    error = h * ((series - t) / (6 - x * t))
    if twos == 0:
        return x - (x * error - h)
    error = x * (error - lost) - lost - h
    if twos == -1:
        return 0.5 * (x - error) - 0.5
    if twos == 1:
        return -2 * (error - (x + 0.5)) if x < -0.25 else 1 + 2 * (x - error)
    if not 0 < twos <= 56:
        return (x - error + 1) * 2 * two_to(twos - 1) - 1
    return (x - error + (1 - two_to(-twos)) if twos < 20 else x - (error + two_to(-twos)) + 1) * two_to(twos)


@unchecked
def power(x: float, y: float) -> float:
    """For a positive x."""
    if magnitude(y) >= 2.0**63:
        return 1.0 if x == 1 else INFINITY if (x > 1) == (y > 0) else 0.0
    z, twos, part = _split(x, 0x3FE69555 << 32)
    z_high = chopped(float_from_bits(float_bits(z) + (1 << 31)), 32)
    r_high, r_low = z_high * FOR_POWER[3 * part] - 1, (z - z_high) * FOR_POWER[3 * part]
    r, rough = r_high + r_low, twos * TABLE_LN2[0] + FOR_POWER[3 * part + 1]
    closer, half_square, h = rough + r, r_high * (-0.5 * r_high), r * (-0.5 * r)
    high = closer + half_square
    series = 0.7999999995323976 + r * -0.6666666663487739 + h * (-1.142909628459501 + r * 1.0000415263675542)
    low = twos * TABLE_LN2[1] + FOR_POWER[3 * part + 2] + (rough - closer + r) + r_low * (-0.5 * r + -0.5 * r_high)
    low = low + (closer - high + half_square) + r * h * (-0.6666666666666679 + r * 0.5000000000000007 + h * series)
    total = high + low
    log_high, y_high = chopped(total, 27), chopped(y, 27)
    return exp(y_high * log_high, (y - y_high) * log_high + y * (total - log_high + (high - total + low)))


@unchecked
def _is_clearly_nearest(result: float, error: float) -> bool:
    """`power` is out by at most 0.54 of a step between floats, so it then gives this result too."""
    return magnitude(error) < 0.45 * 2.0**-52 * chopped(float_from_bits(float_bits(result) - 1), 52)


def squared(x: float) -> float:
    if 1e-100 < x < 1e100 and _is_clearly_nearest(x * x, product_error(x, x)):
        return x * x
    return power(x, 2.0)


def rooted(x: float) -> float:
    root = square_root(x)
    if 1e-100 < x < 1e100 and _is_clearly_nearest(root, (x - root * root - product_error(root, root)) / (2 * root)):
        return root
    return power(x, 0.5)


@unchecked
def cbrt(x: float) -> float:
    size = magnitude(x)
    if size == 0:
        return x
    word = high_word(size) // 3 + 715094163 if size >= SMALLEST_NORMAL else high_word(size * 2.0**54) // 3 + 696219795
    t = float_from_bits(word << 32)
    r = t * t * (t / size)
    early = 1.87595182427177 + r * (-1.8849797954337717 + r * 1.6214297201053545)
    t *= early + r * r * r * (-0.758397934778766 + r * 0.14599619288661245)
    t = chopped(float_from_bits(float_bits(t) + (1 << 31)), 30)
    r = size / (t * t)
    return with_sign(t + t * ((r - t) / (t + t + r)), x)
