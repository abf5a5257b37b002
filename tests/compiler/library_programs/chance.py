import random
import sys
import time
from random import Random, choice, shuffle


def draws(source):
    items = list(range(30))
    print(
        source.random(), source.randint(1, 6), source.randrange(10), source.randrange(50, 0, -7), source.uniform(1, 2)
    )
    print(
        source.choice("abc"),
        source.choice((1, 2.5)),
        source.getrandbits(5),
        source.getrandbits(63),
        source.randbytes(6),
    )
    print(source.sample(items, 3), source.sample(items, 9), source.sample(range(10**9), 2), source.sample("abc", k=3))
    print(source.sample(["x", "y"], 3, counts=[4, 2]), source.choices(items, k=3), source.choices("ab", [1, 3.5], k=5))
    print(source.choices("abc", cum_weights=[1, 2, 9]), source.gauss(), source.gauss(5, 2), source.normalvariate(1, 3))
    print(source.triangular(), source.triangular(0, 9, 1), source.expovariate(2), source.lognormvariate(0, 1))
    print([source.gammavariate(shape, 2) for shape in (0.3, 1, 4.5)], source.betavariate(2, 5))
    source.shuffle(items)
    state, first = source.getstate(), source.random()
    source.setstate(state)
    print(items, first == source.random())


def main():
    early = Random()
    draws(random)
    draws(early)
    for seed in (0, -7, 2**40 + 3):
        draws(Random(seed))
    random.seed(2.5)
    cards = [(rank, suit) for rank in range(3) for suit in "xy"]
    shuffle(cards)
    print(cards, choice(cards))
    random.seed()
    print(random.random(), Random().random(), time.time() <= time.perf_counter() < 1, time.sleep(1))
    sys.setrecursionlimit(5000)
    sys.stdout.write("written\n")
    print(sys.maxsize, sys.getrecursionlimit(), sys.float_info.epsilon, sys.float_info.max, file=sys.stderr)
    try:
        sys.exit(3)
    except SystemExit as error:
        print(repr(error))
