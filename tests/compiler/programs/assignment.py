INF = 10**9


def hungarian(cost: list[list[int]]) -> tuple[int, list[int]]:
    n, m = len(cost), len(cost[0])
    u, v = [0] * (n + 1), [0] * (m + 1)
    p, way = [0] * (m + 1), [0] * (m + 1)
    for i in range(1, n + 1):
        p[0] = i
        j0 = 0
        minv = [INF] * (m + 1)
        used = [False] * (m + 1)
        while True:
            used[j0] = True
            i0, delta, j1 = p[j0], INF, None
            for j in range(1, m + 1):
                if not used[j]:
                    cur = cost[i0 - 1][j - 1] - u[i0] - v[j]
                    if cur < minv[j]:
                        minv[j], way[j] = cur, j0
                    if minv[j] < delta:
                        delta, j1 = minv[j], j
            for j in range(m + 1):
                if used[j]:
                    u[p[j]] += delta
                    v[j] -= delta
                else:
                    minv[j] -= delta
            j0 = j1
            if p[j0] == 0:
                break
        while j0:
            p[j0], j0 = p[way[j0]], way[j0]
    answer = [-1] * n
    for j, i in enumerate(p[1:]):
        if i:
            answer[i - 1] = j
    return -v[0], answer


def permutations(items: list[int], k: int) -> list[list[int]]:
    if k == 0:
        return [[]]
    return [[x] + rest for i, x in enumerate(items) for rest in permutations(items[:i] + items[i + 1 :], k - 1)]


def by_bitmask(cost: list[list[int]]) -> int:
    best = {0: 0}
    for row in cost:
        following = {}
        for mask, total in best.items():
            for j, c in enumerate(row):
                if not mask >> j & 1:
                    following[mask | 1 << j] = min(following.get(mask | 1 << j, INF), total + c)
        best = following
    return min(best.values())


def main() -> None:
    ants = [(1, 1), (8, 2), (4, 7)]
    food = [(2, 5), (9, 9), (7, 1), (0, 3), (5, 5)]
    cost = [[abs(ax - fx) + abs(ay - fy) for fx, fy in food] for ax, ay in ants]
    brute = min(permutations(list(range(len(food))), len(ants)), key=lambda p: sum(r[j] for r, j in zip(cost, p)))
    print(hungarian(cost), brute, by_bitmask(cost), dict(zip(ants, (food[j] for j in brute))))
