// A mark-sweep heap that never moves an object. It is collected only between calls from the
// host, when the globals are the only roots.
//
// A page holds cells of one size. A cell is live if its header has the current epoch, so nothing
// is swept: allocation walks through the runs of dead cells, and a page with no mark is one run.

#define PAGE_BYTES 16384
#define MAX_CELL_BYTES 4096
#define MAX_OBJECT_BYTES 0x7f000000
#define MIN_GARBAGE_BYTES 131072
#define GARBAGE_BYTES_PER_OBJECT 256
#define MAX_PAID_OBJECTS 16384
#define SPARE_PAGES_PER_CLASS 16

// `offset` leads back to the page, and is 0 for a constant.
typedef struct { uint32_t epoch, offset; } Header;
struct Page { _Alignas(8) Page *next; uint32_t cell_bytes, epoch; };

// Sizes go up by 16 as far as 128, and then by four steps to each doubling.
static ALWAYS_INLINE uint32_t size_class(uint32_t bytes) {
    if (bytes <= 128) return (bytes - 1) >> 4;
    uint32_t shift = 29 - __builtin_clz(bytes - 1);
    return 4 * shift - 16 + ((bytes - 1) >> shift);
}

static ALWAYS_INLINE uint32_t cell_bytes(uint32_t bytes) {
    return ((bytes - 1) | (bytes <= 128 ? 15 : (1 << (29 - __builtin_clz(bytes - 1))) - 1)) + 1;
}

static Page *new_page(Runtime *runtime, size_t cell, size_t cells) {
    Page *page = take_block(runtime, sizeof(Page) + cell * cells);
    if (!page) return 0;
    *page = (Page){0, cell, 0};
    for (uint32_t offset = sizeof(Page); cells--; offset += cell) *(Header *)((char *)page + offset) = (Header){0, offset};
    return page;
}

// Point the class at its next run of dead cells.
static NO_INLINE bool refill(Runtime *runtime, SizeClass *class, uint32_t cell) {
    for (;;) {
        Page *page = class->page;
        char *end = page ? (char *)(page + 1) + PAGE_BYTES / cell * cell : 0, *at = class->scan;
        if (page && page->epoch && page->epoch == runtime->epoch) {
            while (at < end && ((Header *)at)->epoch == runtime->epoch) at += cell;
            char *stop = at;
            while (stop < end && ((Header *)stop)->epoch != runtime->epoch) stop += cell;
            end = stop;
        }
        if (at < end) {
            class->next = at;
            class->end = class->scan = end;
            runtime->allocated += end - at;
            return true;
        }
        Page **link = page ? &page->next : &class->pages;
        if (!*link && !(*link = new_page(runtime, cell, PAGE_BYTES / cell))) return false;
        class->page = *link;
        class->scan = (char *)(class->page + 1);
    }
}

#ifdef __wasm__
#define NO_MEMORY(site) (trap(OUT_OF_MEMORY, site), (void *)0)
#define CHECK_MEMORY(object)
#else
#define NO_MEMORY(site) (note_error(runtime, OUT_OF_MEMORY, site), (void *)0)
#define CHECK_MEMORY(object) if (UNLIKELY(!object)) return false
#endif

static NO_INLINE void *allocate_large(Runtime *runtime, uint64_t bytes, int32_t site) {
    Page *page = bytes <= MAX_OBJECT_BYTES ? new_page(runtime, bytes, 1) : 0;
    if (!page) return NO_MEMORY(site);
    page->next = runtime->large;
    runtime->large = page;
    runtime->allocated += bytes;
    return (Header *)(page + 1) + 1;
}

static ALWAYS_INLINE void *allocate(Runtime *runtime, uint64_t size, int32_t site) {
    if (size > MAX_CELL_BYTES - sizeof(Header)) return allocate_large(runtime, size + sizeof(Header), site);
    uint32_t cell = cell_bytes(size + sizeof(Header));
    SizeClass *class = &runtime->classes[size_class(size + sizeof(Header))];
    if (UNLIKELY(class->next == class->end) && !refill(runtime, class, cell)) return NO_MEMORY(site);
    Header *header = (Header *)class->next;
    __builtin_assume(header);
    class->next += cell;
    return header + 1;
}

static NO_INLINE void *allocate_any(Runtime *runtime, uint64_t size, int32_t site) { return allocate(runtime, size, site); }

static ALWAYS_INLINE void *allocate_items(Runtime *runtime, uint64_t count, size_t item, int32_t site) {
    uint64_t size = (count < MAX_OBJECT_BYTES ? count : MAX_OBJECT_BYTES) * item;
    return __builtin_constant_p(count) ? allocate(runtime, size, site) : allocate_any(runtime, size, site);
}

#define NEW(object, site) object = allocate(runtime, sizeof *object, site); CHECK_MEMORY(object)
#define NEW_ARRAY(array, count, site) array = allocate_items(runtime, count, sizeof *array, site); CHECK_MEMORY(array)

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

static NO_INLINE void mark(Runtime *runtime, void *object, Tracer *tracer) {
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

// Release the pages of a list that have no mark, beyond the first `spare` of them.
static void release_pages(Runtime *runtime, Page **link, int spare) {
    for (Page *page; (page = *link);) {
        if (page->epoch == runtime->epoch || spare-- > 0) {
            link = &page->next;
        } else {
            *link = page->next;
            release_block(runtime, page);
        }
    }
}

static void release_unmarked(Runtime *runtime, int spare) {
    for (SizeClass *class = runtime->classes; class < runtime->classes + SIZE_CLASSES; class++) {
        if (!class->pages) continue;
        release_pages(runtime, &class->pages, spare);
        *class = (SizeClass){.pages = class->pages};
    }
    release_pages(runtime, &runtime->large, 0);
    join_free_blocks();
}

static void mark_globals(Runtime *runtime);

static NO_INLINE void collect(Runtime *runtime) {
    runtime->epoch++;
    runtime->live = runtime->marked = runtime->allocated = 0;
    mark_globals(runtime);
    while (runtime->pending_count) {
        Pending next = runtime->pending[--runtime->pending_count];
        next.tracer(runtime, next.object);
    }
    if (!runtime->is_exhausted) release_unmarked(runtime, SPARE_PAGES_PER_CLASS);
    // The next collection waits until there is enough garbage to pay for marking all this again.
    size_t objects = runtime->marked < MAX_PAID_OBJECTS ? runtime->marked : MAX_PAID_OBJECTS;
    runtime->allowance = runtime->live / 4 + objects * GARBAGE_BYTES_PER_OBJECT;
}

static ALWAYS_INLINE bool wants_collection(Runtime *runtime) {
    return runtime->allocated > MIN_GARBAGE_BYTES + runtime->allowance;
}
