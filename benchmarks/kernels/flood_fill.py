"""Breadth-first distances across a maze, from many starts."""

from collections import deque

from dice import Dice

WIDTH, HEIGHT = 32, 16
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def distances(walls, start):
    dist = [[-1] * WIDTH for _ in range(HEIGHT)]
    dist[start[1]][start[0]] = 0
    queue = deque([start])
    while queue:
        x, y = queue.popleft()
        for dx, dy in STEPS:
            nx, ny = x + dx, y + dy
            if 0 <= nx < WIDTH and 0 <= ny < HEIGHT and not walls[ny][nx] and dist[ny][nx] < 0:
                dist[ny][nx] = dist[y][x] + 1
                queue.append((nx, ny))
    return dist


def run(seed):
    dice = Dice(seed)
    walls = [[dice.below(5) == 0 for _ in range(WIDTH)] for _ in range(HEIGHT)]
    total = 0
    for _ in range(40):
        dist = distances(walls, (dice.below(WIDTH), dice.below(HEIGHT)))
        total += sum(d for row in dist for d in row if d > 0)
    return total
