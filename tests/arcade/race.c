// A race for 1 to 4 seats: add 1 to 3 to a total, and whoever reaches 12 wins. A move is one byte.
// It is sound until the tests patch the name of a fault into `chosen`.

#define EXPORT(name) __attribute__((export_name(#name))) name
#define HAS(fault) is_chosen(#fault)

typedef unsigned char u8;
typedef struct { u8 seats, total, turn, count, ejected, ended, padding[2]; } Game;
typedef struct Block { struct Block *next; unsigned size; } Block;

enum { GOAL = 12, HANDLES = 16, PAGE = 65536, RING = 128 * PAGE };
enum { PLAYING, WON, LEVEL };

static volatile char chosen[32] = "the fault goes here............";
static Game *handles[HANDLES + 1], stray;
static Block *spare;
static unsigned long top;
static unsigned games_started, ring_at;
extern u8 __heap_base;

static int is_chosen(const char *fault) {
    for (int at = 0; fault[at] == chosen[at]; at++) if (!fault[at]) return 1;
    return 0;
}

static void burn(unsigned rounds) { for (volatile unsigned round = 0; round < rounds; round++) {} }

// Sound too, though it hands out ever higher addresses for a long while.
static void *take_from_ring(unsigned size) {
    if (ring_at + size > RING) ring_at = 0;
    ring_at += size;
    return (void *)(top + ring_at - size);
}

static void *take(unsigned size) {
    size = (size + 15) & ~7u;
    if (HAS(ring)) return take_from_ring(size);
    for (Block **link = &spare; *link; link = &(*link)->next) {
        Block *block = *link;
        if (block->size == size) return *link = block->next, block + 1;
    }
    Block *block = (Block *)top;
    unsigned long end = top + sizeof *block + size, room = __builtin_wasm_memory_size(0) * PAGE;
    if (end > room && __builtin_wasm_memory_grow(0, (end - room) / PAGE + 1) == -1) return 0;
    top = end;
    block->size = size;
    return block + 1;
}

static void give_back(void *buffer) {
    if (HAS(ring)) return;
    Block *block = (Block *)buffer - 1;
    block->next = spare;
    spare = block;
}

static Game *game_of(int handle) {
    if (HAS(unchecked_handle)) return handles[handle & 7] ? handles[handle & 7] : &stray;
    if (HAS(trapping_handle) && (unsigned)handle > HANDLES) __builtin_trap();
    return handle >= 1 && handle <= HANDLES ? handles[handle] : 0;
}

static int playing(const Game *game) { return game->seats - __builtin_popcount(game->ejected); }

static void pass_turn(Game *game) {
    do game->turn = (game->turn + 1) % game->seats;
    while (game->ejected >> game->turn & 1 && !HAS(turn_to_ejected));
}

static int put(Game game, u8 *out, int cap) {
    if (cap < sizeof game) return -2;
    __builtin_memcpy(out, &game, HAS(unwritten_padding) ? 6 : sizeof game);
    return sizeof game;
}

void EXPORT(_initialize)(void) {
    top = (unsigned long)&__heap_base;
    // With room to spare, a small leak does not make memory grow.
    if (HAS(release_keeps_memory) || HAS(ring)) __builtin_wasm_memory_grow(0, RING / PAGE);
}

void *EXPORT(arcade_alloc)(unsigned size) {
    return (HAS(alloc_zero) && size == 0) || (HAS(alloc_small) && size > 4096) ? 0 : take(size);
}

void EXPORT(arcade_free)(void *buffer, unsigned size) {
    if (!HAS(stub_free) && !(HAS(frees_only_large) && size < 1024)) give_back(buffer);
}

void EXPORT(arcade_release)(int handle) {
    if (HAS(stub_release) || handle < 1 || handle > HANDLES || !handles[handle]) return;
    if (!HAS(release_keeps_memory) && !HAS(one_state) && !HAS(borrows_input)) give_back(handles[handle]);
    handles[handle] = 0;
}

int EXPORT(arcade_parse_state)(int seats, Game *bytes, unsigned size) {
    if (HAS(traps_when_short) && size < sizeof *bytes) __builtin_trap();
    if ((size < sizeof *bytes && !HAS(takes_truncated)) || (size > sizeof *bytes && !HAS(takes_trailing))) return 0;
    if (seats < 1 || seats > 4 || (bytes->seats != seats && !HAS(no_echo))) return 0;
    if (HAS(traps_when_forged) && bytes->turn > 4) __builtin_trap();
    for (int handle = 1; handle <= HANDLES; handle++) {
        if (handles[handle]) continue;
        Game *game = HAS(one_state) ? &stray : HAS(borrows_input) ? bytes : take(sizeof *game);
        if (!game) return 0;
        *game = *bytes;
        handles[handle] = game;
        return handle;
    }
    return 0;
}

int EXPORT(arcade_is_valid)(int handle) {
    Game *game = game_of(handle);
    if (!game || (HAS(one_seat_invalid) && game->seats == 1) || (HAS(refuses_own) && game->total == 7)) return 0;
    return game->turn < game->seats && game->total <= GOAL && game->ended <= LEVEL && playing(game) > 0;
}

int EXPORT(arcade_whose_turn)(int handle) {
    Game *game = game_of(handle);
    if (!game || (game->seats == 1 && !HAS(one_seat_turn)) || (game->ended && !HAS(turn_when_finished))) return -1;
    if (HAS(wedge_after_timeout) && game->ejected) return -1;
    if (HAS(wedge_after_two) && __builtin_popcount(game->ejected) == 2) return -1;
    return game->turn;
}

int EXPORT(arcade_turn_count)(int handle) { return game_of(handle) ? game_of(handle)->count : 0; }

int EXPORT(arcade_is_finished)(int handle) { return game_of(handle) && game_of(handle)->ended; }

int EXPORT(arcade_winner)(int handle) {
    Game *game = game_of(handle);
    if (!game || !game->ended || (HAS(no_outcome) && game->total == GOAL)) return -1;
    return game->ended == LEVEL ? -2 : game->turn + HAS(winner_from_one);
}

int EXPORT(arcade_ejected_mask)(int handle) { return game_of(handle) ? game_of(handle)->ejected : -1; }

int EXPORT(arcade_share_weights)(int handle, unsigned short *out, int cap) {
    Game *game = game_of(handle);
    if (!game || game->ended != LEVEL || HAS(bare_draw)) return -1;
    for (int seat = 0; seat < game->seats; seat++) out[seat] = 10000 / game->seats;
    out[0] += 10000 % game->seats + HAS(weights_sum);
    return 2 * game->seats + 2 * HAS(weights_length);
}

int EXPORT(arcade_initial_state)(int seats, u8 *cfg, unsigned size, u8 *out, int cap) {
    if (seats < 1 + HAS(no_one_seat) || seats > 4 - HAS(no_four_seats) || (HAS(needs_seed) && size < 4)) return -1;
    if ((HAS(needs_bare_seed) && size != 4) || (HAS(needs_suffix) && size < 5) || (HAS(needs_magic) && size != 20)) return -1;
    if (HAS(rejects_high_seeds) && size > 4 && cfg[3] == 0xff) return -1;
    burn(HAS(endless) ? -1 : HAS(nearly_all_fuel) ? 5700000 : HAS(much_fuel) ? 3200000 : 0);
    return put((Game){seats, .padding = {HAS(remembers) ? games_started++ : 0}}, out, cap);
}

int EXPORT(arcade_apply_move)(int handle, u8 *move, unsigned size, u8 *out, int cap) {
    if (!game_of(handle)) return -1;
    Game game = *game_of(handle);
    int is_legal = size == 1 && *move >= 1 && *move <= 3;
    if (HAS(no_move_at_ten) && game.total == 10) return -1;
    if (HAS(leaks_on_reject) && !is_legal) take(64);
    if (HAS(traps_on_move) && !is_legal) __builtin_trap();
    if (!is_legal || game.ended || game.seats == 1) return -1;
    if (HAS(outgrows_buffer) && game.total > 8) return -2;
    game.total = game.total + *move < GOAL ? game.total + *move : GOAL;
    game.count += !(HAS(count_stands) && game.total == 9);
    if (HAS(drops_mask)) game.ejected = 0;
    if (HAS(three_never_end) && game.seats == 3) game.total = 0;
    if (game.total == GOAL) game.ended = WON;
    else pass_turn(&game);
    if (HAS(ejects_by_move) && game.ended) game.ejected |= 1 << (game.turn + 1) % game.seats;
    if (HAS(moves_in_place)) *game_of(handle) = game;
    return put(game, out, cap);
}

#ifdef OFFERS
int EXPORT(arcade_legal_moves)(int handle, u8 *out, int cap) {
    __builtin_memcpy(out, HAS(offers_seven) ? "\1\0\7\1\0\7\1\0\7" : "\1\0\1\1\0\2\1\0\3", 9);
    return 9;
}
#endif

int EXPORT(arcade_resolve_timeout)(int handle, int seat, u8 *out, int cap) {
    if (!game_of(handle)) return -1;
    Game game = *game_of(handle);
    if (game.ended || game.seats == 1 || (seat != game.turn && !HAS(any_seat))) return -1;
    if (HAS(rejects_late_timeout) && game.total == 10) return -1;
    if (HAS(timeout_changes_nothing)) return put(game, out, cap);
    game.count = HAS(timeout_resets_count) ? 0 : game.count + 1;
    if (HAS(level_timeout) || HAS(bare_draw) || HAS(weights_sum) || HAS(weights_length)) {
        game.ended = LEVEL;
        return put(game, out, cap);
    }
    if (!HAS(only_skips)) game.ejected |= 1 << game.turn;
    pass_turn(&game);
    if (playing(&game) == 1) game.ended = WON;
    return put(game, out, cap);
}
