"""Monte Carlo tree search for each ant, on a rough model of the game in which the other side chases it."""

import copy
import math
import random
import time
from array import array

from foray.sdk import Action, Dir, Role

ITERATIONS = 12
ROLLOUT_DEPTH = 5
EXPLORATION = math.sqrt(2)
DISCOUNT = 0.9
UNREACHED = 9999

DIRECTIONS = [Dir.N, Dir.S, Dir.E, Dir.W]


class Board(object):
    def __init__(self, world):
        self.w = world.board.width
        self.h = world.board.height
        self.solid = bytearray(self.w * self.h)
        for tile in world.board.walls:
            self.solid[self.cell(tile)] = 1
        self.offsets = [-self.w, self.w, 1, -1]
        border = world.board.border_x
        west = world.team.value == "red"
        self.is_home = [(c % self.w < border) == west for c in range(len(self.solid))]
        self.exits = [self._exits(c) for c in range(len(self.solid))]
        self.to_home = self.flood(c for c, own in enumerate(self.is_home) if own and not self.solid[c])

    def cell(self, tile):
        x, y = tile
        return y * self.w + x

    def _exits(self, cell):
        y, x = divmod(cell, self.w)
        inside = [y > 0, y < self.h - 1, x < self.w - 1, x > 0]
        return [i for i in range(4) if inside[i] and not self.solid[cell + self.offsets[i]]]

    def flood(self, sources):
        far = array("i", [UNREACHED]) * len(self.solid)
        todo = list(sources)
        for cell in todo:
            far[cell] = 0
        for cell in todo:
            for i in self.exits[cell]:
                n = cell + self.offsets[i]
                if far[n] == UNREACHED:
                    far[n] = far[cell] + 1
                    todo.append(n)
        return far

    def apart(self, a, b):
        return abs(a % self.w - b % self.w) + abs(a // self.w - b // self.w)


class Position:
    def __init__(self, me, load, soldiers, raiders):
        self.me = me
        self.load = load
        self.soldiers = soldiers
        self.raiders = raiders
        self.eaten = set()
        self.reward = 0
        self.depth = 0
        self.dead = False

    def moves(self):
        return [] if self.dead else board.exits[self.me][:]

    def play(self, move):
        weight = DISCOUNT**self.depth
        self.depth += 1
        self.me += board.offsets[move]
        if board.is_home[self.me]:
            self.reward += weight * self.load
            self.load = 0
            if self.me in self.raiders:
                self.raiders.remove(self.me)
                self.reward += weight * 2
        elif self.me in seeds and self.me not in self.eaten:
            self.eaten.add(self.me)
            self.load += 1
            self.reward += weight * 0.4
        for i, soldier in enumerate(self.soldiers):
            if soldier != self.me and board.apart(soldier, self.me) < 6 and random.random() < 0.8:
                options = [soldier + board.offsets[m] for m in board.exits[soldier]]
                self.soldiers[i] = min(options, key=lambda c: board.apart(c, self.me))
        if self.me in self.soldiers and not board.is_home[self.me]:
            self.dead = True
            self.reward -= weight * (2 + self.load)

    def guide(self):
        return board.to_home if self.load >= 3 else to_seeds

    def score(self):
        if self.dead:
            return self.reward
        return self.reward + math.exp(-self.guide()[self.me] / 20)


class Node:
    __slots__ = ("position", "parent", "move", "children", "untried", "visits", "total")

    def __init__(self, position, parent=None, move=None):
        self.position = position
        self.parent = parent
        self.move = move
        self.children = []
        self.untried = position.moves()
        self.visits = 0
        self.total = 0

    @property
    def mean(self):
        return self.total / self.visits if self.visits else 0

    def ucb(self):
        return self.mean + EXPLORATION * math.sqrt(math.log(self.parent.visits) / self.visits)

    def select(self):
        node = self
        while not node.untried and node.children:
            node = max(node.children, key=Node.ucb)
        return node

    def expand(self):
        if not self.untried:
            return self
        move = self.untried.pop(random.randrange(len(self.untried)))
        position = copy.deepcopy(self.position)
        position.play(move)
        child = Node(position, self, move)
        self.children.append(child)
        return child

    def backpropagate(self, result):
        self.visits += 1
        self.total += result
        if self.parent:
            self.parent.backpropagate(result)

    def __iter__(self):
        yield self
        for child in self.children:
            yield from child

    def __len__(self):
        return sum(1 for _ in self)

    def __bool__(self):
        return True

    def __repr__(self):
        name = "root" if self.move is None else DIRECTIONS[self.move].name
        return "%s %d/%.3f" % (name, self.visits, self.mean)


def rollout(position):
    position = copy.deepcopy(position)
    for _ in range(ROLLOUT_DEPTH):
        moves = position.moves()
        if not moves:
            break
        guide = position.guide()
        here = guide[position.me]
        weights = [4 if guide[position.me + board.offsets[m]] < here else 1 for m in moves]
        position.play(random.choices(moves, weights)[0])
    return position.score() + random.gauss(0, 0.001)


def search(position):
    root = Node(position)
    started = time.perf_counter()
    for _ in range(ITERATIONS):
        if time.perf_counter() - started > 0.05:
            break
        leaf = root.select().expand()
        leaf.backpropagate(rollout(leaf.position))
    return root


board = None
seeds = set()
to_seeds = None
sizes = []


def tick(world):
    global board, seeds, to_seeds
    if board is None:
        board = Board(world)
    now = {board.cell(tile) for tile in world.enemy_seeds}
    if now != seeds or to_seeds is None:
        seeds = now
        to_seeds = board.flood(seeds)

    moves = [Dir.STOP] * 3
    for ant in world.my_agents:
        if not ant.can_move_this_tick:
            continue
        soldiers = [board.cell(e.tile) for e in world.enemies if e.role == Role.SOLDIER and not ant.immune_ticks]
        raiders = [board.cell(e.tile) for e in world.enemies if e.role == Role.RAIDER]
        root = search(Position(board.cell(ant.tile), ant.load, soldiers, raiders))
        sizes.append(len(root))
        if root.children:
            best = max(root.children, key=lambda child: (child.mean, child.visits))
            moves[ant.id] = DIRECTIONS[best.move]
        if world.tick % 30 == 1 and ant.id == 0:
            print(round(time.time(), 2), root, root.children, "mean size", sum(sizes) / len(sizes))
    return Action(*moves)
