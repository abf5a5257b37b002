"""Each ant is a state machine. States are classes, and a state that cannot go on raises."""

import heapq
import random
from abc import ABC, abstractmethod
from collections import OrderedDict
from enum import Enum, auto

from foray.sdk import COMPASS, Action, Dir, Role, Team


class PlanError(Exception):
    pass


class NoRoute(PlanError):
    def __init__(self, start, goal):
        super().__init__(f"no route from {start} to {goal}")
        self.start = start
        self.goal = goal


class NothingToDo(PlanError):
    pass


class Mood(Enum):
    CALM = auto()
    BOLD = auto()
    TIMID = auto()


class Cache:
    """Forgets what was used longest ago."""

    def __init__(self, capacity=64):
        self._items = OrderedDict()
        self.capacity = capacity
        self.hits = self.misses = 0

    def __contains__(self, key):
        return key in self._items

    def __getitem__(self, key):
        self._items.move_to_end(key)
        self.hits += 1
        return self._items[key]

    def __setitem__(self, key, value):
        self.misses += 1
        self._items[key] = value
        if len(self._items) > self.capacity:
            self._items.popitem(last=False)

    def __str__(self):
        return "{0.hits} hits, {0.misses} misses".format(self)


class Grid:
    def __init__(self, world):
        board = world.board
        self.width, self.height = board.width, board.height
        self.open = [[True] * board.width for _ in range(board.height)]
        for x, y in board.walls:
            self.open[y][x] = False
        self.edge = board.border_x - 1 if world.team is Team.RED else board.border_x
        self.gates = [(self.edge, y) for y in range(self.height) if self.open[y][self.edge]]
        self.cache = Cache()

    def steps(self, tile):
        for direction in COMPASS:
            x, y = direction.of(tile)
            if 0 <= x < self.width and 0 <= y < self.height and self.open[y][x]:
                yield direction, (x, y)

    @staticmethod
    def estimate(a, b):
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    def route(self, start, goal, blocked=frozenset()):
        key = (start, goal, blocked)
        if key in self.cache:
            return list(self.cache[key])
        frontier = [(0, 0, start)]
        came_from = {start: None}
        cost = {start: 0}
        while frontier:
            _, spent, tile = heapq.heappop(frontier)
            if tile == goal:
                break
            for direction, following in self.steps(tile):
                if following not in blocked and spent + 1 < cost.get(following, float("inf")):
                    cost[following] = spent + 1
                    came_from[following] = (tile, direction)
                    heapq.heappush(frontier, (spent + 1 + self.estimate(following, goal), spent + 1, following))
        else:
            raise NoRoute(start, goal)
        moves = []
        while came_from[tile] is not None:
            tile, direction = came_from[tile]
            moves.insert(0, direction)
        self.cache[key] = tuple(moves)
        return moves


class State(ABC):
    patience = 60

    def __init__(self, brain):
        self.brain = brain
        self.age = 0

    @property
    def name(self):
        return type(self).__name__.lower()

    @abstractmethod
    def goal(self, world, ant):
        """Where the ant should go."""

    def successor(self, world, ant):
        return Forage(self.brain) if self.age > self.patience else self

    def blocked(self, world):
        return frozenset()

    def act(self, world, ant):
        self.age += 1
        moves = self.brain.grid.route(ant.tile, self.goal(world, ant), self.blocked(world))
        return moves[0] if moves else Dir.STOP


class Abroad(State):
    def blocked(self, world):
        if self.brain.mood is Mood.BOLD:
            return super().blocked(world)
        return frozenset(enemy.tile for enemy in world.enemies if enemy.role is Role.SOLDIER)


class Forage(Abroad):
    def __init__(self, brain):
        super().__init__(brain)
        self.seed = None

    def goal(self, world, ant):
        seeds = world.enemy_seeds
        if not seeds:
            raise NothingToDo("no seeds are left")
        if self.seed not in seeds:
            nearest = sorted(seeds, key=lambda seed: Grid.estimate(seed, ant.tile))
            self.seed = random.choice(nearest[:3])
        return self.seed

    def successor(self, world, ant):
        if ant.load >= (2 if self.brain.mood is Mood.TIMID else 4):
            return Return(self.brain)
        if ant.role is Role.SOLDIER:
            for enemy in world.enemies:
                if enemy.role is Role.RAIDER and Grid.estimate(enemy.tile, ant.tile) < 5:
                    return Chase(self.brain, enemy.id)
        return super().successor(world, ant)


class Return(Abroad):
    def goal(self, world, ant):
        return min(self.brain.grid.gates, key=lambda gate: Grid.estimate(gate, ant.tile))

    def successor(self, world, ant):
        return self if ant.load else Forage(self.brain)


class Chase(State):
    patience = 15

    def __init__(self, brain, prey):
        State.__init__(self, brain)
        self.prey = prey

    def goal(self, world, ant):
        try:
            return next(e.tile for e in world.enemies if e.id == self.prey and e.role is Role.RAIDER)
        except StopIteration:
            raise NothingToDo("raider %d has gone" % self.prey) from None


class Patrol(State):
    patience = 20

    def __init__(self, brain):
        super().__init__(brain)
        self.posts = random.sample(brain.grid.gates, 2)

    def goal(self, world, ant):
        if ant.tile == self.posts[0]:
            self.posts.reverse()
        return self.posts[0]


class Brain:
    count = 0

    def __init__(self, grid):
        self.number = Brain.count
        Brain.count += 1
        self.grid = grid
        self.mood = random.choice(list(Mood))
        self.state = Patrol(self) if self.number == 2 else Forage(self)

    def __repr__(self):
        return f"<ant {self.number} {self.mood.name.lower()} {self.state.name}>"

    def change(self, state):
        if state is not self.state:
            before, self.state = self.state, state
            print(self, "after", before.age, "ticks of", before.name)

    def think(self, world, ant):
        self.change(self.state.successor(world, ant))
        try:
            return self.state.act(world, ant)
        except NoRoute as error:
            print("blocked:", error)
            return random.choice([direction for direction, _ in self.grid.steps(error.start)])
        except PlanError as error:
            print(repr(error))
            self.change(Patrol(self))
            return Dir.STOP
        finally:
            if isinstance(self.state, Abroad) and ant.immune_ticks:
                self.mood = Mood.BOLD


brains = []


def tick(world):
    if not brains:
        grid = Grid(world)
        brains.extend(Brain(grid) for _ in world.my_agents)
    if world.tick % 50 == 49:
        print(brains, brains[0].grid.cache)
    return Action(*[brain.think(world, ant) for brain, ant in zip(brains, world.my_agents)])
