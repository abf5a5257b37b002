from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, StrEnum, auto
from typing import ClassVar, Generic, NamedTuple, Optional, TypeVar

T = TypeVar("T")


class Account:
    opened = 0
    RATE: ClassVar[float] = 0.5

    def __init__(self, owner: str, balance: int = 0) -> None:
        self.owner = owner
        self.balance = balance
        self.history = []
        self.partner: Optional[Account] = None
        Account.opened += 1

    @property
    def interest(self) -> float:
        return self.balance * self.RATE

    @staticmethod
    def fee(amount: int) -> int:
        return amount // 10

    @classmethod
    def joint(cls, one: Account, other: Account) -> Account:
        return cls(f"{one.owner}+{other.owner}", one.balance + other.balance)

    def pay(self, amount: int) -> Account:
        self.balance -= amount + self.fee(amount)
        self.history.append(amount)
        return self

    def __lt__(self, other: Account) -> bool:
        return self.balance < other.balance

    def __repr__(self) -> str:
        return f"<{self.owner} {self.balance}>"


@dataclass(frozen=True, order=True)
class Vector:
    x: int
    y: int = 0

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, times: int) -> Vector:
        return Vector(self.x * times, self.y * times)

    def __neg__(self) -> Vector:
        return -1 * self

    def __abs__(self) -> int:
        return abs(self.x) + abs(self.y)


@dataclass(order=True)
class Job:
    cost: float
    name: str = field(compare=False, default="job")
    steps: list[int] = field(default_factory=list, repr=False)
    size: int = field(init=False)

    def __post_init__(self) -> None:
        self.size = len(self.steps)


@dataclass
class Link:
    value: int
    rest: Link | None = None


class Move(NamedTuple):
    tile: tuple[int, int]
    cost: int = 1

    def __lt__(self, other: Move) -> bool:
        return self.cost < other.cost

    def doubled(self) -> Move:
        return Move(self.tile, 2 * self.cost)


class Heading(Enum):
    NORTH = (0, -1)
    SOUTH = (0, 1)
    UP = (0, -1)

    @property
    def opposite(self) -> Heading:
        return Heading((-self.value[0], -self.value[1]))


class Rank(IntEnum):
    LOW = auto()
    HIGH = auto()


class Role(StrEnum):
    SCOUT = auto()
    GUARD = "g"


class Stack(Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []

    def push(self, item: T) -> None:
        self.items.append(item)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> T:
        return self.items[index]

    def __contains__(self, item: T) -> bool:
        return item in self.items


class Name:
    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and self.text.lower() == other.text.lower()

    def __hash__(self) -> int:
        return hash(self.text.lower())

    def __str__(self) -> str:
        return self.text

    def __call__(self, greeting: str) -> str:
        return f"{greeting}, {self}"


def plain_classes() -> None:
    ann, bob = Account("ann", 100), Account(balance=50, owner="bob")
    ann.partner = bob
    ann.pay(20).pay(10)
    print(ann, ann.interest, ann.history, Account.joint(ann, bob), Account.opened, ann.opened, Account.fee(30))
    print(sorted([ann, bob]), max(ann, bob), ann > bob, ann == bob, ann.partner is bob, bob.partner, ann in [bob])
    stack = Stack[str]()
    print(bool(stack))
    stack.push("a")
    print(len(stack), stack[-1], "a" in stack, {Name("A"): 1}[Name("a")], Name("A") != Name("a"), Name("x")("hi"))


def records() -> None:
    v = Vector(1, 2)
    v += Vector(x=3)
    print(v, 2 * v, -v, abs(v), v == Vector(4, 2), v < Vector(4, 3), v >= v, replace(v, y=9), sum([v, v], Vector(0)))
    one, other = Job(2.5, "a"), Job(2.5, steps=[1])
    one.steps.append(4)
    print(one, other, one <= other, one.steps, Job(0.5).steps, replace(one, name="b"), Link(1, Link(2)) == Link(1))
    chain = None
    for value in range(3):
        chain = Link(value, chain)
    print(chain)
    move = Move((1, 2))
    (x, y), cost = move
    print(move < Move((0, 0), 2), move > Move((0, 0), 2), move >= move, Job.name)
    print(move, move.doubled(), move[0], x, y, cost, move == ((1, 2), 1), move._replace(cost=5), len(move), [move])


def enums() -> None:
    print(Heading.UP, Heading.NORTH.opposite, list(Heading), len(Heading), Heading["SOUTH"].value, Heading.UP.name)
    print(Rank.HIGH, Rank.HIGH + 1, Rank(1).name, Rank.LOW < Rank.HIGH, [5, 6, 7][Rank.HIGH], Rank.LOW == 1, max(Rank))
    print(Role.SCOUT, Role("g").name, Role.GUARD == "g", Role.SCOUT.upper(), sorted(Role), {"g": 1}[Role.GUARD])
    print(Heading.UP is Heading.NORTH, Heading.SOUTH in (Heading.UP,), {h: h.value[1] for h in Heading}, bool(Rank.LOW))
    print(",".join(Role), "-" + Role.GUARD, int(Rank.HIGH), str(Role.GUARD), list(reversed(Rank)), Rank.LOW in Rank)


def main() -> None:
    plain_classes()
    records()
    enums()
