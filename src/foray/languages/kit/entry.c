// The contract's exports for a bot on the library, and its way into the log. This follows the library's own C.

typedef struct { int32_t moves[3]; } BotAction;

BotAction bot_tick(int32_t world);
__attribute__((weak)) void bot_setup(int32_t world);

static bool is_set_up;

static void set_up(int32_t world) {
    is_set_up = true;
    if (bot_setup) bot_setup(world);
}

EXPORT("foray_briefs") void foray_export_briefs(void) {}

EXPORT("alloc") int32_t foray_export_alloc(int32_t size) { return foray_entry_reserve(size); }

EXPORT("foray_setup") void foray_export_setup(void *text, uint32_t size) { set_up(foray_entry_read(text, size)); }

EXPORT("tick") int64_t foray_export_tick(void *text, uint32_t size) {
    int32_t world = foray_entry_read(text, size);
    // The original's host does not call `foray_setup`.
    if (UNLIKELY(!is_set_up)) set_up(world);
    BotAction action = bot_tick(world);
    return foray_entry_answer((uintptr_t)&action);
}

static void append_to_log(const char *text, size_t size, size_t limit) {
    size_t room = runtime->log_used < limit ? limit - runtime->log_used : 0;
    if (size > room) size = room;
    move_bytes(runtime, runtime->log + runtime->log_used, text, size);
    runtime->log_used += size;
}

void foray_print(const char *text, size_t size) { append_to_log(text, size, LOG_BYTES); }

__attribute__((noreturn)) void foray_fail(const char *text, size_t size) {
    runtime->log[runtime->log_used++] = ERROR_MARK;
    append_to_log(text, size, runtime->log_used + ERROR_BYTES - 1);
    __builtin_trap();
}
