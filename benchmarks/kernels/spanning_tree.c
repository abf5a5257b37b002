#include "dice.h"

enum { MOST_NODES = 1100 };
typedef struct { int one, other, weight; } Edge;
static Edge edges[4 * MOST_NODES], spare[4 * MOST_NODES];
static int parent[MOST_NODES], size[MOST_NODES];

static void sort(Edge *part, int count) {
    if (count < 2) return;
    int half = count / 2, left = 0, right = half, at = 0;
    sort(part, half);
    sort(part + half, count - half);
    __builtin_memcpy(spare, part, half * sizeof(Edge));
    while (left < half) part[at++] = right < count && part[right].weight < spare[left].weight ? part[right++] : spare[left++];
}

static int find(int node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
}

static bool join(int one, int other) {
    one = find(one), other = find(other);
    if (one == other) return false;
    if (size[one] < size[other]) {
        int smaller = one;
        one = other, other = smaller;
    }
    parent[other] = one;
    size[one] += size[other];
    return true;
}

RUN {
    state = seed;
    int nodes = 1000 + below(100);
    for (int at = 0; at < 4 * nodes; at++) {
        int one = below(nodes), other = below(nodes), weight = below(1000);
        edges[at] = (Edge){one, other, weight};
    }
    for (int node = 0; node < nodes; node++) parent[node] = node, size[node] = 1;
    sort(edges, 4 * nodes);
    int64_t total = 0;
    for (int at = 0; at < 4 * nodes; at++) if (join(edges[at].one, edges[at].other)) total += edges[at].weight;
    return total;
}
