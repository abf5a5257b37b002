#include "dice.h"

enum { LONGEST = 100 };

static int min(int a, int b) { return a < b ? a : b; }

static int edits(const int *one, int rows, const int *other, int columns) {
    static int table[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= rows; i++) table[i][0] = i;
    for (int j = 0; j <= columns; j++) table[0][j] = j;
    for (int i = 1; i <= rows; i++) {
        for (int j = 1; j <= columns; j++) {
            int change = one[i - 1] == other[j - 1] ? 0 : 1;
            table[i][j] = min(min(table[i - 1][j] + 1, table[i][j - 1] + 1), table[i - 1][j - 1] + change);
        }
    }
    return table[rows][columns];
}

static int route(int *steps) {
    int count = 60 + below(40);
    for (int at = 0; at < count; at++) steps[at] = below(4);
    return count;
}

RUN {
    state = seed;
    int64_t total = 0;
    for (int round = 0; round < 8; round++) {
        int one[LONGEST], other[LONGEST], rows = route(one), columns = route(other);
        total += edits(one, rows, other, columns);
    }
    return total;
}
