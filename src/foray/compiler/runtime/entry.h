// What happens when the host calls in.

static FUNCTION(char, initialise);

static COMPACT FUNCTION(char, prepare) {
    char result = 0;
    if (!runtime->is_initialised) {
        // The routines count on the top levels having run to their end.
        if (runtime->has_started) FAIL("SystemError", 0);
        runtime->has_started = true;
        CALL(result, initialise);
        runtime->is_initialised = true;
    }
    if (wants_collection(runtime) && !runtime->is_exhausted) collect(runtime, OUTERMOST);
    if (runtime->is_exhausted) {
        // The marks are incomplete, so the heap can never be used again.
        runtime->allocated = SIZE_MAX;
        FAIL(OUT_OF_MEMORY, 0);
    }
    RETURN(result);
}

#define ENTER() \
    runtime->depth = 0; \
    if (UNLIKELY(!runtime->is_initialised || wants_collection(runtime))) { char nothing; CALL(nothing, prepare); }

#if TAKES_SEED
// What `random` is seeded with, and then any settings. Giving them runs nothing, not even the top level.
static uint32_t side_seed[64];
#ifdef __wasm__
EXPORT("foray_seed") void foray_seed(uint32_t index, uint32_t word) { side_seed[index & 63] = word; }
#endif
#endif

#ifdef __wasm__

static ALWAYS_INLINE int64_t pack(uint64_t address, uint32_t size) { return address << 32 | size; }

#if HAS_LOG
static NO_INLINE int64_t packed_log(void) { return pack((uintptr_t)runtime->log, take_log(runtime)); }

EXPORT("foray_log") int64_t foray_log(void) {
    if (!runtime->log_used && !runtime->error) return 0;
    RESET_STACK();
    return packed_log();
}
#endif

#ifdef PROFILE_NAMES
EXPORT("foray_profile_names") int64_t foray_profile_names(void) {
    return pack((uintptr_t)PROFILE_NAMES, sizeof PROFILE_NAMES - 1);
}
#endif

#else

static size_t size_of_globals(void);

EXPORT Runtime *foray_open(const Host *host) {
    Runtime *runtime = host->allocate(size_of_globals());
    if (!runtime) return 0;
    memset(runtime, 0, size_of_globals());
    runtime->host = *host;
    return runtime;
}

EXPORT void foray_close(Runtime *runtime) {
    runtime->epoch++;
    release_unmarked(runtime, 0);
    release_chunks(runtime);
    release_block(runtime, runtime->pending);
    release_block(runtime, runtime);
}

EXPORT void foray_log(Runtime *runtime, int64_t *answer) {
    answer[0] = (uintptr_t)runtime->log;
    answer[1] = take_log(runtime);
}

#endif
