// For tests: collect at every chance, and overwrite what was not marked, so that any later use of it shows.

#define STRESS_IN_FULL 2000
#define SPOILT 0xdbdbdbdb

static void spoil_pages(Runtime *runtime, Page *page, bool is_large) {
    for (; page; page = page->next) {
        char *at = (char *)(page + 1), *end = at + (is_large ? 1 : PAGE_BYTES / page->cell_bytes) * page->cell_bytes;
        for (; at < end; at += page->cell_bytes) {
            uint32_t *words = (uint32_t *)((Header *)at + 1), count = (page->cell_bytes - sizeof(Header)) / 4;
            if (((Header *)at)->epoch != runtime->epoch) while (count--) words[count] = SPOILT;
        }
    }
}

static void spoil_unmarked(Runtime *runtime) {
    for (int index = 0; index < SIZE_CLASSES; index++) spoil_pages(runtime, runtime->classes[index].pages, false);
    spoil_pages(runtime, runtime->large, true);
}

// A long program is let off some chances, the more as each costs more, so that it ends in seconds.
static bool is_collection_due(Runtime *runtime) {
    return runtime->epoch < STRESS_IN_FULL || ++runtime->chances % (61 + runtime->marked) == 0;
}
