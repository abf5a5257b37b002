import math
import random
import statistics
from fractions import Fraction
from math import *

EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 5e-324, 1e-310, 1e-20, 709.9, -745.0, -720.5, 1024.0, math.pi, math.pi / 2]
EDGES += [math.inf, -math.inf, math.nan]
OF_ONE = [exp, exp2, expm1, log, log2, log10, log1p, sqrt, cbrt, sin, cos, tan, asin, acos, atan]
OF_ONE += [sinh, cosh, tanh, asinh, acosh, atanh, degrees, radians, ulp]
OF_TWO = [pow, atan2, hypot, fmod, remainder, nextafter, log]
ROUNDS = 1500


def sample():
    return random.choice(
        [random.uniform(-1.2, 1.2), random.uniform(-8, 8), random.random() * 2.0 ** random.randint(-40, 20)]
    )


def digest(compute, count):
    """One number for many results, which any wrong bit changes."""
    total = 0
    for _ in range(count):
        try:
            total = hash((total, frexp(compute())))
        except (ValueError, OverflowError, ZeroDivisionError):
            total += 1
    return total


def shown(compute):
    try:
        return repr(compute())
    except (ValueError, OverflowError, ZeroDivisionError) as error:
        return f"{type(error).__name__}: {error}"


def exact_ones():
    x = Fraction(3, 4)
    print(x + 1, 1 - x, x * x, 2 / x, x // 2, x % Fraction(1, 2), x**-2, x + 0.5, abs(-x), int(-x), ceil(x), repr(x))
    print(x < 1, 0.5 < x, x == 0.75, hash(-x), {x: 1}[0.75], Fraction("-1.25"), Fraction(0.5), Fraction(6, -4))
    print(digest(lambda: statistics.mean([sample() for _ in range(5)]), 300), statistics.mean([1, 3]))
    print(statistics.median([4, 1, 2, 9]), statistics.mode("abb"), statistics.fmean([1, 2]))


def main():
    exact_ones()
    for function in OF_ONE:
        print(digest(lambda: function(sample()), ROUNDS), [shown(lambda: function(x)) for x in EDGES])
    for other in OF_TWO:
        results = [shown(lambda: other(x, y)) for x in EDGES for y in EDGES]
        print(digest(lambda: other(sample(), sample()), ROUNDS), hash(tuple(results)))
    print(digest(lambda: sample() ** 2, 4 * ROUNDS), digest(lambda: abs(sample()) ** 0.5, 4 * ROUNDS), 10**0.3, 0.9**7)
    print(digest(lambda: fsum(sample() for _ in range(6)), 200), digest(lambda: hypot(sample(), sample(), 1), 200))
    print([frexp(x) for x in EDGES], [modf(x) for x in EDGES], ldexp(3, -1075), dist((1, 2, 3), [4.5, 5, 6]))
    print(gcd(), gcd(12, -18, 8), lcm(4, 6, 10), perm(5, 2), perm(4), comb(50, 25), isqrt(2**62 - 1), prod([1.5, 2]))
    print(floor(-2.5), ceil(2.1), trunc(-2.7), floor(True), (0.75).as_integer_ratio(), pow(2, 3), 2**-2)
    print(
        sum([0.1] * 10),
        sum([1, 0.1, 2, 0.2, 3, 0.3]),
        sum([2**40, 0.1, 0.1, 0.1, 0.1]),
        sum([], 0.5),
        sum([True, True]),
    )
    print(sum([1e100, 1, -1e100]), sum([0.1] * 10, True), sum([(1,), (2,)], ()), sum(x / 7 for x in range(0)))
