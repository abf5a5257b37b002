"""A behaviour tree that is put together with decorators and operators. Its leaves give orders, which `match` reads."""

import functools
import math
import string
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from queue import PriorityQueue

from foray.sdk import COMPASS, Action, Dir, Maze, Role, steps_apart


class Status(IntEnum):
    FAILURE = 0
    SUCCESS = 1


@dataclass(frozen=True)
class GoTo:
    tile: tuple
    careful: bool = True


@dataclass(frozen=True)
class Flee:
    tiles: tuple


@dataclass(frozen=True)
class Wait:
    pass


@dataclass
class Context:
    world: object
    ant: object
    order: object = None
    trace: list = field(default_factory=list)

    @contextmanager
    def inside(self, name):
        self.trace.append(name)
        try:
            yield self
        finally:
            if self.order is None:
                self.trace.pop()


class Node:
    def __or__(self, other):
        return Selector(self, other)

    def __and__(self, other):
        return Sequence(self, other)

    def __invert__(self):
        return Leaf(lambda context: not self(context), "not")


class Leaf(Node):
    def __init__(self, function, name):
        self.function = function
        self.name = name

    def __call__(self, context):
        with context.inside(self.name):
            result = self.function(context)
            if isinstance(result, (GoTo, Flee, Wait)):
                context.order = result
        return Status.SUCCESS if result else Status.FAILURE


class Composite(Node):
    def __init__(self, *children):
        self.children = list(children)


class Selector(Composite):
    def __call__(self, context):
        return Status(any(child(context) for child in self.children))


class Sequence(Composite):
    def __call__(self, context):
        return Status(all(child(context) for child in self.children))


calls = defaultdict(int)


def counted(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        calls[function.__name__] += 1
        return function(*args, **kwargs)

    return wrapper


def leaf(function):
    return Leaf(function, function.__name__)


def carrying(at_least):
    return Leaf(lambda context: context.ant.load >= at_least, f"carrying {at_least}")


class Heat:
    """Where enemy soldiers have been lately."""

    def __init__(self, half_life):
        self.decay = 0.5 ** (1 / half_life)
        self.cells = {}

    def update(self, world):
        self.cells = {tile: heat * self.decay for tile, heat in self.cells.items() if heat > 0.05}
        for enemy in world.enemies:
            if enemy.role is Role.SOLDIER:
                self.cells[enemy.tile] = self[enemy.tile] + 1

    def __getitem__(self, tile):
        return self.cells.get(tile, 0)


heat = Heat(half_life=8)
claims = {}


def near(context, role, within):
    return [e for e in context.world.enemies if e.role is role and steps_apart(e.tile, context.ant.tile) <= within]


@leaf
def immune(context):
    return context.ant.immune_ticks > 3


@leaf
def flee(context):
    if context.ant.role is Role.RAIDER and (hunters := near(context, Role.SOLDIER, 2)):
        return Flee(tuple(hunter.tile for hunter in hunters))


@leaf
def pounce(context):
    match near(context, Role.RAIDER, 6):
        case [prey, *_] if context.ant.role is Role.SOLDIER and not prey.immune_ticks:
            return GoTo(prey.tile, careful=False)
        case _:
            return None


@leaf
def go_home(context):
    world = context.world
    path = Maze.of(world).to_home(world.team).path(context.ant.tile)
    return GoTo(path[-1]) if path else None


@leaf
def gather(context):
    ant = context.ant
    others = [tile for owner, tile in claims.items() if owner != ant.id]

    def appeal(seed):
        crowding = sum(math.exp(-steps_apart(seed, other) / 3) for other in others)
        return -steps_apart(seed, ant.tile) - 10 * crowding - 4 * math.tanh(heat[seed])

    if seeds := context.world.enemy_seeds:
        claims[ant.id] = max(seeds, key=appeal)
        return GoTo(claims[ant.id])
    return False


@leaf
def rest(context):
    return Wait()


TREE = (~immune & flee) | pounce | (carrying(3) & go_home) | gather | go_home | rest


@dataclass(order=True)
class Visit:
    priority: float
    tile: tuple = field(compare=False)
    first: Dir = field(compare=False)


@counted
def first_step(maze, start, goal, *, fear=0):
    queue = PriorityQueue()
    queue.put(Visit(0, start, Dir.STOP))
    best = {start: 0}
    while not queue.empty():
        visit = queue.get()
        if visit.tile == goal:
            return visit.first
        for move in COMPASS:
            tile = move.of(visit.tile)
            cost = best[visit.tile] + 1 + fear * heat[tile]
            if maze.is_floor(tile) and cost < best.get(tile, math.inf):
                best[tile] = cost
                queue.put(Visit(cost + steps_apart(tile, goal), tile, move if visit.tile == start else visit.first))
    return Dir.STOP


@counted
def away(maze, start, tiles):
    return max(maze.legal_moves(start), key=lambda move: min(maze.distance(move.of(start), tile) for tile in tiles))


def obey(maze, ant, order):
    match order:
        case GoTo(tile, careful=True):
            return first_step(maze, ant.tile, tile, fear=2.5)
        case GoTo(tile=tile):
            return first_step(maze, ant.tile, tile)
        case Flee(tiles):
            return away(maze, ant.tile, tiles)
        case Wait() | None:
            return Dir.STOP
    raise ValueError(f"unknown order {order!r}")


def tick(world):
    maze = Maze.of(world)
    heat.update(world)
    moves = []
    for letter, ant in zip(string.ascii_uppercase, world.my_agents):
        context = Context(world, ant)
        TREE(context)
        moves.append(obey(maze, ant, context.order))
        if world.tick % 40 == 0:
            print(letter, " > ".join(context.trace), context.order, dict(calls), sep=" | ")
    first, second, third = moves
    return Action(first, second, third)
