"""Cheapest paths over rough ground, with a heap and a dict keyed by cells."""

import heapq

from dice import Dice

SIZE = 40


def cheapest(ground, start, goal):
    frontier = [(0, 0, start)]
    costs = {start: 0}
    while frontier:
        _, cost, cell = heapq.heappop(frontier)
        if cell == goal:
            return cost
        if cost > costs[cell]:
            continue
        x, y = cell
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= nx < SIZE and 0 <= ny < SIZE:
                new_cost = cost + ground[ny][nx]
                if (nx, ny) not in costs or new_cost < costs[nx, ny]:
                    costs[nx, ny] = new_cost
                    estimate = new_cost + abs(goal[0] - nx) + abs(goal[1] - ny)
                    heapq.heappush(frontier, (estimate, new_cost, (nx, ny)))
    return -1


def run(seed):
    dice = Dice(seed)
    ground = [[1 + dice.below(6) for _ in range(SIZE)] for _ in range(SIZE)]
    total = 0
    for _ in range(12):
        start = (dice.below(SIZE), dice.below(SIZE))
        total += cheapest(ground, start, (dice.below(SIZE), dice.below(SIZE)))
    return total
