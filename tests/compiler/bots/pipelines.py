"""A bot in a functional style: generators, itertools and small pure functions. Ants bid for jobs in an auction."""

import bisect
import itertools as it
import math
import operator
from collections import Counter, defaultdict, deque, namedtuple
from functools import cache, lru_cache, partial, reduce

from foray.sdk import Action, Dir, Role, Team

Job = namedtuple("Job", "kind tile worth")
Bid = namedtuple("Bid", ["value", "ant", "job"])

STEPS = dict(zip((Dir.N, Dir.S, Dir.E, Dir.W), ((0, -1), (0, 1), (1, 0), (-1, 0))))
LOAD_STEPS = [1, 3, 5]
URGENCY = [0.0, 0.6, 2.5, 9.0]

floor = frozenset()
gates = ()
sightings = Counter()
recent = defaultdict(partial(deque, maxlen=6))


def compose(*functions):
    return reduce(lambda f, g: lambda x: g(f(x)), functions)


def take(n, items):
    return list(it.islice(items, n))


def first(items, default=None):
    return next(iter(items), default)


def add(a, b):
    return tuple(map(operator.add, a, b))


def unique(items, key=lambda item: item):
    seen = set()
    for item in items:
        mark = key(item)
        if mark not in seen:
            seen.add(mark)
            yield item


@cache
def around(tile):
    return tuple(other for other in map(partial(add, tile), STEPS.values()) if other in floor)


def rings(sources):
    """The tiles at distance 0, 1, 2 and so on."""
    seen = set(sources)
    ring = sorted(seen)
    while ring:
        yield ring
        ring = [tile for tile in unique(it.chain.from_iterable(map(around, ring))) if tile not in seen]
        seen.update(ring)


@lru_cache(maxsize=128)
def field(*sources):
    return {tile: distance for distance, ring in enumerate(rings(sources)) for tile in ring}


def distance(a, b):
    return field(b).get(a, math.inf)


def sector(tile):
    return tile[0] // 4, tile[1] // 4


def centre(tiles):
    xs, ys = zip(*tiles)
    middle = sum(xs) / len(xs), sum(ys) / len(ys)
    return min(tiles, key=partial(math.dist, middle))


def clusters(seeds):
    for _, group in it.groupby(sorted(seeds, key=sector), key=sector):
        tiles = list(group)
        yield Job("gather", centre(tiles), math.sqrt(len(tiles)))


def hunts(world):
    for enemy in filter(lambda enemy: enemy.role is Role.RAIDER, world.enemies):
        if not enemy.immune_ticks:
            yield Job("hunt", enemy.tile, 1.5 + enemy.load)


def watches():
    for place, count in sightings.most_common(2):
        gate = min(gates, key=lambda gate: abs(sector(gate)[1] - place[1]))
        yield Job("watch", gate, math.log1p(count) / 10)


def jobs(world):
    richest = sorted(clusters(world.enemy_seeds), key=operator.attrgetter("worth"), reverse=True)
    yield from take(4, richest)
    yield from hunts(world)
    yield from watches()


def going_home(ant):
    gate = min(gates, key=partial(distance, ant.tile))
    return Job("bank", gate, URGENCY[bisect.bisect_right(LOAD_STEPS, ant.load)])


def value(ant, job):
    if job.kind == "hunt" and ant.role is not Role.SOLDIER:
        return 0
    return job.worth * 0.93 ** distance(ant.tile, job.tile)


def bids(ant, offered):
    options = it.chain(offered, [going_home(ant)])
    every = (Bid(value(ant, job), ant.id, job) for job in options)
    return take(3, sorted(every, key=operator.itemgetter(0), reverse=True))


def is_fair(choice):
    return all(a.job.tile != b.job.tile or a.job.kind == "bank" for a, b in it.combinations(choice, 2))


def total(choice):
    return math.fsum(bid.value for bid in choice)


def auction(world):
    offered = list(jobs(world))
    choices = list(it.product(*(bids(ant, offered) for ant in world.my_agents)))
    return max(filter(is_fair, choices), key=total, default=choices[0])


def threats(world):
    soldiers = [enemy.tile for enemy in world.enemies if enemy.role is Role.SOLDIER]
    if not soldiers:
        return {}
    near = it.takewhile(lambda pair: pair[0] < 3, enumerate(rings(soldiers)))
    return {tile: 8 / (1 + steps) ** 2 for steps, ring in near for tile in ring}


def dithering(trail):
    """How often the ant has turned straight back."""
    return sum(a == c and a != b for (a, b), (_, c) in it.pairwise(it.pairwise(trail)))


def goal_of(world, ant, job):
    if job.kind != "gather":
        return job.tile
    beside = (tile for tile in (ant.tile, *around(ant.tile)) if tile in world.enemy_seeds)
    return first(beside, job.tile)


def step(world, ant, job, risk):
    goal = goal_of(world, ant, job)
    trail = recent[ant.id]
    boredom = dithering(trail)

    def cost(option):
        _, tile = option
        fear = 0 if ant.immune_ticks else risk.get(tile, 0)
        return distance(tile, goal) + fear + boredom * trail.count(tile)

    options = [(move, add(ant.tile, offset)) for move, offset in STEPS.items()]
    options = [option for option in options if option[1] in floor] + [(Dir.STOP, ant.tile)]
    move, _ = min(options, key=cost)
    trail.append(ant.tile)
    return move


describe = compose(
    partial(map, lambda bid: bid.job.kind),
    Counter,
    lambda counts: sorted(counts.items()),
    partial(it.starmap, "{} x{}".format),
    ", ".join,
)


def setup(world):
    global floor, gates
    board = world.board
    floor = frozenset(it.product(range(board.width), range(board.height))) - frozenset(board.walls)
    column = board.border_x - (world.team is Team.RED)
    gates = tuple(sorted(tile for tile in floor if tile[0] == column))
    sizes = [len(ring) for ring in rings(gates)]
    print("tiles within each distance of the border:", take(8, it.accumulate(sizes)))


def tick(world):
    sightings.update(sector(enemy.tile) for enemy in world.enemies if enemy.role is Role.RAIDER)
    won = auction(world)
    risk = threats(world)
    if world.tick % 20 == 0:
        print(f"{world.tick:03d} {describe(won)} worth {total(won):.3f}", won[0].job._replace(worth=0))
    return Action(*(step(world, ant, bid.job, risk) for ant, bid in zip(world.my_agents, won)))
