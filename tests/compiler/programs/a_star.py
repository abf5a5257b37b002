import heapq
from collections import deque
from dataclasses import dataclass, field
from typing import Dict, List, Optional, Set, Tuple

MAZE = """
###########
#S..#.....#
#.#.#.###.#
#.#...#..~#
#.#####.#.#
#~~.....#G#
###########
""".strip().splitlines()

Pos = Tuple[int, int]
DIRECTIONS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}


@dataclass(order=True)
class Entry:
    priority: float
    pos: Pos = field(compare=False)


class Grid:
    def __init__(self, rows: List[str]):
        self.height, self.width = len(rows), len(rows[0])
        self.walls = {(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "#"}
        self.costs = {}
        self.start = self.goal = None
        for y, row in enumerate(rows):
            for x, c in enumerate(row):
                if c == "S":
                    self.start = (x, y)
                elif c == "G":
                    self.goal = (x, y)
                elif c == "~":
                    self.costs[(x, y)] = 5

    def neighbors(self, pos: Pos) -> List[Pos]:
        x, y = pos
        candidates = [(x + dx, y + dy) for dx, dy in DIRECTIONS.values()]
        return [p for p in candidates if 0 <= p[0] < self.width and 0 <= p[1] < self.height and p not in self.walls]


def manhattan(a: Pos, b: Pos) -> int:
    return sum(abs(p - q) for p, q in zip(a, b))


def a_star(grid: Grid, start: Pos, goal: Pos, avoid: Optional[Set[Pos]] = None) -> Optional[List[Pos]]:
    avoid = avoid or set()
    frontier = [Entry(0, start)]
    came_from = {start: None}
    cost_so_far = {start: 0}
    while frontier:
        current = heapq.heappop(frontier).pos
        if current == goal:
            path = []
            while current is not None:
                path.append(current)
                current = came_from[current]
            return path[::-1]
        for nxt in grid.neighbors(current):
            if nxt in avoid:
                continue
            new_cost = cost_so_far[current] + grid.costs.get(nxt, 1)
            if new_cost < cost_so_far.get(nxt, float("inf")):
                cost_so_far[nxt] = new_cost
                came_from[nxt] = current
                heapq.heappush(frontier, Entry(new_cost + manhattan(nxt, goal) * 1.001, nxt))
    return None


def first_move(grid: Grid, start: Pos, goals: Set[Pos]) -> str:
    queue = deque([(start, None)])
    seen = {start}
    while queue:
        (x, y), first = queue.popleft()
        if (x, y) in goals:
            return first or "STOP"
        for name, (dx, dy) in DIRECTIONS.items():
            nxt = (x + dx, y + dy)
            if nxt not in seen and nxt not in grid.walls:
                seen.add(nxt)
                queue.append((nxt, first if first else name))
    return "STOP"


def all_paths(grid: Grid, start: Pos, goal: Pos) -> Dict[int, List[Pos]]:
    found = {}
    stack = [(start, [])]
    while stack:
        pos, path = stack.pop()
        if pos == goal:
            found[len(path)] = path
        stack.extend((n, path + [n]) for n in grid.neighbors(pos) if n not in path and n != start)
    return found


def main():
    grid = Grid(MAZE)
    path = a_star(grid, grid.start, grid.goal)
    print(path, a_star(grid, grid.start, grid.goal, {(1, 2), (2, 1)}))
    for y, row in enumerate(MAZE):
        print("".join("*" if path and (x, y) in path else c for x, c in enumerate(row)))
    print(first_move(grid, grid.start, {grid.goal}), sorted(all_paths(grid, grid.start, grid.goal)))
