"""Circular and hyperbolic functions of finite floats, by the methods of fdlibm. See `exponentials`."""

from foray.compiler.library.exponentials import ROUNDER, chopped, exp, expm1, high_word, log, log1p, two_to
from foray.compiler.library.intrinsics import float_bits, magnitude, square_root, truncate, with_sign

PI = 3.141592653589793
PI_REST = 1.2246467991473532e-16
LN2 = 0.6931471805599453
# A quarter turn, a few bits at a time, each with what is still missing.
QUARTER_TURN = (
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
)
ANCHOR_ANGLES = (
    (0.4636476090008061, 2.2698777452961687e-17),
    (0.7853981633974483, 3.061616997868383e-17),
    (0.982793723247329, 1.3903311031230998e-17),
    (1.5707963267948966, 6.123233995736766e-17),
)


def _reduced(x: float) -> tuple[int, float, float]:
    """The nearest number of quarter turns, and what is left of the angle in two parts."""
    word = high_word(x)
    if word <= 0x3FE921FB:
        return 0, x, 0.0
    if word >= 0x413921FB:
        raise NotImplementedError("compiled code takes angles of at most 1.6 million radians")
    is_small = word <= 0x401C463B and word not in (0x3FF921FB, 0x400921FB, 0x4012D97C, 0x401921FB)
    turns = x * 0.6366197723675814 + ROUNDER - ROUNDER
    if is_small:
        turns = with_sign(1.0 + (word > 0x4002D97C) + (word > 0x400F6A7A) + (word > 0x4015FDBC), x)
    elif magnitude(left := x - turns * QUARTER_TURN[0][0] - turns * QUARTER_TURN[0][1]) > PI / 4:
        turns += with_sign(1.0, left)
    left, missing = x - turns * QUARTER_TURN[0][0], turns * QUARTER_TURN[0][1]
    for index, cancelled_bits in ((1, 16), (2, 49)):
        if not is_small and (word >> 20) - (high_word(left - missing) >> 20) > cancelled_bits:
            before, part = left, turns * QUARTER_TURN[index][0]
            left = before - part
            missing = turns * QUARTER_TURN[index][1] - (before - left - part)
    return truncate(turns), left - missing, left - (left - missing) - missing


def _sine(turns: int, x: float, rest: float, is_reduced: bool) -> float:
    z = x * x
    w = z * z
    if turns & 1:
        r = z * (0.0416666666666666 + z * (-0.001388888888887411 + z * 2.480158728947673e-05))
        r += w * w * (-2.7557314351390663e-07 + z * (2.087572321298175e-09 + z * -1.1359647557788195e-11))
        result = 1 - 0.5 * z + (1 - (1 - 0.5 * z) - 0.5 * z + (z * r - x * rest))
    else:
        r = 0.00833333333332249 + z * (-0.0001984126982985795 + z * 2.7557313707070068e-06)
        r += z * w * (-2.5050760253406863e-08 + z * 1.58969099521155e-10)
        cube, sixth = z * x, -0.16666666666666632
        result = x - (z * (0.5 * rest - cube * r) - rest - cube * sixth) if is_reduced else x + cube * (sixth + z * r)
    return -result if turns & 2 else result


def sin(x: float) -> float:
    turns, left, rest = _reduced(x)
    return x if high_word(x) < 0x3E500000 else _sine(turns, left, rest, high_word(x) > 0x3FE921FB)


def cos(x: float) -> float:
    turns, left, rest = _reduced(x)
    return _sine(turns + 1, left, rest, True)


def tan(angle: float) -> float:
    if high_word(angle) < 0x3E400000:
        return angle
    turns, x, rest = _reduced(angle)
    sign, is_steep = with_sign(1.0, x), high_word(x) >= 0x3FE59428
    if is_steep:
        x, rest = PI / 4 - sign * x + (PI_REST / 4 - sign * rest), 0.0
    z = x * x
    w, cube = z * z, z * x
    odd = 0.0005880412408202641 + w * (7.817944429395571e-05 + w * -1.8558637485527546e-05)
    odd = 0.13333333333320124 + w * (0.021869488294859542 + w * (0.0035920791075913124 + w * odd))
    even = 0.0002464631348184699 + w * (7.140724913826082e-05 + w * 2.590730518636337e-05)
    even = 0.05396825397622605 + w * (0.0088632398235993 + w * (0.0014562094543252903 + w * even))
    r = rest + z * (cube * (odd + z * even) + rest) + cube * 0.3333333333333341
    w = x + r
    if is_steep:
        side = -1.0 if turns & 1 else 1.0
        return sign * (side - 2 * (x + (r - w * w / (w + side))))
    if not turns & 1:
        return w
    high, inverse = chopped(w, 32), chopped(-1 / w, 32)
    return inverse + -1 / w * (1 + inverse * high + inverse * (r - (high - x)))


def _arc_ratio(z: float) -> float:
    above = -0.04005553450067941 + z * (0.0007915349942898145 + z * 3.479331075960212e-05)
    above = z * (0.16666666666666666 + z * (-0.3255658186224009 + z * (0.20121253213486293 + z * above)))
    below = -2.403394911734414 + z * (2.0209457602335057 + z * (-0.6882839716054533 + z * 0.07703815055590194))
    return above / (1 + z * below)


def asin(x: float) -> float:
    if magnitude(x) < 0.5:
        return x + x * _arc_ratio(x * x) if high_word(x) >= 0x3E500000 else x
    z = (1 - magnitude(x)) * 0.5
    root, ratio = square_root(z), _arc_ratio(z)
    if high_word(x) >= 0x3FEF3333:
        return with_sign(PI / 2 - (2 * (root + root * ratio) - PI_REST / 2), x)
    high = chopped(root, 32)
    low = (z - high * high) / (root + high)
    return with_sign(PI / 4 - (2 * root * ratio - (PI_REST / 2 - 2 * low) - (PI / 4 - 2 * high)), x)


def acos(x: float) -> float:
    if magnitude(x) < 0.5:
        return PI / 2 - (x - (PI_REST / 2 - x * _arc_ratio(x * x)))
    z = (1 - magnitude(x)) * 0.5
    root = square_root(z)
    if x < 0:
        return 2 * (PI / 2 - (root + (_arc_ratio(z) * root - PI_REST / 2)))
    high = chopped(root, 32)
    return 2 * (high + (_arc_ratio(z) * root + (z - high * high) / (root + high))) if z else 0.0


def atan(slope: float) -> float:
    x = magnitude(slope)
    if not 2.0**-27 <= x < 2.0**66:
        return slope if x < 1 else with_sign(PI / 2, slope)
    anchor = (x >= 0.4375) + (x >= 0.6875) + (x >= 1.1875) + (x >= 2.4375) - 1
    if anchor >= 0:
        near = 0.5 * (anchor + 1)
        x = -1 / x if anchor == 3 else (x - near) / (1 + near * x)
    z = x * x
    w = z * z
    odd = 0.06661073137387531 + w * (0.049768779946159324 + w * 0.016285820115365782)
    odd = z * (0.3333333333333293 + w * (0.14285714272503466 + w * (0.09090887133436507 + w * odd)))
    even = -0.0769187620504483 + w * (-0.058335701337905735 + w * -0.036531572744216916)
    excess = x * (odd + w * (-0.19999999999876483 + w * (-0.11111110405462356 + w * even)))
    if anchor < 0:
        return with_sign(x - excess, slope)
    return with_sign(ANCHOR_ANGLES[anchor][0] - (excess - ANCHOR_ANGLES[anchor][1] - x), slope)


def atan2(y: float, x: float) -> float:
    is_left = float_bits(x) < 0
    if y == 0 or (is_left and high_word(y) + (64 << 20) < high_word(x)):
        return with_sign(PI if is_left else 0.0, y)
    if x == 0 or high_word(x) + (64 << 20) < high_word(y):
        return with_sign(PI / 2, y)
    angle = atan(magnitude(y / x))
    return with_sign(PI - (angle - PI_REST) if is_left else angle, y)


def _half_exp(x: float) -> float:
    """For an x so large that its `exp` may be no float."""
    return exp(x - 1416.0996898839683) * two_to(1021) * two_to(1021)


def sinh(x: float) -> float:
    if high_word(x) >= 0x40862E42:
        return with_sign(_half_exp(magnitude(x)), x)
    t = expm1(magnitude(x))
    twice = 2 * t - t * t / (t + 1) if magnitude(x) < 1 else t + t / (t + 1)
    return x if magnitude(x) < 2.0**-26 else with_sign(0.5 * twice, x)


def cosh(x: float) -> float:
    if high_word(x) < 0x3FE62E42:
        t = expm1(magnitude(x))
        return 1 + t * t / (2 * (1 + t))
    t = exp(magnitude(x))
    return 0.5 * (t + 1 / t) if high_word(x) < 0x40862E42 else _half_exp(magnitude(x))


def tanh(x: float) -> float:
    word = high_word(x)
    if not 0x00100000 <= word <= 0x40340000:
        return x if magnitude(x) < 1 else with_sign(1.0, x)
    t = expm1((2 if word > 0x3FD058AE else -2) * magnitude(x))
    return with_sign(1 - 2 / (t + 2) if word > 0x3FE193EA else t / (t + 2), x)


def asinh(x: float) -> float:
    size = magnitude(x)
    if not 2.0**-26 <= size < 2.0**26:
        return x if size < 1 else with_sign(log(size) + LN2, x)
    root = square_root(x * x + 1)
    return with_sign(log(2 * size + 1 / (root + size)) if size >= 2 else log1p(size + x * x / (root + 1)), x)


def acosh(x: float) -> float:
    if x < 2:
        return log1p(x - 1 + square_root((x - 1) * (x - 1) + 2 * (x - 1)))
    return log(2 * x - 1 / (x + square_root(x * x - 1))) if x < 2.0**26 else log(x) + LN2


def atanh(x: float) -> float:
    size = magnitude(x)
    ratio = 2 * size + 2 * size * size / (1 - size) if size < 0.5 else 2 * (size / (1 - size))
    return x if size < 2.0**-32 else with_sign(0.5 * log1p(ratio), x)
