/* Moves by a hash of its world, which it works out with floats, recursion and bulk copies. */

#define EXPORT(name) __attribute__((export_name(name)))

static unsigned char world[1 << 18], copy[1 << 18];
static char action[] = "{\"moves\":[{\"agent\":0,\"dir\":\"?\"},{\"agent\":1,\"dir\":\"?\"},{\"agent\":2,\"dir\":\"?\"}]}";

static unsigned digest(const unsigned char *bytes, int size) {
    if (size == 1) return (unsigned)(__builtin_sqrt(*bytes / 7.0) * 1e6);
    return digest(bytes, size / 2) * 31 ^ digest(bytes + size / 2, size - size / 2) >> 3;
}

EXPORT("alloc") unsigned char *alloc(int size) { return world; }

EXPORT("tick") long long tick(const unsigned char *text, int size) {
    __builtin_memcpy(copy, text, size);
    unsigned hash = digest(copy, size) >> 8;
    for (int ant = 0; ant < 3; ant++, hash >>= 2) action[28 + 22 * ant] = "NSEW"[hash & 3];
    return (long long)(unsigned)action << 32 | (sizeof action - 1);
}
