"""Decorators, `*` and `**`, and `match`."""

from dataclasses import dataclass


def memoised(function):
    known = {}

    def wrapper(*arguments):
        if arguments not in known:
            known[arguments] = function(*arguments)
        return known[arguments]

    return wrapper


def logged(prefix):
    def decorate(function):
        def wrapper(*arguments, **named):
            print(prefix, function.__name__, arguments, named)
            return function(*arguments, **named)

        return wrapper

    return decorate


@memoised
def ways(rows, columns):
    return 1 if 0 in (rows, columns) else ways(rows - 1, columns) + ways(rows, columns - 1)


@logged(">")
def area(width, height=2, *, unit="m"):
    return f"{width * height}{unit}"


class Ant:
    @logged("method")
    def carry(self, load):
        return load + 1

    def __repr__(self):
        return "ant"


def total(first, *others):
    return first + sum(others), others


def compose(outer, inner):
    return lambda value: outer(inner(value))


@dataclass
class Move:
    tile: tuple
    speed: int = 1


def read(command):
    match command:
        case 0 | 1 | None:
            return "small"
        case int(n) | float(n) if n < 0:
            return -n
        case "stop":
            return "halt"
        case []:
            return "empty"
        case ["go", where, *rest]:
            return where, rest
        case (x, y):
            return x + y
        case {"kind": kind, **rest}:
            return kind, rest
        case Move((0, y), speed=2):
            return y
        case Move(tile) as move:
            return tile, move.speed
        case _:
            return "other"


def main():
    print(ways(12, 12), area(3), area(1.5, unit="cm"), Ant().carry(2))
    numbers = [1, 2, 3]
    print(total(1), total(*numbers), total(0, *numbers, 4), *numbers, *"ab", sep="|")
    print(area(*numbers[:2]), area(**{"width": 4, "unit": "km"}), max(*numbers), divmod(*numbers[1:]))
    step = abs
    for n in range(3):
        step = compose(lambda value, n=n: value + n, step)
    print(step(-1))
    for command in (1, None, -2, -0.5, 7, "stop", "ab", [], ["go", "n", "e"], (1, 2), {"kind": 1, "x": 2}):
        print(read(command))
    print(read(Move((0, 5), 2)), read(Move((1, 5))))
