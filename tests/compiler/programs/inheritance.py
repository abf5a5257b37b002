"""Classes built on others, and what a class can say about itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(ABC):
    made = 0
    speed = 1

    def __init__(self, name):
        Job.made += 1
        self.name = name
        self.__secret = len(name)

    @abstractmethod
    def move(self): ...

    @classmethod
    def named(cls, name):
        return cls(name.title())

    def __repr__(self):
        return f"{type(self).__name__}({self.name!r}, {self.move()}, {self.speed}, {self.__secret})"


class Raid(Job):
    speed = 2.5

    def move(self):
        return "east"


class Guard(Job):
    def __init__(self, name, post=(1, 2)):
        super().__init__(name + "!")
        self.post = post
        self.__secret = "other"

    def move(self):
        return self.post


class Loud:
    def move(self):
        return str(super().move()).upper()


class LoudRaid(Loud, Raid):
    pass


@dataclass
class Shape:
    name: str
    tags: list = field(default_factory=list)


@dataclass
class Circle(Shape):
    radius: float = 1

    def __post_init__(self):
        self.tags.append(self.radius)


class Unit(Circle):
    def __init__(self):
        super().__init__("unit")


class Stack(Generic[T]):
    class Node:
        def __init__(self, item: T):
            self.item = item

    def __init__(self):
        self._top = None
        self._size = 0

    def push(self, item):
        node = Stack.Node(item)
        node.below, self._top = self._top, node
        self.size += 1

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, size):
        self._size = size

    def __getitem__(self, index):
        items, node = [], self._top
        while node:
            items.append(node.item)
            node = node.below
        return items[index]


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        if other is None:
            return self.cents == 0
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __add__(self, other):
        if isinstance(other, int):
            return Money(self.cents + other)
        return Money(self.cents + other.cents) if isinstance(other, self.__class__) else NotImplemented

    __radd__ = __add__

    def __format__(self, spec):
        return f"${self.cents / 100:{spec}}"


class Colour(str, Enum):
    RED = "red"


def main():
    from collections import deque

    class Local:
        def __init__(self, rest):
            self.rest = deque([rest]) if rest else Local(1)

    jobs = [Raid("a"), Guard("b"), LoudRaid.named("cd"), Guard.named("e")]
    print(jobs, Job.made, [isinstance(job, Raid) for job in jobs], issubclass(LoudRaid, Job))
    print([getattr(job, "post", None) for job in jobs], [hasattr(job, "post") for job in jobs])
    print([Shape("s"), Circle("c", radius=2), Unit()], Circle("c") == Circle("c"), Shape("c") == Circle("c"))
    numbers, words = Stack[int](), Stack()
    for n in range(3):
        numbers.push(n)
        words.push(str(n))
    print(numbers[0], words[1:], list(words), 2 in numbers, words.size, Local(0).rest.rest)
    total = sum([Money(1), Money(2)])
    print(f"{total:.2f}", total == Money(3), total != 3, Money(0) == None, Colour.RED, Colour.RED == "red")
    for make in (Job, Raid):
        try:
            print(make("x"))
        except TypeError:
            print("abstract", make.__name__)
