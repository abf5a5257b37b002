"""Kruskal's lightest spanning tree: a sort, and then union-find."""

from dice import Dice


class Groups:
    def __init__(self, count):
        self.parent = list(range(count))
        self.size = [1] * count

    def find(self, node):
        while self.parent[node] != node:
            self.parent[node] = self.parent[self.parent[node]]
            node = self.parent[node]
        return node

    def join(self, one, other):
        one, other = self.find(one), self.find(other)
        if one == other:
            return False
        if self.size[one] < self.size[other]:
            one, other = other, one
        self.parent[other] = one
        self.size[one] += self.size[other]
        return True


def run(seed):
    dice = Dice(seed)
    nodes = 1000 + dice.below(100)
    edges = [(dice.below(nodes), dice.below(nodes), dice.below(1000)) for _ in range(4 * nodes)]
    groups = Groups(nodes)
    total = 0
    for one, other, weight in sorted(edges, key=lambda edge: edge[2]):
        if groups.join(one, other):
            total += weight
    return total
