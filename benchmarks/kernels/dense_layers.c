// It adds plainly, as one does in C. Python's `sum` also keeps track of what rounding loses.
#include "dice.h"

enum { LAYERS = 3, WIDEST = 48 };
static const int SIZES[] = {48, 32, 32, 5};
typedef struct { int before, after; double weights[WIDEST][WIDEST], biases[WIDEST]; } Layer;
static Layer network[LAYERS];

static void numbers(double *found, int count) {
    for (int at = 0; at < count; at++) found[at] = below(2001) / 1000.0 - 1;
}

static void layer(const Layer *layer, const double *inputs, double *outputs) {
    for (int row = 0; row < layer->after; row++) {
        double sum = 0;
        for (int at = 0; at < layer->before; at++) sum += layer->weights[row][at] * inputs[at];
        outputs[row] = sum + layer->biases[row];
    }
}

RUN {
    state = seed;
    for (int at = 0; at < LAYERS; at++) {
        network[at].before = SIZES[at], network[at].after = SIZES[at + 1];
        for (int row = 0; row < SIZES[at + 1]; row++) numbers(network[at].weights[row], SIZES[at]);
        numbers(network[at].biases, SIZES[at + 1]);
    }
    int64_t total = 0;
    for (int round = 0; round < 60; round++) {
        double inputs[WIDEST], scores[WIDEST];
        numbers(inputs, SIZES[0]);
        for (int at = 0; at < LAYERS - 1; at++) {
            layer(&network[at], inputs, scores);
            for (int row = 0; row < network[at].after; row++) inputs[row] = scores[row] > 0 ? scores[row] : 0;
        }
        layer(&network[LAYERS - 1], inputs, scores);
        int best = 0;
        for (int at = 1; at < SIZES[LAYERS]; at++) if (scores[at] > scores[best]) best = at;
        total = total * 5 % 1000003 + best;
    }
    return total;
}
