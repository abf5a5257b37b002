// What differs between a wasm module and a native library. There is no C library under either.
#include <stddef.h>
#include <stdint.h>

#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NO_INLINE __attribute__((noinline))

#if LINKED
// The other language's code may have these names too.
#define runtime foray_runtime
#define fuel_left foray_host_fuel_left
#define EMBEDDED_FILES foray_files
extern const char EMBEDDED_FILES[];
#endif

#ifdef __wasm__
#define SIZE_CLASSES 28
typedef bool Flag;
#else
#define SIZE_CLASSES 32
#define AWAITED_MARKS 16
typedef int32_t Flag; // A bool in a tuple. Copying the seven bytes of padding after a real one stalls the processor.
#endif
#define LOG_BYTES 65536
#define ERROR_BYTES 1024

typedef struct Runtime Runtime;
typedef struct Page Page;
typedef void Tracer(Runtime *, void *);

// The start of the object behind a Callable.
typedef struct { int64_t code, tracer; } Callee;
// A str, as the library lays it out.
typedef struct __attribute__((may_alias)) { const uint32_t *items; int64_t used; } Text;
typedef struct { void *object; Tracer *tracer; } Pending;
typedef struct { char *next, *end, *scan; Page *page, *pages; } SizeClass;
typedef struct {
    void *(*allocate)(size_t);
    void (*release)(void *);
    void *(*move)(void *, const void *, size_t);
#ifndef __wasm__
    // Linux's `madvise`, and elsewhere 0.
    int (*advise)(void *, size_t, int);
#endif
} Host;

struct Runtime {
    SizeClass classes[SIZE_CLASSES];
    Page *large;
    size_t allocated, allowance, live, marked, chances;
    uint32_t epoch;
    Pending *pending;
    size_t pending_count, pending_room;
    bool has_started, is_initialised, is_exhausted, is_raising;
    int32_t depth, added_depth, is_collection_due;
#ifndef __wasm__
    // Each chunk and each free page begins with the address of the next.
    void **chunks, **free_pages;
    char *uncut, *uncut_end;
    size_t chunk_bytes, next_awaited;
    Pending awaited[AWAITED_MARKS];
#endif

    // Such as "KeyError: no such key". A message that is made at run time follows it.
    const char *error;
    const Text *message;
    int32_t site;
    uint32_t log_used;
    Host host;
    uint8_t log[LOG_BYTES + ERROR_BYTES];
};

#ifdef __wasm__

// For code that seldom runs, and so is better small. Natively its size is no matter, and it would be a third slower.
#define COMPACT __attribute__((noinline, minsize))
#define OUT_OF_LINE [[clang::noinline]]
// It applies where the number of rounds is known, and the code stays under a size that toolchain.py sets.
#define UNROLLED _Pragma("clang loop unroll(enable)")

// An error traps, so a function simply returns its result.
#define FUNCTION(Result, name, ...) Result name(__VA_ARGS__)
#define POINTER(Result, ...) Result (*)(__VA_ARGS__)
#define CALL(result, function, ...) result = function(__VA_ARGS__)
#define RETURN(value) return value
#define FAIL(error, site) trap(error, site)
#define UNREACHABLE() __builtin_trap()

extern Runtime *const runtime;
#define DEFINE_GLOBALS static Globals globals; Runtime *const runtime = &globals.state;
#define GLOBALS globals

#define EXPORT(name) __attribute__((export_name(name)))
// A trap leaves the stack pointer where it was, and a host may call again.
__asm__(".globaltype __stack_pointer, i32");
#if LINKED
extern char __stack_high;
#define RESET_STACK() __asm__ volatile("local.get %0\nglobal.set __stack_pointer" ::"r"(&__stack_high))
#else
#define RESET_STACK() __asm__ volatile("i32.const %0\nglobal.set __stack_pointer" ::"i"(STACK_BYTES))
#endif

// The stack lies first in memory and grows down. Large frames could use it up before the limit on depth is reached.
static ALWAYS_INLINE bool is_stack_low(void) {
    uint32_t pointer;
    __asm__ volatile("global.get __stack_pointer\nlocal.set %0" : "=r"(pointer));
    return pointer < STACK_BYTES / 8;
}

static ALWAYS_INLINE void move_bytes(Runtime *runtime, void *to, const void *from, size_t size) {
    __builtin_memmove(to, from, size);
}

// A module that never calls it does not import it.
__attribute__((import_module("foray"), import_name("fuel_left"))) int64_t fuel_left(void);

#else

#define COLD __attribute__((noinline, optnone))
#define COMPACT NO_INLINE
#define OUT_OF_LINE
#define UNROLLED

// A function says whether it succeeded, and writes its result through a pointer. Once it is
// inlined, neither costs anything.
#define FUNCTION(Result, name, ...) bool name(Runtime *runtime, Result *answer __VA_OPT__(,) __VA_ARGS__)
#define POINTER(Result, ...) bool (*)(Runtime *, Result *, __VA_ARGS__)
#define CALL(result, function, ...) if (UNLIKELY(!function(runtime, &result __VA_OPT__(,) __VA_ARGS__))) return false
#define RETURN(value) return *answer = value, true
#define FAIL(error, site) return note_error(runtime, error, site), false
#define UNREACHABLE() FAIL("SystemError", 0)

#define DEFINE_GLOBALS static size_t size_of_globals(void) { return sizeof(Globals); }
#define GLOBALS (*(Globals *)runtime)

static ALWAYS_INLINE bool is_stack_low(void) { return false; }
static int64_t fuel_left(void) { return INT64_MAX; }

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int _fltused;
int DllMainCRTStartup(void *library, unsigned reason, void *reserved) { return 1; }
#ifdef __x86_64__
// Windows commits a stack one page at a time, so a large frame must touch its pages in order.
__attribute__((naked)) void ___chkstk_ms(void) {
    __asm__("push %rcx; push %rax; lea 24(%rsp), %rcx\n"
            "1: sub $4096, %rax; jb 2f; sub $4096, %rcx; test %rcx, (%rcx); jmp 1b\n"
            "2: add $4096, %rax; sub %rax, %rcx; test %rcx, (%rcx); pop %rax; pop %rcx; ret");
}
#endif
#else
#define EXPORT __attribute__((visibility("default")))
#endif

// The C compiler calls these three for large structs.
void *memmove(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    if (target <= source) for (size_t at = 0; at < size; at++) target[at] = source[at];
    else while (size--) target[size] = source[size];
    return to;
}
void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) {
    for (size_t at = 0; at < size; at++) ((char *)to)[at] = byte;
    return to;
}

static ALWAYS_INLINE void move_bytes(Runtime *runtime, void *to, const void *from, size_t size) {
    if (size) runtime->host.move(to, from, size);
}

#endif

typedef int64_t __attribute__((may_alias, aligned(1))) Word;
typedef int32_t __attribute__((may_alias, aligned(1))) HalfWord;

// While foreign code answers, nothing is collected: the routines that wait for it have not listed their values.
static int32_t open_questions;

static bool ask_foreign(Runtime *runtime, uintptr_t function, uintptr_t context, uintptr_t address) {
    if (LINKED) open_questions++;
    bool answer = ((bool (*)(void *, void *))function)((void *)context, (void *)address);
    if (LINKED) open_questions--;
    return answer;
}

// An array has room for a whole number of words. In wasm a bulk fill costs one fuel a byte, and this about half that.
static NO_INLINE void fill_words(void *array, size_t bytes, int64_t word) {
    Word *at = array, *end = (Word *)((char *)array + bytes);
    for (Word *last = at + bytes / 64 * 8; at != last; at += 8)
        at[0] = at[1] = at[2] = at[3] = at[4] = at[5] = at[6] = at[7] = word;
    for (; at < end; at++) *at = word;
}

#define FILL_ITEMS(array, count, item) \
    if (8 % sizeof *array == 0) { \
        union { typeof(*array) items[8 / sizeof *array + 1]; int64_t word; } pattern; \
        for (int at = 0; at < 8 / sizeof *array; at++) pattern.items[at] = item; \
        fill_words(array, (size_t)count * sizeof *array, pattern.word); \
    } else for (size_t at = 0; at < (size_t)count; at++) array[at] = item

static bool same_bytes(const void *one, const void *other, size_t size) {
    const Word *left = one, *right = other;
    for (; size >= 64; size -= 64, left += 8, right += 8) {
        if ((left[0] ^ right[0]) | (left[1] ^ right[1]) | (left[2] ^ right[2]) | (left[3] ^ right[3]) |
            (left[4] ^ right[4]) | (left[5] ^ right[5]) | (left[6] ^ right[6]) | (left[7] ^ right[7]))
            return false;
    }
    for (; size >= 8; size -= 8) if (*left++ != *right++) return false;
    while (size--) if (((const char *)left)[size] != ((const char *)right)[size]) return false;
    return true;
}

#ifdef PROFILE_NAMES
__attribute__((import_module("foray"), import_name("enter"))) void profile_enter(int32_t function);
__attribute__((import_module("foray"), import_name("leave"))) void profile_leave(int32_t function);
#endif
