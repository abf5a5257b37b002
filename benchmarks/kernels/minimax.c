#include "dice.h"

enum { SIZE = 9 };
typedef struct { int x, y; } Point;
typedef struct { Point raider, guard; int score; } Position;
static const Point STEPS[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
static bool walls[SIZE * SIZE];
static Point seeds[16];
static int seed_count;

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }
static bool same(Point a, Point b) { return a.x == b.x && a.y == b.y; }
static int distance(Point a, Point b) { return __builtin_abs(a.x - b.x) + __builtin_abs(a.y - b.y); }

static int neighbours(Point point, Point *found) {
    int count = 0;
    for (int step = 0; step < 4; step++) {
        Point p = {point.x + STEPS[step].x, point.y + STEPS[step].y};
        if (0 <= p.x && p.x < SIZE && 0 <= p.y && p.y < SIZE && !walls[p.y * SIZE + p.x]) found[count++] = p;
    }
    return count;
}

static int evaluate(const Position *position) {
    int nearest = INT32_MAX;
    for (int at = 0; at < seed_count; at++) nearest = min(nearest, distance(position->raider, seeds[at]));
    return 10 * position->score - nearest + 2 * distance(position->raider, position->guard);
}

static int search(const Position *position, int depth, int alpha, int beta, bool raiders_turn) {
    if (same(position->raider, position->guard)) return -1000 - depth;
    if (depth == 0) return evaluate(position);
    Point steps[4];
    if (raiders_turn) {
        int best = -10000, count = neighbours(position->raider, steps);
        for (int at = 0; at < count; at++) {
            int gain = 0;
            for (int seed = 0; seed < seed_count && !gain; seed++) gain = same(steps[at], seeds[seed]);
            Position child = {steps[at], position->guard, position->score + gain};
            best = max(best, search(&child, depth - 1, alpha, beta, false));
            alpha = max(alpha, best);
            if (alpha >= beta) break;
        }
        return best;
    }
    int best = 10000, count = neighbours(position->guard, steps);
    for (int at = 0; at < count; at++) {
        Position child = {position->raider, steps[at], position->score};
        best = min(best, search(&child, depth - 1, alpha, beta, true));
        beta = min(beta, best);
        if (alpha >= beta) break;
    }
    return best;
}

RUN {
    state = seed;
    for (int at = 0; at < SIZE * SIZE; at++) walls[at] = below(8) == 0;
    for (seed_count = 0; seed_count < 5; seed_count++) {
        int x = below(SIZE), y = below(SIZE);
        seeds[seed_count] = (Point){x, y};
    }
    int64_t total = 0;
    for (int row = 2; row < 6; row++) total += search(&(Position){{1, row}, {7, 4}, 0}, 8, -10000, 10000, true);
    return total;
}
