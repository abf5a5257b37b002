// The least that any host must do in a tick: for each of two sides, refuel, alloc, copy a world in, call, read the fuel.
typedef __SIZE_TYPE__ Size;
typedef struct { _Alignas(16) unsigned number; } Value;

typedef struct {
    void *(*call)(void *context, void *function, Value *values, Size count, void **trap);
    void *(*set_fuel)(void *context, unsigned long long fuel);
    void *(*get_fuel)(void *context, unsigned long long *fuel);
    char *(*memory_data)(void *context, void *memory);
    Size (*memory_size)(void *context, void *memory);
    void *(*copy)(void *to, const void *from, Size size);
    void *context, *memory, *alloc, *entry;
} Side;

static int take_turn(const Side *side, const char *world, unsigned size) {
    Value values[2] = {{size}, {size}};
    void *trap = 0;
    unsigned long long fuel = 50000000;
    side->set_fuel(side->context, fuel);
    if (side->call(side->context, side->alloc, values, 1, &trap) || trap) return 0;
    if ((Size)values[0].number + size > side->memory_size(side->context, side->memory)) return 0;
    side->copy(side->memory_data(side->context, side->memory) + values[0].number, world, size);
    if (side->call(side->context, side->entry, values, 2, &trap) || trap) return 0;
    return !side->get_fuel(side->context, &fuel);
}

// Returns how many ticks went well.
int play(const Side *red, const Side *blue, const char *world, unsigned size, int ticks) {
    int played = 0;
    while (played < ticks && take_turn(red, world, size) && take_turn(blue, world, size)) played++;
    return played;
}
