"""Generators, and iterators that are kept."""


class Tree:
    def __init__(self, value, left=None, right=None):
        self.value, self.left, self.right = value, left, right

    def __iter__(self):
        if self.left:
            yield from self.left
        yield self.value
        if self.right:
            yield from self.right


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left


def fibonacci():
    a, b = 0, 1
    while True:
        yield a
        a, b = b, a + b


def take(count, items):
    for index, item in enumerate(items):
        if index >= count:
            return "cut"
        yield item


def permutations(items):
    if len(items) <= 1:
        yield items
        return
    for index, item in enumerate(items):
        for rest in permutations(items[:index] + items[index + 1 :]):
            yield [item] + rest


def averager():
    total, count, mean = 0, 0, None
    while True:
        total += yield mean
        count += 1
        mean = total / count


def relay(inner):
    yield from inner


def tidy(log):
    try:
        result = yield from take(2, "abc")
        yield result
    finally:
        log.append("closed")


def guarded(n):
    try:
        yield 6 // n
    except ZeroDivisionError:
        yield "none"


def total_of(items):
    return sum(items), sum(items)


def main():
    print(list(take(8, fibonacci())), list(permutations([1, 2, 3])))
    tree = Tree(2, Tree(1), Tree(4, Tree(3)))
    print(list(tree), 3 in tree, max(tree), [*zip(tree, Countdown(3))], sorted(Countdown(4)))
    counter = Countdown(1)
    print(next(counter), next(counter, "done"))
    limit = 2
    evens = (n for n in range(10) if n % limit == 0)
    print(next(evens), next(evens))
    limit = 3
    print(list(evens), list(evens), total_of(n * n for n in range(4)))
    letters = iter("abcde")
    print(list(zip(letters, letters)), next(letters, None))
    pairs, squares, backwards = enumerate("xy", 1), map(lambda n: n * n, [1, 2]), reversed([1, 2, 3])
    both = zip(squares, backwards)
    print(next(pairs), dict(pairs), list(both), list(backwards))
    rows = [[1, 2, 3], [4, 5, 6]]
    print(list(zip(*rows)), [list(row) for row in zip(*rows[::-1])], [sum(column) for column in zip(*rows)])
    queues = [iter(row) for row in rows]
    print([next(queue) for queue in queues + queues], [list(inner) for inner in [(n + k for n in "ab") for k in "xy"]])
    mean = relay(averager())
    next(mean)
    print(mean.send(2), mean.send(5))
    log = []
    print(list(tidy(log)), log, [*guarded(2), *guarded(0)])
    first, *rest = take(3, fibonacci())
    print(first, rest, ", ".join(str(n) for n in take(2, Countdown(9))))
