import collections
import math
from heapq import heappop, heappush
from typing import NamedTuple


class Edge(NamedTuple):
    weight: float
    a: str
    b: str


class UnionFind:
    def __init__(self, items: list[str]) -> None:
        self.parent = {item: item for item in items}
        self.rank = dict.fromkeys(items, 0)

    def find(self, x: str) -> str:
        if self.parent[x] != x:
            self.parent[x] = self.find(self.parent[x])
        return self.parent[x]

    def union(self, a: str, b: str) -> bool:
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.rank[a] < self.rank[b]:
            a, b = b, a
        self.parent[b] = a
        self.rank[a] += self.rank[a] == self.rank[b]
        return True


def parse(text: str) -> list[Edge]:
    edges = []
    for item in text.split(";"):
        a, b, weight = item.split()
        edges.append(Edge(float(weight), a, b))
    return edges


def dijkstra(graph: dict[str, list[tuple[str, float]]], source: str) -> dict[str, float]:
    dist = collections.defaultdict(lambda: math.inf)
    dist[source] = 0.0
    heap = [(0, source)]
    while heap:
        d, node = heappop(heap)
        if d > dist[node]:
            continue
        for other, weight in graph.get(node, []):
            if (candidate := d + weight) < dist[other]:
                dist[other] = candidate
                heappush(heap, (candidate, other))
    return dict(dist)


def floyd(nodes: list[str], edges: list[Edge]) -> list[list[float]]:
    index = {name: i for i, name in enumerate(nodes)}
    n = len(nodes)
    d = [[0 if i == j else math.inf for j in range(n)] for i in range(n)]
    for weight, a, b in edges:
        d[index[a]][index[b]] = d[index[b]][index[a]] = weight
    for k in range(n):
        for i in range(n):
            for j in range(n):
                d[i][j] = min(d[i][j], d[i][k] + d[k][j])
    return d


def main() -> None:
    edges = parse("a b 4; a c 1.5; c b 2; b d 5; c d 8.25; d e 3; f g 1")
    graph = collections.defaultdict(list)
    for edge in edges:
        graph[edge.a].append((edge.b, edge.weight))
        graph[edge.b].append((edge.a, edge.weight))
    nodes = sorted(graph)
    sets = UnionFind(nodes)
    tree = [edge for edge in sorted(edges) if sets.union(edge.a, edge.b)]
    print(tree, sum(edge.weight for edge in tree), len({sets.find(node) for node in nodes}))
    print(dijkstra(graph, "a"))
    for name, row in zip(nodes, floyd(nodes, edges)):
        print(name, *[f"{d:5.1f}" for d in row])
