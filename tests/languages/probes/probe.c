/* Asks the library all that probe.py asks the Python SDK. */

#include <assert.h>
#include <foray.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOM 4096
#define EACH(item, list) mix((list).count); for (typeof_unqual((list).items) item = (list).items; item < (list).items + (list).count; item++)
#define MIX(...) do { int64_t all[] = {__VA_ARGS__}; for (size_t at = 0; at < sizeof all / sizeof *all; at++) mix(all[at]); } while (0)
#define XY(tile) (tile).x, (tile).y
#define ANT(ant) (ant).id, XY((ant).tile), (ant).role, (ant).carrying, (ant).carrying_large, (ant).load, (ant).immune_ticks
#define LISTED(call, ...) tiles((foray_tile_list){out, call(__VA_ARGS__, out, ROOM)})

/* The library's own C has these names too. */
int runtime, fuel_left, alloc, tick, mark, collect;

static uint32_t total;
static foray_tile out[ROOM], there;
static foray_random *dice;
static foray_tracker *tracker, *other_tracker;
static foray_rules rules;
static const foray_world *last;
static foray_routes *first_routes;
static foray_model *first_model;

static void mix(int64_t number) { total = total * 31 + number; }

static void say(const char *topic) {
    printf("%s %u\n", topic, total);
    total = 0;
}

static void tiles(foray_tile_list list) { EACH(tile, list) MIX(XY(*tile)); }

static void agents(const foray_agent *ants) {
    for (int id = 0; id < 3; id++) MIX(ANT(ants[id]), ants[id].can_move_this_tick);
}

static void shown(const foray_world *world) {
    MIX(world->tick, world->timestep_ms, world->team, world->board->width, world->board->height, world->board->border_x);
    tiles(world->board->walls);
    MIX(world->score.red, world->score.blue, world->seeds_remaining.red_half, world->seeds_remaining.blue_half);
    agents(world->my_agents);
    EACH(enemy, world->enemies) MIX(ANT(*enemy));
    tiles(world->seeds);
    EACH(seed, world->large_seeds) MIX(XY(seed->tile), XY(seed->home), seed->half, seed->value, seed->ticks_to_drift);
    EACH(jelly, world->jelly) MIX(XY(jelly->tile), jelly->active);
    EACH(enemy, world->unseen) MIX(enemy->id, enemy->distances[0], enemy->distances[1], enemy->distances[2]);
    mix(world->fog);
}

static void position(foray_model *model) {
    foray_tally score = foray_model_score(model), kills = foray_model_kills(model);
    MIX(foray_model_team(model), foray_model_tick(model), foray_model_over(model), foray_model_lead(model));
    MIX(score.red, score.blue, kills.red, kills.blue);
    for (foray_team team = FORAY_TEAM_RED; team <= FORAY_TEAM_BLUE; team++) {
        foray_model_ant_trio ants = foray_model_ants(model, team);
        for (int id = 0; id < 3; id++) MIX(ANT(ants.items[id]), ants.items[id].charge, ants.items[id].can_move_this_tick);
    }
}

static void last_position(foray_model *model) {
    position(model);
    foray_model_free(model);
}

static void walked(foray_routes *routes, foray_tile start) {
    MIX(foray_routes_step(routes, start), foray_routes_distance(routes, start), foray_routes_within(routes, start, 9));
    LISTED(foray_routes_path, routes, start);
}

static foray_action wander(void) {
    foray_action action;
    for (int id = 0; id < 3; id++) action.moves[id] = FORAY_DIR_N + foray_random_below(dice, 4);
    return action;
}

/* It leaves garbage while the library is in the middle of a search. */
static bool may_enter(void *model, const foray_arrival *arrival) {
    foray_model *after = foray_model_after(model, (foray_action){}, (foray_action){});
    bool is_bare = foray_model_load_on(after, arrival->tile) == 0;
    foray_model_free(after);
    return is_bare && arrival->steps < 12;
}

static bool until(void *model, const foray_walk *walk) {
    return (walk->tile.x == there.x && walk->tile.y == there.y) || walk->steps == 11;
}

/* Takes memory by turns with the library, which must leave it as it was. */
static void hoard(int tick) {
    enum { BLOCKS = 40, BYTES = 70000 };
    static uint64_t *blocks[BLOCKS];
    if (tick < BLOCKS) blocks[tick] = memset(malloc(BYTES), tick, BYTES);
    for (int at = 0; tick >= BLOCKS && at < BYTES / 8; at++) assert(blocks[tick % BLOCKS][at] == tick % BLOCKS * 0x0101010101010101);
}

void bot_setup(const foray_world *world) {
    rules = foray_rules_default();
    rules.light_load = 1, rules.large_seed_value = 5, rules.symmetric = false, rules.fog = true, rules.stalemate_ticks = 9;
    dice = foray_random_new(-5);
    tracker = foray_tracker_new();
    other_tracker = foray_tracker_with_rules(rules, 100);
    last = foray_world_copy(world);
    first_routes = foray_maze_to_tile(foray_maze_of(world), world->my_agents[0].tile);
    first_model = foray_model_of(world);
}

foray_action bot_tick(const foray_world *world) {
    hoard(world->tick);
    foray_maze *maze = foray_maze_of(world);
    foray_team team = world->team, other = foray_team_other(team);
    foray_tile here = world->my_agents[0].tile, enemies[3];
    there.x = foray_random_randint(dice, -1, world->board->width);
    there.y = foray_random_randint(dice, -1, world->board->height);
    for (size_t at = 0; at < world->enemies.count; at++) enemies[at] = world->enemies.items[at].tile;
    foray_tile_list avoid = {enemies, world->enemies.count}, none = {};

    shown(world);
    LISTED(foray_world_enemy_seeds, world);
    say("world");
    MIX(XY(foray_dir_of(FORAY_DIR_W, here)), other, foray_steps_apart(here, there), foray_random_next_word(dice));
    say("basics");
    foray_rules usual = foray_rules_default();
    MIX(usual.move_resolution, usual.soldier_speed, usual.light_load, usual.min_speed, usual.jelly_immunity_ticks,
        usual.jelly_respawn_ticks, usual.large_seed_value, usual.large_seed_drift_ticks, usual.large_seed_recall_ticks,
        usual.large_seed_recall_min_steps, usual.symmetric, usual.fog, usual.stalemate_ticks);
    MIX(foray_rules_load(rules, 2, 3), foray_rules_raider_speed(rules, 4));
    say("rules");

    MIX(foray_maze_board(maze)->width, foray_maze_is_floor(maze, there));
    LISTED(foray_maze_tiles, maze);
    MIX(foray_maze_half(maze, here), foray_maze_last_column(maze, team));
    LISTED(foray_maze_border, maze, team);
    LISTED(foray_maze_neighbours, maze, here);
    foray_dir moves[5];
    size_t count = foray_maze_legal_moves(maze, here, moves, 5);
    mix(count);
    for (size_t at = 0; at < count; at++) mix(moves[at]);
    mix(foray_maze_distance(maze, here, there));
    say("maze");
    out[2].x = -7;
    assert(foray_maze_tiles(maze, out, 2) > 2 && out[2].x == -7);

    foray_routes *searches[] = {
        foray_maze_to_tile(maze, there), foray_maze_to_nearest(maze, world->seeds, avoid),
        foray_maze_to_seeds(maze, world, avoid), foray_maze_to_border(maze, team), foray_maze_to_home(maze, team, avoid),
    };
    for (int at = 0; at < 5; at++) walked(searches[at], here), foray_routes_free(searches[at]);
    say("routes");

    foray_model *model = foray_tracker_update(tracker, world);
    for (size_t at = 0; at < world->unseen.count; at++) {
        LISTED(foray_maze_whereabouts, maze, world, world->unseen.items[at]);
        LISTED(foray_tracker_whereabouts, tracker, world->unseen.items[at].id);
    }
    say("fog");

    static foray_walk walks[ROOM];
    mix(count = foray_maze_explore(maze, here, may_enter, until, model, walks, ROOM));
    for (size_t at = 0; at < count; at++) MIX(XY(walks[at].tile), walks[at].steps, walks[at].first_move);
    say("explore");

    foray_model *played = foray_model_copy(model);
    for (int step = 0; step < 5; step++) {
        foray_action mine = wander();
        foray_model_step(played, mine, wander());
    }
    last_position(model);
    position(played);
    MIX(XY(foray_model_nest(played, team)));
    foray_jelly_clock clocks[64];
    mix(count = foray_model_jelly_clocks(played, clocks, 64));
    for (size_t at = 0; at < count; at++) MIX(XY(clocks[at].tile), clocks[at].ticks);
    agents(foray_model_agents(played, other).items);
    const foray_world *theirs = foray_model_world(played, other), *ours = foray_model_world(played, team);
    foray_model_free(played);
    shown(theirs);
    last_position(foray_model_of(ours));
    foray_world_free(theirs), foray_world_free(ours);
    say("model");

    foray_model *ruled = foray_model_with_rules(world, rules, 100);
    foray_action mine = wander();
    last_position(foray_model_after(ruled, mine, wander()));
    foray_model_free(ruled);
    last_position(foray_tracker_update(other_tracker, world));
    say("ruled");

    mine = wander();
    foray_model_step(first_model, mine, wander());
    shown(last), walked(first_routes, here), position(first_model);
    say("kept");
    foray_world_free(last);
    last = foray_world_copy(world);
    foray_tracker_free(foray_tracker_new()), foray_random_free(foray_random_new(0)), foray_model_free(NULL);

    foray_routes *to_seeds = foray_maze_to_seeds(maze, world, none), *to_home = foray_maze_to_home(maze, team, none);
    foray_action action;
    for (int id = 0; id < 3; id++) {
        action.moves[id] = foray_routes_step(world->my_agents[id].load > 4 ? to_home : to_seeds, world->my_agents[id].tile);
    }
    foray_routes_free(to_seeds), foray_routes_free(to_home);
    return action;
}
