#include "dice.h"

enum { MOST_CELLS = 34 * 16 };
static struct { int count, cells[4]; } links[MOST_CELLS];

static void corridors(int width, int height) {
    bool is_open[MOST_CELLS];
    for (int cell = 0; cell < width * height; cell++) is_open[cell] = below(4) > 0, links[cell].count = 0;
    for (int cell = 0; cell < width * height; cell++) {
        int others[] = {cell + 1, cell + width};
        for (int at = 0; at < 2; at++) {
            int other = others[at];
            if (other < width * height && is_open[cell] && is_open[other]) {
                links[cell].cells[links[cell].count++] = other;
                links[other].cells[links[other].count++] = cell;
            }
        }
    }
}

static void spread(const double *scent, double *result, int cells) {
    for (int cell = 0; cell < cells; cell++) {
        double total = 0;
        for (int at = 0; at < links[cell].count; at++) total += scent[links[cell].cells[at]];
        result[cell] = 0.5 * scent[cell] + 0.12 * total;
    }
}

RUN {
    static double scents[2][MOST_CELLS];
    state = seed;
    int width = 30 + below(4), cells = width * 16;
    corridors(width, 16);
    for (int cell = 0; cell < cells; cell++) scents[0][cell] = below(100);
    for (int round = 0; round < 60; round++) spread(scents[round % 2], scents[1 - round % 2], cells);
    double most = scents[0][0];
    for (int cell = 1; cell < cells; cell++) if (scents[0][cell] > most) most = scents[0][cell];
    return most * 1000000;
}
