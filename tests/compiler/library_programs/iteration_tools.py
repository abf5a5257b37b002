import bisect
import functools
import heapq
import operator
import random
from contextlib import contextmanager, suppress
from functools import cache, cmp_to_key, lru_cache, partial, reduce, wraps
from itertools import *


def endless():
    print(list(islice(count(5, 0.5), 3)), list(islice(cycle("ab"), 1, 8, 3)), list(repeat(None, 2)))
    numbers = count()
    print(list(islice(numbers, 2)), list(islice(numbers, 3, 2)), next(numbers), list(zip("ab", repeat(1))))
    print(list(takewhile(lambda n: n < 9, numbers)), list(dropwhile(str.isspace, "  a b")), next(numbers))


def finite():
    print(list(accumulate([1, 2, 3])), list(accumulate("abc", lambda a, b: b + a)), list(accumulate([], initial=4)))
    print(
        list(chain([1], "ab", (2.5,))), list(chain(*[[1], [2]])), list(chain.from_iterable(["ab", "c"])), list(chain())
    )
    print(list(compress("abc", [1, 0, 1])), list(filterfalse(None, [0, 1])), list(starmap(pow, [(2, 3), (3, 2)])))
    print(list(pairwise("abc")), list(batched(range(5), 2)), list(zip_longest("ab", [1], fillvalue=0)))
    print(list(zip_longest(*["ab", "c"])), [(key, len(list(run))) for key, run in groupby("aabccc")])
    print([key for key, _ in groupby([1, 3, 2, 5], lambda n: n % 2)], [list(run) for _, run in list(groupby("aab"))])
    first, second = tee(n * n for n in range(4))
    print(next(first), list(second), list(first), list(map(operator.mul, [1, 2], (3, 4))))


def choices():
    print(
        list(product("ab", [1, 2])), list(product([0, 1], repeat=2)), list(product()), list(product(*["ab", "", "c"]))
    )
    for size in range(5):
        print(list(combinations("abc", size)), list(permutations(range(3), size)))
        print(list(combinations_with_replacement([1, 2], size)), list(combinations_with_replacement("", size)))
    print(["".join(order) for order in permutations("abcd")], [a * b for a, b in combinations([2, 3, 5], 2)])


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@lru_cache(maxsize=2)
def noisy(a, b=1):
    print("computing", a, b)
    return [a] * b


def traced(function):
    @wraps(function)
    def wrapper(*arguments, **named):
        print("calling", function.__name__, arguments)
        return function(*arguments, **named)

    return wrapper


class Grid:
    @functools.lru_cache
    def paths(self, x, y):
        return 1 if x == 0 or y == 0 else self.paths(x - 1, y) + self.paths(x, y - 1)


@contextmanager
def section(name):
    print("enter", name)
    try:
        yield len(name)
    except KeyError as error:
        print("dropped", error)
    finally:
        print("leave", name)


def functions():
    print(fibonacci(80), fibonacci.cache_info(), fibonacci.__name__, Grid().paths(9, 9))
    print(noisy(1), noisy(1.0), noisy(1), noisy(2, 2), noisy(1.0), noisy(2, b=2), noisy.cache_info())
    print(reduce(operator.add, [1, 2.5]), reduce(lambda text, n: text + str(n), range(3), ""), partial(max, 3)(1))
    print(partial(int, base=2)("101"), partial(sorted, reverse=True)([1, 3, 2]), partial(round, 2.567)(ndigits=1))
    print(sorted(["bb", "a", "ccc"], key=cmp_to_key(lambda a, b: len(b) - len(a))), operator.neg(2), operator.lt(1, 2))
    print(sorted([(1, "b"), (2, "a")], key=operator.itemgetter(1)), operator.itemgetter(1, 0)("ab"))
    print(operator.attrgetter("start", "step")(range(2, 9)), traced(fibonacci)(5), traced(fibonacci).__name__)
    with section("one") as size, suppress(IndexError, ValueError):
        print(size, [][size])
    with section("two"):
        print({1: 2}[3])


def searches():
    items = [1, 3, 3, 7]
    print(bisect.bisect(items, 3), bisect.bisect_left(items, 3), bisect.bisect_left(items, -3, 1, 2, key=operator.neg))
    bisect.insort(items, 3.0)
    bisect.insort_left(items, 7.0)
    print(items, list(heapq.merge([1, 4], [1.0, 2, 9], [])), list(heapq.merge("ca", "b", reverse=True)))


class Loose:
    """Its `<` is no strict order, and counts its calls."""

    calls = 0

    def __init__(self, rank, name):
        self.rank, self.name = rank, name

    def __lt__(self, other):
        Loose.calls += 1
        return self.rank <= other.rank if self.name % 2 else self.rank < other.rank


def loose_sorts():
    for size in (0, 1, 2, *[6] * 30, 63):
        items = [Loose(random.randrange(4) - name % 7 // 2, name) for name in range(size)]
        print([item.name for item in sorted(items, reverse=size % 2)], Loose.calls)
    print([sorted(group) for group in sorted([{2, 3}, {1}, {1, 2, 3}, {2}, set(), {3}])])


def main():
    loose_sorts()
    endless()
    finite()
    choices()
    functions()
    searches()
