// Blocks of memory for the heap: natively the host's, and in wasm cut from linear memory.

#ifdef __wasm__

// Blocks lie end to end from the heap's base. A released one is reused once `join_free_blocks` has run.
typedef struct Block { size_t size; size_t is_free; struct Block *next_free; size_t padding; } Block;

#define WASM_PAGE_BYTES 65536
#define MIN_BLOCK_BYTES 4096

static Block *free_blocks;
static size_t block_bytes;

#if LINKED

// The other language's allocator grows the memory too, and owns what it added and all that was there at the start.
// Each stretch of its memory between two of ours is covered by a block that is never free.
#define MIN_ADDED_PAGES 4

static uintptr_t first_block;
static uint64_t owned_end;
#define FIRST_BLOCK first_block

// Make room for a block of that size after the last one, and for the head of a covering block after that.
static bool make_room(size_t size) {
    uint64_t top = first_block + block_bytes, needed = (uint64_t)size + sizeof(Block);
    if (top + needed <= owned_end) return true;
    uint64_t start = (uint64_t)__builtin_wasm_memory_size(0) * WASM_PAGE_BYTES;
    bool is_joined = start == owned_end;
    uint64_t pages = (needed - (is_joined ? owned_end - top : 0) + WASM_PAGE_BYTES - 1) / WASM_PAGE_BYTES;
    if (!is_joined && pages < MIN_ADDED_PAGES) pages = MIN_ADDED_PAGES;
    if (start + pages * WASM_PAGE_BYTES > UINT32_MAX || __builtin_wasm_memory_grow(0, pages) == -1) return false;
    if (!owned_end) {
        first_block = start;
    } else if (!is_joined) {
        Block *cover = (Block *)(uintptr_t)owned_end - 1, *rest = (Block *)(uintptr_t)top;
        *cover = (Block){start - (uintptr_t)cover};
        if (rest < cover) *rest = (Block){(char *)cover - (char *)rest, true, free_blocks}, free_blocks = rest;
        block_bytes = start - first_block;
    }
    owned_end = start + pages * WASM_PAGE_BYTES;
    return true;
}

#else

extern char __heap_base;
#define FIRST_BLOCK (((uintptr_t)&__heap_base + 15) & -16)

static ALWAYS_INLINE bool make_room(size_t size) {
    uint64_t end = (uint64_t)FIRST_BLOCK + block_bytes + size;
    int64_t missing = (end + WASM_PAGE_BYTES - 1) / WASM_PAGE_BYTES - __builtin_wasm_memory_size(0);
    return !(end > UINT32_MAX || (missing > 0 && __builtin_wasm_memory_grow(0, missing) == -1));
}

#endif

static NO_INLINE void *take_block(Runtime *runtime, size_t size) {
    size = (size + sizeof(Block) + 15) & -16;
    for (Block **link = &free_blocks, *block; (block = *link); link = &block->next_free) {
        if (block->size < size) continue;
        *link = block->next_free;
        if (block->size - size >= MIN_BLOCK_BYTES) {
            *link = (Block *)((char *)block + size);
            **link = (Block){block->size - size, true, block->next_free};
            block->size = size;
        }
        block->is_free = false;
        return block + 1;
    }
    if (!make_room(size)) return 0;
    Block *block = (Block *)(FIRST_BLOCK + block_bytes);
    block_bytes += size;
    *block = (Block){size};
    return block + 1;
}

static void release_block(Runtime *runtime, void *memory) { ((Block *)memory - 1)->is_free = true; }

static void join_free_blocks(void) {
    Block **link = &free_blocks, *run = 0;
    for (size_t offset = 0; offset < block_bytes;) {
        Block *block = (Block *)(FIRST_BLOCK + offset);
        offset += block->size;
        if (!block->is_free) {
            if (run) *link = run, link = &run->next_free;
            run = 0;
        } else if (run) {
            run->size += block->size;
        } else {
            run = block;
        }
    }
    *link = 0;
    if (run) block_bytes -= run->size;
}

#else

static void *take_block(Runtime *runtime, size_t size) { return runtime->host.allocate(size); }
static void release_block(Runtime *runtime, void *memory) { runtime->host.release(memory); }
static void join_free_blocks(void) {}

// Pages are all of one size, and are cut from chunks that the heap keeps until it is closed. The chunks grow with the
// heap, so that a large one lies in the system's huge pages, whose addresses the processor can keep in its cache.
#define LINE_BYTES 64
#define HUGE_PAGE_BYTES (2 << 20)
#define MAX_CHUNK_BYTES (4 * HUGE_PAGE_BYTES)
#define MADV_HUGEPAGE 14

static bool add_chunk(Runtime *runtime, size_t least) {
    size_t bytes = runtime->chunk_bytes ? 2 * runtime->chunk_bytes : 4 * least;
    if (bytes >= HUGE_PAGE_BYTES) bytes = MAX_CHUNK_BYTES;
    size_t alignment = bytes == MAX_CHUNK_BYTES ? HUGE_PAGE_BYTES : LINE_BYTES;
    void **chunk = take_block(runtime, alignment + bytes);
    if (!chunk) return false;
    *chunk = runtime->chunks;
    runtime->chunks = chunk;
    runtime->chunk_bytes = bytes;
    runtime->uncut = (char *)(((uintptr_t)chunk + alignment) & -alignment);
    runtime->uncut_end = runtime->uncut + bytes;
    if (bytes == MAX_CHUNK_BYTES && runtime->host.advise) runtime->host.advise(runtime->uncut, bytes, MADV_HUGEPAGE);
    return true;
}

static void *take_page(Runtime *runtime, size_t size) {
    void **page = runtime->free_pages;
    if (page) return runtime->free_pages = *page, page;
    if (runtime->uncut_end - runtime->uncut < size && !add_chunk(runtime, size)) return 0;
    runtime->uncut += size;
    return runtime->uncut - size;
}

static void release_page(Runtime *runtime, void *page) {
    *(void **)page = runtime->free_pages;
    runtime->free_pages = page;
}

static void release_chunks(Runtime *runtime) {
    for (void **chunk; (chunk = runtime->chunks); release_block(runtime, chunk)) runtime->chunks = *chunk;
}

#endif
