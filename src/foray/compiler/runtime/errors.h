// The log, which holds what a program prints and then the error that stopped it.

#define MAX_DEPTH 1000
#define ERROR_MARK 0x1f

// A constant str or bytes, with the header that every object has.
#define TEXT(name, Struct, Unit, size, ...) \
    static const struct { int64_t header; Unit units[size + 1]; } name##_units = {0, {__VA_ARGS__}}; \
    static const struct { int64_t header; Struct object; } name = {0, {(void *)name##_units.units, size}}
#define LITERAL(text) {U"" text, sizeof text - 1}

static const Text MEMORY_ERROR = LITERAL("MemoryError"), OUT_OF_MEMORY = LITERAL("out of memory");
static const Text RECURSION_ERROR = LITERAL("RecursionError"), TOO_DEEP = LITERAL("the calls go too deep");

#define DESCEND(site) if (UNLIKELY(++runtime->depth > MAX_DEPTH || is_stack_low())) FAIL(&RECURSION_ERROR, &TOO_DEEP, site)
#define ASCEND() runtime->depth--

static NO_INLINE __attribute__((cold)) void note_error(Runtime *runtime, const void *exception, const void *message,
                                                       int32_t site) {
    runtime->exception = exception;
    runtime->message = message;
    runtime->site = site;
}

#ifdef __wasm__
static NO_INLINE __attribute__((cold, noreturn)) void trap(const void *exception, const void *message, int32_t site) {
    note_error(runtime, exception, message, site);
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
    if (runtime->exception) {
        static const char *const files[] = {SOURCE_FILES};
        char digits[12] = {}, *line = digits + 11;
        for (int32_t left = runtime->site & ((1 << LINE_BITS) - 1); left; left /= 10) *--line = '0' + left % 10;
        runtime->log[runtime->log_used++] = ERROR_MARK;
        log_text(runtime, runtime->exception, sizeof runtime->log);
        if (*line) {
            log_bytes(runtime, " at ");
            log_bytes(runtime, files[runtime->site >> LINE_BITS]);
            log_bytes(runtime, ":");
            log_bytes(runtime, line);
        }
        if (runtime->message->used) log_bytes(runtime, ": ");
        uint32_t limit = runtime->log_used + ERROR_BYTES;
        log_text(runtime, runtime->message, limit < sizeof runtime->log ? limit : sizeof runtime->log);
        runtime->exception = 0;
    }
    uint32_t size = runtime->log_used;
    runtime->log_used = 0;
    return size;
}
