#include "dice.h"

enum { WIDTH = 32, HEIGHT = 16 };
typedef struct { int x, y; } Cell;
static const Cell STEPS[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
static bool walls[HEIGHT][WIDTH];
static int dist[HEIGHT][WIDTH];

static void distances(Cell start) {
    static Cell queue[WIDTH * HEIGHT];
    for (int y = 0; y < HEIGHT; y++) for (int x = 0; x < WIDTH; x++) dist[y][x] = -1;
    dist[start.y][start.x] = 0;
    int head = 0, tail = 0;
    queue[tail++] = start;
    while (head < tail) {
        Cell at = queue[head++];
        for (int step = 0; step < 4; step++) {
            int nx = at.x + STEPS[step].x, ny = at.y + STEPS[step].y;
            if (0 <= nx && nx < WIDTH && 0 <= ny && ny < HEIGHT && !walls[ny][nx] && dist[ny][nx] < 0) {
                dist[ny][nx] = dist[at.y][at.x] + 1;
                queue[tail++] = (Cell){nx, ny};
            }
        }
    }
}

RUN {
    state = seed;
    for (int y = 0; y < HEIGHT; y++) for (int x = 0; x < WIDTH; x++) walls[y][x] = below(5) == 0;
    int64_t total = 0;
    for (int round = 0; round < 40; round++) {
        int x = below(WIDTH), y = below(HEIGHT);
        distances((Cell){x, y});
        for (y = 0; y < HEIGHT; y++) for (x = 0; x < WIDTH; x++) if (dist[y][x] > 0) total += dist[y][x];
    }
    return total;
}
