// A mark-sweep heap that never moves an object. This is the half that allocates.
//
// A page holds cells of one size. A cell is live if its header has the current epoch, so nothing
// is swept: allocation walks through the runs of dead cells, and a page with no mark is one run.

#define PAGE_BYTES (STRESS ? 4096 : 16384)
#ifdef __wasm__
#define MAX_CELL_BYTES 4096
#else
#define MAX_CELL_BYTES (PAGE_BYTES / 2)
#endif
#define MAX_OBJECT_BYTES 0x7f000000
// A collection within a call also marks what will be garbage once the call ends, so it waits longer.
#define MIN_GARBAGE_BYTES_WITHIN_CALL 1048576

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

// A large object has a page to itself, which is natively the host's.
#ifdef __wasm__
#define TAKE_PAGE(cell, cells) take_block(runtime, sizeof(Page) + cell * cells)
#define RELEASE_PAGE(page) release_block(runtime, page)
#else
#define TAKE_PAGE(cell, cells) \
    (cell > MAX_CELL_BYTES ? take_block(runtime, sizeof(Page) + cell) : take_page(runtime, PAGE_BYTES + LINE_BYTES))
#define RELEASE_PAGE(page) (page->cell_bytes > MAX_CELL_BYTES ? release_block : release_page)(runtime, page)
#endif

static Page *new_page(Runtime *runtime, size_t cell, size_t cells) {
    Page *page = TAKE_PAGE(cell, cells);
    if (!page) return 0;
    *page = (Page){0, cell, 0};
    for (uint32_t offset = sizeof(Page); cells--; offset += cell) *(Header *)((char *)page + offset) = (Header){0, offset};
    return page;
}

#ifdef __wasm__
#define NO_MEMORY(site) (trap(OUT_OF_MEMORY, site), (void *)0)
#define CHECK_MEMORY(object)
#else
#define NO_MEMORY(site) (note_error(runtime, OUT_OF_MEMORY, site), (void *)0)
#define CHECK_MEMORY(object) if (UNLIKELY(!object)) return 0
#endif

static void count_allocated(Runtime *runtime, size_t bytes) {
    runtime->allocated += bytes;
    runtime->is_collection_due = runtime->allocated > MIN_GARBAGE_BYTES_WITHIN_CALL + runtime->allowance + runtime->live / 2;
}

// Find the class's next run of dead cells, and give the first of them. `next` and `end` point just past a header.
static NO_INLINE char *refill(Runtime *runtime, uint32_t cell, int32_t site) {
    SizeClass *class = &runtime->classes[size_class(cell)];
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
            class->scan = end;
            class->end = end + sizeof(Header);
            count_allocated(runtime, end - at);
            return at + sizeof(Header);
        }
        Page **link = page ? &page->next : &class->pages;
        if (!*link && !(*link = new_page(runtime, cell, PAGE_BYTES / cell))) return NO_MEMORY(site);
        class->page = *link;
        class->scan = (char *)(class->page + 1);
    }
}

static NO_INLINE void *allocate_large(Runtime *runtime, uint64_t bytes, int32_t site) {
    Page *page = bytes <= MAX_OBJECT_BYTES ? new_page(runtime, (bytes + 7) & -8, 1) : 0;
    if (!page) return NO_MEMORY(site);
    page->next = runtime->large;
    runtime->large = page;
    count_allocated(runtime, bytes);
    return (Header *)(page + 1) + 1;
}

static ALWAYS_INLINE void *take_cell(Runtime *runtime, SizeClass *class, uint32_t cell, int32_t site) {
    char *object = class->next;
    if (UNLIKELY(object == class->end)) {
        object = refill(runtime, cell, site);
        CHECK_MEMORY(object);
    }
    class->next = object + cell;
    return object;
}

static ALWAYS_INLINE void *allocate(Runtime *runtime, uint64_t size, int32_t site) {
    if (size > MAX_CELL_BYTES - sizeof(Header)) return allocate_large(runtime, size + sizeof(Header), site);
    uint32_t bytes = size + sizeof(Header);
    return take_cell(runtime, &runtime->classes[size_class(bytes)], cell_bytes(bytes), site);
}

static NO_INLINE void *allocate_any(Runtime *runtime, uint64_t count, uint32_t item, int32_t site) {
    if (UNLIKELY(count > MAX_OBJECT_BYTES)) return NO_MEMORY(site);
    uint64_t size = count * item;
    if (size > 128 - sizeof(Header)) return allocate(runtime, size, site);
    uint32_t cell = ((uint32_t)size + sizeof(Header) + 15) & -16;
    return take_cell(runtime, &runtime->classes[cell / 16 - 1], cell, site);
}

static ALWAYS_INLINE void *allocate_items(Runtime *runtime, uint64_t count, size_t item, int32_t site) {
    bool is_known = __builtin_constant_p(count) && count <= MAX_CELL_BYTES;
    return is_known ? allocate(runtime, count * item, site) : allocate_any(runtime, count, item, site);
}

#define NEW(object, site) object = allocate(runtime, sizeof *object, site); CHECK_MEMORY(object)
#define NEW_ARRAY(array, count, site) array = allocate_items(runtime, count, sizeof *array, site); CHECK_MEMORY(array)
