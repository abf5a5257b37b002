import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Tile: TypeAlias = tuple[int, int]
Grid = list[list[int]]


def scaled(value: int, factor: int = 2, *, offset: int = 0) -> int:
    return value * factor + offset


def remember(item: int, seen: list[int] = []) -> list[int]:
    seen.append(item)
    return seen


def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)


def is_odd(n: int) -> bool:
    return n != 0 and is_even(n - 1)


def twice(function: Callable[[int], int], value: int) -> int:
    return function(function(value))


def adder(amount: int) -> Callable[[int], int]:
    def add(value: int) -> int:
        return value + amount

    return add


def signed(is_positive: bool) -> Callable[[int], int]:
    return (lambda n: n) if is_positive else (lambda n: -n)


def counter() -> Callable[[], int]:
    count = 0

    def advance() -> int:
        nonlocal count
        count += 1
        return count

    return advance


def last(items: Sequence[T]) -> T:
    return items[-1]


def total(items: Iterable[int]) -> int:
    return sum(items)


def cell(grid: Grid, tile: Tile) -> int:
    return grid[tile[1]][tile[0]]


def calls() -> None:
    print(scaled(1), scaled(1, 3), scaled(offset=1, value=2), scaled(*(4, 5)), scaled(*[4, 5]), is_even(100))
    print(remember(1), remember(2), remember(3, []), last("abc"), last([1.5]), last((1, 2)), cell([[1, 2]], (1, 0)))
    print(total([1, 2]), total(range(4)), total(x * x for x in (1, 2)), total({4: "a"}))


def closures() -> None:
    tick = counter()
    print(twice(adder(3), 1), twice(lambda x: x * x, 3), twice(abs, -2), twice(scaled, 1), tick(), tick(), counter()())
    late: list[Callable[[], int]] = [lambda: n for n in range(3)]
    early = [lambda n=n: n for n in range(3)]
    print(signed(False)(2), *[1, 2], sep=",")
    print([f() for f in late], [f() for f in early])
    table: dict[str, Callable[[int, int], int]] = {"+": lambda a, b: a + b, "max": max}
    print([function(2, 3) for function in table.values()])
    memo = {0: 0, 1: 1}

    def fibonacci(n: int) -> int:
        if n not in memo:
            memo[n] = fibonacci(n - 1) + fibonacci(n - 2)
        return memo[n]

    print(fibonacci(80))


def built_ins() -> None:
    words = ["pear", "fig", "plum", "kiwi", "yam"]
    print(sorted(words, key=len), sorted(words, key=len, reverse=True), sorted(words, key=lambda w: (-len(w), w)))
    print(min(words, key=len), max(words, key=len), min([], default=7), max(3, 9, 4), min("b", "a", key=str.upper))
    print(max((len(w) for w in words if w > "z"), default=None), sum([1, 2], start=10), sum([True, True]), sum([]))
    print(list(enumerate(words, start=1)), list(zip(words, range(2), "xyz", strict=False)), list(map(len, words)))
    print(next(w for w in words if "i" in w), next((w for w in words if not w), "none"), next(iter(words)))
    print(any([]), all([]), any(w == "fig" for w in words), list(filter(None, [0, 1])), list(map(str, [1, 2])))
    print(bool(""), bool([0]), bool(0.0), str(None), str((1, "a")), isinstance(1, int), isinstance("a", (int, float)))
    numbers = [n * 7919 % 101 for n in range(200)]
    print(sorted(enumerate(numbers), key=lambda pair: pair[1] % 5, reverse=True), math.floor(-0.5))
    print(sorted(map(int, "3 1 2".split())), list(enumerate(reversed(sorted(words)))))


def main() -> None:
    calls()
    closures()
    built_ins()
