// Five sound games, each with faults planted deep in it. The cfg's suffix is two bytes: the game, and a fault or 0.

#define EXPORT(name) __attribute__((export_name(#name))) name
#define HAS(number) (g->fault == number)

typedef unsigned char u8;
enum { FOUR_IN_A_ROW, KALAH, LADDERS, AUCTION, DUEL, GAMES };
enum { PLAYING = 9, LEVEL = 8, HANDLES = 8 };
typedef struct { unsigned seed; unsigned short count; u8 seats, game, fault, turn, ejected, winner, at[44]; } Game;

static Game held[HANDLES + 1];
static u8 arena[1 << 16];
static unsigned top, lent;

static int is_in(Game *g, int seat) { return !(g->ejected >> seat & 1); }
static int playing(Game *g) { return g->seats - __builtin_popcount(g->ejected); }
static void pass(Game *g) { do g->turn = (g->turn + 1) % g->seats; while (!is_in(g, g->turn)); }

static int run_of(Game *g, int x, int y, int dx, int dy) {
    x += dx, y += dy;
    return x >= 0 && x < 7 && y >= 0 && y < 6 && g->at[7 * y + x] == g->turn + 1 ? 1 + run_of(g, x, y, dx, dy) : 0;
}

// A move is a column.
static int four_in_a_row(Game *g, u8 *move, unsigned size) {
    if (size != 1 || *move > 6 || g->at[35 + *move]) return 0;
    int x = *move, y = 0;
    while (g->at[7 * y + x]) y++;
    g->at[7 * y + x] = g->turn + 1;
    for (int way = 0; way < 4; way++) {
        int dx = way == 3 ? 0 : 1, dy = way == 3 ? 1 : way - 1;
        int length = 1 + run_of(g, x, y, dx, dy) + run_of(g, x, y, -dx, -dy);
        // Fault 2: a row of six or more names a seat that is not there.
        if (length >= 4) g->winner = HAS(2) && length >= 6 ? 2 : g->turn;
    }
    // Fault 1: a full board is no draw, so the seat on turn has no move.
    if (g->winner == PLAYING && g->count == 41 && !HAS(1)) g->winner = LEVEL;
    return pass(g), 1;
}

// A move is a pit. Pits 6 and 13 are the stores.
static int kalah(Game *g, u8 *move, unsigned size) {
    int own = 7 * g->turn, pit;
    if (size != 1 || *move > 5 || !g->at[pit = own + *move]) return 0;
    int stones = g->at[pit];
    // Fault 1: a pit that sows all the way round the board breaks the call.
    if (HAS(1) && stones > 15) __builtin_trap();
    for (g->at[pit] = 0; stones; stones--) {
        do pit = (pit + 1) % 14; while (pit == 13 - own);
        g->at[pit]++;
    }
    if (pit >= own && pit < own + 6 && g->at[pit] == 1 && g->at[12 - pit]) {
        // Fault 2: a large capture is not counted as a move.
        g->count -= HAS(2) && g->at[12 - pit] >= 13;
        g->at[own + 6] += 1 + g->at[12 - pit];
        g->at[pit] = g->at[12 - pit] = 0;
    }
    int left[2] = {};
    for (int at = 0; at < 6; at++) left[0] += g->at[at], left[1] += g->at[7 + at];
    int first = left[0] + g->at[6];
    if (!left[0] || !left[1]) g->winner = first == 24 ? LEVEL : first < 24;
    if (pit != own + 6) pass(g);
    return 1;
}

// The only move is the empty one, which rolls a die that the channel's seed drives.
static int ladders(Game *g, u8 *move, unsigned size) {
    if (size) return 0;
    g->seed = g->seed * 1664525 + 1013904223;
    int to = g->at[g->turn] + 1 + (g->seed >> 16) % 6;
    to = to > 100 ? 200 - to : to % 17 == 0 ? to - 11 : to % 13 == 0 ? to + 8 : to;
    g->at[g->turn] = to;
    if (to == 100) g->winner = g->turn;
    return pass(g), 1;
}

// Eight lots. A move is 7 to drop out of a lot, or 9 and then a bid in two bytes.
static int auction(Game *g, u8 *move, unsigned size) {
    u8 *spent = g->at, *lots = g->at + 4, *bid = g->at + 8, *bidder = g->at + 9, *passes = g->at + 10, *lot = g->at + 11;
    if (size == 3 && *move == 9) {
        int offer = move[1] | move[2] << 8, purse = 200 - spent[g->turn];
        // Fault 1: in the last two lots, a seat can bid one more than it has.
        if (offer <= *bid || offer > purse + (HAS(1) && *lot >= 6)) return 0;
        *bid = offer, *bidder = g->turn, *passes = 0;
    } else if (size != 1 || *move != 7) return 0;
    else if (++*passes >= playing(g)) {
        if (*bid) spent[*bidder] += *bid, lots[*bidder]++;
        *bid = *passes = 0;
        if (++*lot == 8) {
            g->winner = g->turn;
            for (int seat = 0; seat < g->seats; seat++) if (is_in(g, seat) && lots[seat] > lots[g->winner]) g->winner = seat;
        }
    }
    return pass(g), 1;
}

// A move is 0 to strike the next seat, or 1 to heal. A duel that lasts 1,000 moves is level.
static int duel(Game *g, u8 *move, unsigned size) {
    if (size != 1 || *move > 1) return 0;
    int mover = g->turn;
    pass(g);
    if (*move) g->at[mover] -= g->at[mover] > 0;
    else if ((g->at[g->turn] += 2) >= 10) g->winner = mover;
    if (g->winner == PLAYING && g->count == 999) g->winner = LEVEL;
    return 1;
}

static Game *game_of(unsigned handle) { return handle <= HANDLES && held[handle].seats ? held + handle : 0; }
static Game *in_play(int handle) { Game *g = game_of(handle); return g && g->seats > 1 && g->winner == PLAYING ? g : 0; }
static int put(Game *g, void *out) { return __builtin_memcpy(out, g, sizeof *g), sizeof *g; }

void EXPORT(_initialize)(void) {}
void *EXPORT(arcade_alloc)(unsigned size) { return size > sizeof arena - top ? 0 : (lent++, arena + (top += size) - size); }
void EXPORT(arcade_free)(void *buffer, unsigned size) { if (!--lent) top = 0; }
void EXPORT(arcade_release)(int handle) { if (game_of(handle)) held[handle].seats = 0; }

int EXPORT(arcade_parse_state)(int seats, u8 *bytes, unsigned size) {
    if (size != sizeof(Game) || seats < 1 || seats > 4 || bytes[6] != seats) return 0;
    for (int handle = 1; handle <= HANDLES; handle++)
        if (!held[handle].seats) return __builtin_memcpy(held + handle, bytes, size), handle;
    return 0;
}

int EXPORT(arcade_is_valid)(int handle) {
    Game *g = game_of(handle);
    if (!g || g->game >= GAMES || g->turn >= g->seats || g->ejected >> g->seats || !playing(g)) return 0;
    for (int seat = 0; seat < g->seats; seat++) if (g->game == AUCTION && g->at[seat] > 200) return 0;
    return g->winner < g->seats || g->winner == PLAYING || g->winner == LEVEL || HAS(2);
}

int EXPORT(arcade_whose_turn)(int handle) { return in_play(handle) ? held[handle].turn : -1; }
int EXPORT(arcade_is_finished)(int handle) { return game_of(handle) && held[handle].winner != PLAYING; }
int EXPORT(arcade_ejected_mask)(int handle) { return game_of(handle) ? held[handle].ejected : -1; }

int EXPORT(arcade_turn_count)(int handle) {
    Game *g = game_of(handle);
    // The duel's fault 1: the count is cut to a byte.
    return !g ? 0 : g->game == DUEL && HAS(1) ? (u8)g->count : g->count;
}

int EXPORT(arcade_winner)(int handle) {
    Game *g = game_of(handle);
    return !g || g->winner == PLAYING ? -1 : g->winner == LEVEL ? -2 : g->winner;
}

int EXPORT(arcade_initial_state)(int seats, u8 *cfg, unsigned size, u8 *out, int cap) {
    if (size != 6 || cfg[4] >= GAMES || seats < 1 || seats > (cfg[4] <= KALAH ? 2 : 4)) return -1;
    Game game = {.seats = seats, .game = cfg[4], .fault = cfg[5], .winner = PLAYING}, *g = &game;
    if (g->game == LADDERS) __builtin_memcpy(&g->seed, cfg, 4);
    // The ladders' fault 1: one seed in 64 gives the first turn to a seat that is not there.
    if (g->game == LADDERS && seats > 1) g->turn = HAS(1) && g->seed % 64 == 45 ? seats : g->seed % seats;
    if (g->game == KALAH) for (int pit = 0; pit < 13; pit++) g->at[pit] = pit == 6 ? 0 : 4;
    return put(g, out);
}

int EXPORT(arcade_apply_move)(int handle, u8 *move, unsigned size, u8 *out, int cap) {
    if (!in_play(handle)) return -1;
    Game game = held[handle], *g = &game;
    int is_legal = g->game == FOUR_IN_A_ROW ? four_in_a_row(g, move, size) : g->game == KALAH ? kalah(g, move, size)
        : g->game == LADDERS ? ladders(g, move, size) : g->game == AUCTION ? auction(g, move, size) : duel(g, move, size);
    g->count++;
    return is_legal ? put(g, out) : -1;
}

int EXPORT(arcade_resolve_timeout)(int handle, int seat, u8 *out, int cap) {
    if (!in_play(handle) || seat != held[handle].turn) return -1;
    Game game = held[handle], *g = &game;
    // The ladders' fault 2: a second seat that leaves from the last row makes the game forget the first.
    if (g->game == LADDERS && HAS(2) && g->at[seat] > 90 && playing(g) == 3) g->ejected = 0;
    g->ejected |= 1 << seat;
    pass(g);
    if (playing(g) == 1) g->winner = g->turn;
    return put(g, out);
}
