// The dict is a hash table here too, of a fixed size that is ample.
#include "dice.h"

enum { SIZE = 40, SLOTS = 4096 };
typedef struct { int x, y; } Cell;
typedef struct { int estimate, cost; Cell cell; } Item;
typedef struct { bool is_used; Cell cell; int cost; } Slot;
static int ground[SIZE][SIZE], heap_size;
static Item heap[4 * SIZE * SIZE];
static Slot costs[SLOTS];

static Slot *find(Cell cell) {
    uint32_t at = (cell.x * 73856093u ^ cell.y * 19349663u) % SLOTS;
    while (costs[at].is_used && (costs[at].cell.x != cell.x || costs[at].cell.y != cell.y)) at = (at + 1) % SLOTS;
    return &costs[at];
}

static bool precedes(const Item *a, const Item *b) {
    if (a->estimate != b->estimate) return a->estimate < b->estimate;
    if (a->cost != b->cost) return a->cost < b->cost;
    return a->cell.x != b->cell.x ? a->cell.x < b->cell.x : a->cell.y < b->cell.y;
}

static void push(Item item) {
    int at = heap_size++;
    for (; at > 0 && precedes(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static Item pop(void) {
    Item least = heap[0], last = heap[--heap_size];
    int at = 0;
    for (int child; (child = 2 * at + 1) < heap_size; at = child) {
        if (child + 1 < heap_size && precedes(&heap[child + 1], &heap[child])) child++;
        if (!precedes(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return least;
}

static int cheapest(Cell start, Cell goal) {
    __builtin_memset(costs, 0, sizeof costs);
    heap_size = 0;
    push((Item){0, 0, start});
    *find(start) = (Slot){true, start, 0};
    while (heap_size) {
        Item item = pop();
        int x = item.cell.x, y = item.cell.y;
        if (x == goal.x && y == goal.y) return item.cost;
        if (item.cost > find(item.cell)->cost) continue;
        Cell around[] = {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}};
        for (int at = 0; at < 4; at++) {
            Cell next = around[at];
            if (next.x < 0 || next.x >= SIZE || next.y < 0 || next.y >= SIZE) continue;
            int cost = item.cost + ground[next.y][next.x];
            Slot *slot = find(next);
            if (!slot->is_used || cost < slot->cost) {
                *slot = (Slot){true, next, cost};
                push((Item){cost + __builtin_abs(goal.x - next.x) + __builtin_abs(goal.y - next.y), cost, next});
            }
        }
    }
    return -1;
}

RUN {
    state = seed;
    for (int y = 0; y < SIZE; y++) for (int x = 0; x < SIZE; x++) ground[y][x] = 1 + below(6);
    int64_t total = 0;
    for (int round = 0; round < 12; round++) {
        int x = below(SIZE), y = below(SIZE), goal_x = below(SIZE), goal_y = below(SIZE);
        total += cheapest((Cell){x, y}, (Cell){goal_x, goal_y});
    }
    return total;
}
