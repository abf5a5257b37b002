/* A bot on the bare ABI: no SDK, no libc and no imports. Its three ants fetch the nearest seed.
 *
 * `foray build bot.c` compiles it. So does this, with no C library at all:
 *
 *   python -m ziglang cc --target=wasm32-freestanding -O2 -nostdlib -Wl,--no-entry -Wl,-z,stack-size=65536 \
 *       bot.c -o bot.wasm
 */

#define EXPORT(name) __attribute__((export_name(name)))

enum { MAX_SIDE = 256, FULL_LOAD = 3, WALL = 1, SEED = 2 };

static char world[1 << 21], action[128];
static unsigned char tiles[MAX_SIDE * MAX_SIDE], seen[MAX_SIDE * MAX_SIDE];
static unsigned short queue[MAX_SIDE * MAX_SIDE];
static int width, height, border_x, red;

/* The world is compact JSON with its keys in a fixed order, so it can be read straight through. */
static const char *at;

static void skip_past(const char *text) {
    for (;; at++) {
        int length = 0;
        while (text[length] && at[length] == text[length]) length++;
        if (!text[length]) {
            at += length;
            return;
        }
    }
}

static int number_after(const char *text) {
    skip_past(text);
    int number = 0;
    while (*at >= '0' && *at <= '9') number = 10 * number + *at++ - '0';
    return number;
}

static void mark_tiles(const char *key, int mark) {
    for (skip_past(key); *at != ']'; at++) {
        int x = number_after("["), y = number_after(",");
        tiles[y * width + x] = mark;
    }
}

static int at_home(int tile) { return (tile % width < border_x) == red; }

/* Searches outward from the ant. `seen` holds 1 + the first step of the walk to each tile. */
static const char *step_from(int start, int homeward) {
    static const char *const names[] = {"N", "S", "E", "W", "Stop"};
    static const int dx[] = {0, 0, 1, -1}, dy[] = {-1, 1, 0, 0};
    __builtin_memset(seen, 0, width * height);
    int head = 0, tail = 0;
    seen[queue[tail++] = start] = 5;
    while (head < tail) {
        int tile = queue[head++];
        if (homeward ? at_home(tile) : tiles[tile] == SEED && !at_home(tile)) return names[seen[tile] - 1];
        for (int way = 0; way < 4; way++) {
            int x = tile % width + dx[way], y = tile / width + dy[way], next = y * width + x;
            if (x < 0 || x >= width || y < 0 || y >= height || tiles[next] == WALL || seen[next]) continue;
            seen[queue[tail++] = next] = tile == start ? way + 1 : seen[tile];
        }
    }
    return homeward ? "Stop" : step_from(start, 1);
}

static char *append(char *end, const char *text) {
    while (*text) *end++ = *text++;
    return end;
}

/* The host asks where to write each world. One buffer holds the largest. */
EXPORT("alloc") char *alloc(int length) { return world; }

/* The answer is the action's address in the high 32 bits, and its length in the low 32. */
EXPORT("tick") long long tick(const char *text, int length) {
    at = text;
    skip_past("\"team\":\"");
    red = *at == 'r';
    width = number_after("\"width\":");
    height = number_after("\"height\":");
    border_x = number_after("\"border_x\":");
    __builtin_memset(tiles, 0, width * height);
    mark_tiles("\"walls\":[", WALL);
    int places[3], loads[3];
    for (int ant = 0; ant < 3; ant++) {
        int x = number_after("\"x\":"), y = number_after("\"y\":");
        places[ant] = y * width + x;
        loads[ant] = number_after("\"load\":");
    }
    mark_tiles("\"seeds\":[", SEED);

    static const char *const openings[] = {"{\"moves\":[{\"agent\":0", "\"},{\"agent\":1", "\"},{\"agent\":2"};
    char *end = action;
    for (int ant = 0; ant < 3; ant++) {
        end = append(append(end, openings[ant]), ",\"dir\":\"");
        end = append(end, step_from(places[ant], loads[ant] >= FULL_LOAD));
    }
    end = append(end, "\"}]}");
    return (long long)(unsigned long)action << 32 | (end - action);
}
