// What every twin starts with: the random numbers of dice.py, and its export.
#include <stdint.h>

#define RUN __attribute__((export_name("run"))) int64_t run(int64_t seed)

static uint32_t state;

static int below(int limit) {
    state = (state * 1103515245 + 12345) % 2147483648u;
    return (state >> 8) % limit;
}
