"""What programs do to classes and functions after defining them, and names that are read too early."""

from collections.abc import MutableMapping
from dataclasses import asdict, astuple, dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple


def early():
    try:
        return LIMIT + late() + max(1, 2)
    except NameError as error:
        return str(error)


SEEN = [early()]
LIMIT = 3
SEEN.append(early())


def late():
    """Comes late.

    Very."""
    return 1


SEEN.append(early())
sum = sum([1, 2])


def tagged(cls):
    cls.tag = cls.__name__.lower()
    return cls


def counted(function):
    def wrapper(*arguments):
        wrapper.calls += 1
        return function(*arguments)

    wrapper.calls = 0
    return wrapper


@counted
def twice(n):
    return 2 * n


@tagged
class Base:
    made = spare = 0

    def __init__(self):
        type(self).made += 1

    def get_size(self):
        return self._size

    def set_size(self, size):
        self._size = size

    size = property(get_size, set_size)

    def on_food(self):
        return "eat"

    def on_enemy(self):
        return 0


class Derived(Base):
    pass


class Path(list):
    def end(self):
        return self[-1]


class Tally(dict):
    def __missing__(self, key):
        return 0

    def __setitem__(self, key, value):
        super().__setitem__(key, min(value, 2))


class Table(MutableMapping):
    def __init__(self):
        self.rows = {}

    def __getitem__(self, key):
        return self.rows[key]

    def __setitem__(self, key, value):
        self.rows[key] = value

    def __delitem__(self, key):
        del self.rows[key]

    def __iter__(self):
        return iter(self.rows)

    def __len__(self):
        return len(self.rows)


class Link(NamedTuple):
    value: int
    rest: "Link | None"


class Named(Enum):
    def __str__(self):
        return self.name.lower()


class Heading(Named):
    NORTH = (0, -1)

    def __init__(self, dx, dy):
        self.dx, self.dy = dx, dy


def scaler(factor):
    @dataclass
    class Scaled:
        value: int
        notes: list = field(default=None)

        def result(self):
            return self.value * factor

    return Scaled(2)


class Packet:
    def __init__(self, payload):
        self.payload = payload

    def __bytes__(self):
        return self.payload

    def __iter__(self):
        return iter([7, 8])


class Wrapped(list):
    def __bytes__(self):
        return b"<%s>".replace(b"%s", bytes(self[:]))


def as_bytes():
    print(bytes(Packet(b"ab")), bytearray(Packet(b"ab")), int.from_bytes(Packet(b"\1\2")), bytes(Wrapped([65])))
    for wrong in (lambda: bytes(Packet("ab")), lambda: bytes(Packet(bytearray(2))), lambda: int.from_bytes(5)):
        try:
            print(wrong())
        except TypeError:
            print("not bytes")


def main():
    as_bytes()
    print(SEEN, sum, not TYPE_CHECKING, late.__doc__[:11], twice(1), twice("a"), twice.calls)
    ants = [Base(), Derived(), Derived()]
    ants[1].size = 2.5
    print(Base.made, Derived.made, Derived.spare, ants[1].tag, ants[1].size, hasattr(ants[0], "_size"))
    print([getattr(ants[1], f"on_{event}", list)() for event in ("food", "enemy", "rain")])
    path, tally, table = Path([1]), Tally(), Table()
    path.append((2, 3))
    for letter in "aaab":
        tally[letter] += 1
    table[1] = "one"
    print(path, path.end(), path == [1, (2, 3)], isinstance(path, list), tally, tally["z"], tally.get("z"))
    print(1 in table, table.get(2), list(table.items()), table.pop(1), len(table))
    print(Heading.NORTH, Heading.NORTH.dy, id(ants[1]) in {id(ant) for ant in ants[:2]}, id(path) == id(tally))
    chain = None
    for n in range(10):
        chain = Link(n, chain)
    one, other = scaler(3), scaler(5)
    print(chain, one.result(), other.result(), one, asdict(one), astuple(other))
    numbers = iter(range(2, 40))
    for _ in range(4):
        prime = next(numbers)
        numbers = filter(lambda n, prime=prime: n % prime, numbers)
    print(list(numbers))
