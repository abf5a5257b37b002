// Answers a bot's calls of `fuel_left`, and passes on its other calls. wasmtime calls these functions, often on a
// stack where Python cannot run.
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) { return 1; }
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// gauge.py has the same fields, and says what each is.
typedef struct {
    int64_t spare, charge, meter_shift;
    void *context, *meter;
    void *(*get_fuel)(void *context, int64_t *fuel);
    void *(*set_fuel)(void *context, int64_t fuel);
    void (*get_global)(void *context, void *global, uint64_t *value);
    int64_t *readings, room, count;
} Gauge;

// Burns some of the bot's fuel, and returns how much more it may burn.
EXPORT int64_t take_fuel(Gauge *gauge, int64_t charge) {
    int64_t left;
    gauge->get_fuel(gauge->context, &left);
    if (charge) gauge->set_fuel(gauge->context, left = left > charge ? left - charge : 0);
    if (gauge->meter && left) {
        uint64_t value[4];
        gauge->get_global(gauge->context, gauge->meter, value);
        left += value[1] >> gauge->meter_shift;
    }
    return left > gauge->spare ? left - gauge->spare : 0;
}

static int64_t take_reading(Gauge *gauge) {
    int64_t left = take_fuel(gauge, gauge->charge);
    if (gauge->count < gauge->room) gauge->readings[gauge->count++] = left;
    return left;
}

EXPORT void *read_for_module(Gauge *gauge, void *caller, int64_t *result, size_t count) {
    *result = take_reading(gauge);
    return 0;
}

// A component's value has its kind in the first word and its number in the second.
EXPORT void *read_for_component(Gauge *gauge, void *context, void *type, void *given, size_t count, int64_t *result) {
    enum { S64_KIND = 7 };
    result[0] = S64_KIND;
    result[1] = take_reading(gauge);
    return 0;
}

// linking.py has the same fields.
typedef struct {
    _Bool (*serve)(void *instance, int64_t *answer, int64_t call, int64_t *values);
    void *instance;
    int64_t call;
    void *(*new_trap)(const char *message, size_t size);
} Import;

// A trap with a message of its own reaches the caller as an error, which is never held against the bot.
EXPORT void *call_import(Import *import, void *caller, int64_t *values, size_t count) {
    int64_t answer[2];
    return import->serve(import->instance, answer, import->call, values) ? (void *)answer[0] : import->new_trap("", 0);
}
