#include "dice.h"

static int holes[16], placed[16], size;

static bool is_safe(int row, int column) {
    for (int r = 0; r < row; r++) if (placed[r] == column || __builtin_abs(placed[r] - column) == row - r) return false;
    return true;
}

static int count_ways(int row) {
    if (row == size) return 1;
    int ways = 0;
    for (int column = 0; column < size; column++) {
        if (column != holes[row] && is_safe(row, column)) {
            placed[row] = column;
            ways += count_ways(row + 1);
        }
    }
    return ways;
}

RUN {
    state = seed;
    size = 9 + below(1 + seed / 1000);
    for (int row = 0; row < size; row++) holes[row] = below(size);
    return count_ways(0);
}
