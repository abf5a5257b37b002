from collections import deque

ROWS = ["#########", "#...#...#", "#.#.#.###", "#.......#", "###.#.#.#", "#...#.#.#", "#########"]
Tile = tuple[int, int]
OPEN = [(x, y) for y, row in enumerate(ROWS) for x, ch in enumerate(row) if ch != "#"]
ADJACENT = {(x, y): [t for t in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if t in OPEN] for x, y in OPEN}
_cache = None


def flood(start: Tile, blocked: set[Tile] | frozenset[Tile] = frozenset()) -> set[Tile]:
    region, todo = set(), [start]
    while todo:
        tile = todo.pop()
        if tile not in region and tile not in blocked:
            region.add(tile)
            todo += ADJACENT[tile]
    return region


def dead_end_depths() -> dict[Tile, int]:
    global _cache
    if _cache is not None:
        return _cache
    degree = {tile: len(others) for tile, others in ADJACENT.items()}
    leaves = deque(tile for tile, d in degree.items() if d == 1)
    peeled = []
    while len(leaves) > 0:
        peeled.append(leaves.popleft())
        for other in ADJACENT[peeled[-1]]:
            degree[other] -= 1
            if degree[other] == 1 and other not in peeled:
                leaves.append(other)
    _cache = {tile: 0 for tile in OPEN if tile not in peeled}
    for tile in reversed(peeled):
        _cache[tile] = 1 + min(_cache[other] for other in ADJACENT[tile] if other in _cache)
    return _cache


def choke_points() -> list[Tile]:
    order, low, found = {}, {}, set()
    clock = [0]

    def visit(tile: Tile, parent: Tile | None = None):
        order[tile] = low[tile] = clock[0]
        clock[0] += 1
        children = 0
        for other in ADJACENT[tile]:
            if other not in order:
                children += 1
                visit(other, tile)
                low[tile] = min(low[tile], low[other])
                if parent is not None and low[other] >= order[tile]:
                    found.add(tile)
            elif other != parent:
                low[tile] = min(low[tile], order[other])
        if parent is None and children > 1:
            found.add(tile)

    visit(OPEN[0])
    return sorted(found)


def main() -> None:
    depths = dead_end_depths()
    for y, row in enumerate(ROWS):
        print("".join(str(depths[x, y] if (x, y) in depths else ch) for x, ch in enumerate(row)))
    print(max(dead_end_depths().values()), len(flood((1, 1))))
    print([(tile, len(flood((1, 1), {tile}))) for tile in choke_points()])
