// The log, which holds what a program prints and then the error that stopped it.

#define MAX_DEPTH 1000
#define SAFE_DEPTH 10
#define ERROR_MARK 0x1f

// A constant str or bytes, with the header that every object has.
#define TEXT(name, Struct, Unit, size, ...) \
    static const struct { int64_t header; Unit units[size + 1]; } name##_units = {0, {__VA_ARGS__}}; \
    static const struct { int64_t header; Struct object; } name = {0, {(void *)name##_units.units, size}}

#define OUT_OF_MEMORY "MemoryError: out of memory"
#define TOO_DEEP "RecursionError: the calls go too deep"

#define CHECK_DEPTH(site) \
    if (UNLIKELY(depth > SAFE_DEPTH && (depth > MAX_DEPTH + runtime->added_depth || is_stack_low()))) FAIL(TOO_DEEP, site)

static NO_INLINE __attribute__((cold)) void note_error(Runtime *runtime, const char *error, int32_t site) {
    runtime->error = error;
    runtime->site = site;
}

#ifdef __wasm__
static NO_INLINE __attribute__((cold, noreturn)) void trap(const char *error, int32_t site) {
    note_error(runtime, error, site);
    __builtin_trap();
}
#endif

// Append UTF-8, for as long as the log is shorter than `limit`.
static NO_INLINE void log_text(Runtime *runtime, const Text *text, uint32_t limit) {
    uint8_t *at = runtime->log + runtime->log_used, *end = runtime->log + limit - 4;
    for (const uint32_t *next = text->items, *last = next + text->used; next < last && at <= end; next++) {
        uint32_t point = *next;
        if (point < 0x80) {
            *at++ = point;
            continue;
        }
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        *at++ = 0xff80 >> following | point >> 6 * following;
        while (following--) *at++ = 0x80 | (point >> 6 * following & 0x3f);
    }
    runtime->log_used = at - runtime->log;
}

static NO_INLINE void log_bytes(Runtime *runtime, const char *text) {
    while (*text && runtime->log_used < sizeof runtime->log) runtime->log[runtime->log_used++] = *text++;
}

// Finish the log with any error, as `IndexError at bot.py:31: message`, and start it afresh.
static COMPACT uint32_t take_log(Runtime *runtime) {
    if (runtime->error) {
        static const char *const files[] = {SOURCE_FILES};
        char digits[12] = {}, *line = digits + 11;
        for (int32_t left = runtime->site & ((1 << LINE_BITS) - 1); left; left /= 10) *--line = '0' + left % 10;
        runtime->log[runtime->log_used++] = ERROR_MARK;
        const char *rest = runtime->error;
        while (*rest && *rest != ':') runtime->log[runtime->log_used++] = *rest++;
        if (*line) {
            log_bytes(runtime, " at ");
            log_bytes(runtime, files[runtime->site >> LINE_BITS]);
            log_bytes(runtime, ":");
            log_bytes(runtime, line);
        }
        log_bytes(runtime, rest);
        uint32_t limit = runtime->log_used + ERROR_BYTES;
        if (limit > sizeof runtime->log) limit = sizeof runtime->log;
        if (runtime->message) log_text(runtime, runtime->message, limit);
        runtime->error = 0;
        runtime->message = 0;
    }
    uint32_t size = runtime->log_used;
    runtime->log_used = 0;
    return size;
}
