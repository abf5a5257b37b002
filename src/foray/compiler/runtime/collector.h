// Marks what can still be reached: from the globals, and in the middle of a call from a chain of roots too.

#define MIN_GARBAGE_BYTES 131072
#define GARBAGE_BYTES_PER_OBJECT 256
#ifdef __wasm__
#define MAX_PAID_OBJECTS 16384
#define SPARE_PAGES 96
#else
// No cap on memory presses here, and a large heap is dear to mark because little of it is in the processor's cache.
#define MAX_PAID_OBJECTS 262144
// As many as were filled since the last collection will be filled again, and a page that is kept is ready for use.
#define SPARE_PAGES (96 + runtime->allowance / PAGE_BYTES)
#endif
#define MAX_ADDED_PAGES 40

// A link of the chain that passes/collecting.py describes. The values follow it.
typedef struct { _Alignas(8) uintptr_t outer; Tracer *tracer; } Link;
#define OUTERMOST 1
#define KEPT(Values) struct { Link link; Values values; }
#define KEEP(chain, tracer, outer, ...) \
    kept.tracer.link = (Link){outer, tracer}, kept.tracer.values = __VA_ARGS__, chain = (uintptr_t)&kept

// An object on the stack. One that the collector may meet lies on a page of its own.
#define ROOM(Struct, name) struct { Struct object; } name##_room
#define MARKABLE_ROOM(Struct, name) \
    struct { Page page; Header header; Struct object; } name##_room; \
    name##_room.page.cell_bytes = 0, name##_room.header = (Header){0, sizeof(Page)}

#if STRESS
static void spoil_unmarked(Runtime *runtime);
#else
#define spoil_unmarked(runtime)
#define is_collection_due(runtime) runtime->is_collection_due
#endif

static NO_INLINE bool grow_pending(Runtime *runtime) {
    size_t room = runtime->pending_room ? 2 * runtime->pending_room : 512;
    Pending *larger = take_block(runtime, room * sizeof(Pending));
    if (!larger) return false;
    move_bytes(runtime, larger, runtime->pending, runtime->pending_count * sizeof(Pending));
    if (runtime->pending) release_block(runtime, runtime->pending);
    runtime->pending = larger;
    runtime->pending_room = room;
    return true;
}

static ALWAYS_INLINE void mark_now(Runtime *runtime, void *object, Tracer *tracer) {
    Header *header = (Header *)object - 1;
    if (!object || !header->offset || header->epoch == runtime->epoch) return;
    Page *page = (Page *)((char *)header - header->offset);
    header->epoch = page->epoch = runtime->epoch;
    runtime->live += page->cell_bytes;
    runtime->marked++;
    if (!tracer) return;
    if (runtime->pending_count == runtime->pending_room && !grow_pending(runtime)) runtime->is_exhausted = true;
    else runtime->pending[runtime->pending_count++] = (Pending){object, tracer};
}

#ifdef __wasm__

static NO_INLINE void mark(Runtime *runtime, void *object, Tracer *tracer) { mark_now(runtime, object, tracer); }
#define mark_awaited(runtime) false

#else

// An object waits in a ring while the processor fetches it, and is marked when a later one takes its place.
static NO_INLINE void mark(Runtime *runtime, void *object, Tracer *tracer) {
    if (!object) return;
    __builtin_prefetch((Header *)object - 1, 1);
    Pending *place = &runtime->awaited[runtime->next_awaited++ % AWAITED_MARKS], oldest = *place;
    *place = (Pending){object, tracer};
    mark_now(runtime, oldest.object, oldest.tracer);
}

// Mark from the ring until there is something to trace, and say whether there is. If not, the ring is empty.
static bool mark_awaited(Runtime *runtime) {
    for (int turn = 0; turn < AWAITED_MARKS && !runtime->pending_count; turn++) {
        Pending *place = &runtime->awaited[(runtime->next_awaited + turn) % AWAITED_MARKS];
        mark_now(runtime, place->object, place->tracer);
        place->object = 0;
    }
    return runtime->pending_count;
}

#endif

// Release the pages of a list that have no mark, beyond the first `*spare` of them, which it counts off.
static void release_pages(Runtime *runtime, Page **link, int *spare) {
    for (Page *page; (page = *link);) {
        if (page->epoch == runtime->epoch || (*spare)-- > 0) {
            link = &page->next;
        } else {
            *link = page->next;
            RELEASE_PAGE(page);
        }
    }
}

static void release_unmarked(Runtime *runtime, int spare) {
    for (SizeClass *class = runtime->classes; class < runtime->classes + SIZE_CLASSES; class++) {
        if (!class->pages) continue;
        release_pages(runtime, &class->pages, &spare);
        *class = (SizeClass){.pages = class->pages};
    }
    release_pages(runtime, &runtime->large, &(int){0});
    join_free_blocks();
}

static void mark_globals(Runtime *runtime);

static NO_INLINE void collect(Runtime *runtime, uintptr_t roots) {
    if (LINKED && open_questions) return;
    runtime->epoch++;
    runtime->live = runtime->marked = runtime->allocated = 0;
    runtime->is_collection_due = false;
    mark_globals(runtime);
    for (Link *link; roots > OUTERMOST; roots = link->outer) link = (Link *)roots, link->tracer(runtime, link + 1);
    while (runtime->pending_count || mark_awaited(runtime)) {
        Pending next = runtime->pending[--runtime->pending_count];
        next.tracer(runtime, next.object);
    }
    spoil_unmarked(runtime);
    if (!runtime->is_exhausted) release_unmarked(runtime, STRESS ? 0 : SPARE_PAGES);
    // The next collection waits until there is enough garbage to pay for marking all this again.
    size_t objects = runtime->marked < MAX_PAID_OBJECTS ? runtime->marked : MAX_PAID_OBJECTS;
    runtime->allowance = runtime->live / 4 + objects * GARBAGE_BYTES_PER_OBJECT;
#ifdef __wasm__
    // A new page costs fuel only once, so a program that keeps on collecting is given more of them.
    runtime->allowance += PAGE_BYTES * (runtime->epoch < MAX_ADDED_PAGES ? runtime->epoch : MAX_ADDED_PAGES);
#endif
}

static ALWAYS_INLINE bool wants_collection(Runtime *runtime) {
    return runtime->allocated > MIN_GARBAGE_BYTES + runtime->allowance;
}

static NO_INLINE __attribute__((cold)) bool collect_within_call(Runtime *runtime, uintptr_t roots) {
    runtime->is_collection_due = false;
    uintptr_t end = roots;
    while (end > OUTERMOST) end = ((Link *)end)->outer;
    if (end == OUTERMOST) collect(runtime, roots);
    if (!runtime->is_exhausted) return true;
    runtime->allocated = SIZE_MAX;
    return NO_MEMORY(0);
}

#define COLLECT(roots) { bool is_sound = collect_within_call(runtime, roots); CHECK_MEMORY(is_sound); }
