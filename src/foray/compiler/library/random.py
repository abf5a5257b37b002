"""The `random` module. Each method draws what CPython's draws, so a compiled bot gets the plain bot's numbers."""

import math
from bisect import bisect
from itertools import accumulate
from typing import Any

from foray.compiler.library.intrinsics import (
    as_int,
    blank,
    has_method,
    is_fixed_tuple,
    named,
    refuse,
    side_seed,
    unsigned_shift_right,
    zeroed,
)
from foray.compiler.library.twister import LOW_32, Twister

_entropy: "Twister | None" = None
"""Where a generator that is given no seed gets one."""
_main: "Random | None" = None


def _key_of(number: int) -> list[int]:
    return [number & LOW_32, unsigned_shift_right(number, 32)]


@named("Random")
class Random(Twister):
    spare_gauss: float | None

    def __init__(self, x: Any = None) -> None:
        if x is None:
            _shared()
        self.seed(x)

    def seed(self, a: Any = None, version: int = 2) -> None:
        global _entropy
        self.spare_gauss = None
        if a is None:
            entropy = _entropy
            if entropy is None:
                entropy = _entropy = Twister()
                entropy._seed_with([side_seed(0), side_seed(1), side_seed(2)])
            self._seed_with([entropy._word(), entropy._word()])
        elif isinstance(a, int | float):
            self._seed_with(_key_of(abs(a) if isinstance(a, int) else hash(a) & LOW_32))
        else:
            refuse("{} does not compile as a seed; give an int", a)

    def getstate(self) -> Any:
        return 3, (*self.words, self.at), self.spare_gauss

    def setstate(self, state: Any) -> None:
        self.words, self.at, self.spare_gauss = list(state[1][:-1]), state[1][-1], state[2]

    def randbytes(self, n: int) -> bytes:
        sizes = (min(n - start, 4) for start in range(0, n, 4))
        return b"".join(self.getrandbits(8 * size).to_bytes(size, "little") for size in sizes)

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        if stop is None:
            if as_int(start) <= 0:
                raise ValueError("empty range for randrange()")
            return self._below(as_int(start))
        if step == 0:
            raise ValueError("zero step for randrange()")
        options = range(start, stop, step)
        if not options:
            raise ValueError(f"empty range in randrange({start}, {stop}{'' if step == 1 else f', {step}'})")
        return options.start + options.step * self._below(len(options))

    def randint(self, a: Any, b: Any) -> int:
        low, high = as_int(a), as_int(b)
        if high < low:
            raise ValueError(f"empty range in randint({low}, {high})")
        return low + self._below(high - low + 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> Any:
        if isinstance(population, frozenset | dict) or not (
            is_fixed_tuple(population) or has_method(population, "index")
        ):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[index] for index in self._distinct(len(population), k)]
        ends = list(accumulate(counts))
        if len(ends) != len(population):
            raise ValueError("The number of counts does not match the population")
        return [
            population[bisect(ends, index, 0, len(ends) - 1)] for index in self._distinct(ends[-1] if ends else 0, k)
        ]

    def _distinct(self, size: int, k: int) -> list[int]:
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        chosen: dict[int, None] = {}
        if size > 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0):
            while len(chosen) < k:
                chosen[self._below(size)] = None
            return list(chosen)
        left = list(range(size))
        while len(chosen) < k:
            at = self._below(len(left))
            chosen[left[at]], left[at] = None, left[-1]
            left.pop()
        return list(chosen)

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        ends = cum_weights if weights is None else list(accumulate(weights))
        if len(ends) != size:
            raise ValueError("The number of weights does not match the population")
        total = float(ends[-1])
        if not 0 < total < math.inf:
            raise ValueError(f"Total of weights must be {'greater than zero' if total <= 0 else 'finite'}")
        return [population[bisect(ends, self.random() * total, 0, size - 1)] for _ in range(k)]

    def uniform(self, a: Any, b: Any) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        drawn = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * math.sqrt((1 - drawn) * (1 - peak))
        return low + (high - low) * math.sqrt(drawn * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        standard, self.spare_gauss = self.spare_gauss, None
        if standard is None:
            angle, radius = self.random() * math.tau, math.sqrt(-2 * math.log(1 - self.random()))
            standard, self.spare_gauss = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + standard * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        while True:
            across, up = self.random(), 1 - self.random()
            standard = 1.7155277699214135 * (across - 0.5) / up
            if standard * standard / 4 <= -math.log(up):
                return mu + standard * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -math.log(1 - self.random()) / lambd

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0 or beta <= 0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        while alpha > 1:
            first, root = self.random(), math.sqrt(2 * alpha - 1)
            if 1e-7 < first < 0.9999999:
                z, odds = first * first * (1 - self.random()), math.log(first / (1 - first)) / root
                x = alpha * math.exp(odds)
                margin = alpha - 1.3862943611198906 + (alpha + root) * odds - x
                if margin + 2.504077396776274 - 4.5 * z >= 0 or margin >= math.log(z):
                    return x * beta
        while alpha < 1:
            top = (math.e + alpha) / math.e
            drawn = top * self.random()
            x = drawn ** (1 / alpha) if drawn <= 1 else -math.log((top - drawn) / alpha)
            if self.random() <= (math.exp(-x) if drawn <= 1 else x ** (alpha - 1)):
                return x * beta
        return self.expovariate() * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        share = self.gammavariate(alpha, 1.0)
        return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0


def _shared() -> Random:
    global _main
    main = _main
    if main is None:
        main = _main = blank(zeroed(Random))
        main.seed()
    return main


betavariate = _shared().betavariate
choice = _shared().choice
choices = _shared().choices
expovariate = _shared().expovariate
gammavariate = _shared().gammavariate
gauss = _shared().gauss
getrandbits = _shared().getrandbits
getstate = _shared().getstate
lognormvariate = _shared().lognormvariate
normalvariate = _shared().normalvariate
randbytes = _shared().randbytes
randint = _shared().randint
random = _shared().random
randrange = _shared().randrange
sample = _shared().sample
seed = _shared().seed
setstate = _shared().setstate
shuffle = _shared().shuffle
triangular = _shared().triangular
uniform = _shared().uniform
