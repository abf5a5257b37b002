/* A Foray bot. `foray docs --lang c` prints the rules and the SDK. */

#include <foray.h>
#include <stdio.h>

enum { FULL_LOAD = 3 }; /* The most that a raider carries at full speed. */

/* Called once, before the first tick. */
void bot_setup(const foray_world *world) {
    const char *team = world->team == FORAY_TEAM_RED ? "Red" : "Blue";
    printf("Playing as %s on %d by %d tiles.\n", team, world->board->width, world->board->height);
}

/* Fetch seeds and bring them home, without stepping onto a soldier. */
static foray_dir raid(const foray_agent *ant, const foray_world *world, foray_tile_list avoid) {
    foray_maze *maze = foray_maze_of(world);
    bool is_fetching = ant->load < FULL_LOAD && foray_world_enemy_seeds(world, NULL, 0) > 0;
    foray_routes *routes =
        is_fetching ? foray_maze_to_seeds(maze, world, avoid) : foray_maze_to_home(maze, world->team, avoid);
    foray_dir move = foray_routes_step(routes, ant->tile);
    foray_routes_free(routes);
    return move;
}

/* Called before every tick, for the moves of ants 0, 1 and 2. */
foray_action bot_tick(const foray_world *world) {
    foray_tile soldiers[3];
    size_t count = 0;
    for (size_t index = 0; index < world->enemies.count; index++) {
        const foray_enemy *enemy = &world->enemies.items[index];
        if (enemy->role == FORAY_ROLE_SOLDIER) soldiers[count++] = enemy->tile;
    }
    foray_action action;
    for (int id = 0; id < 3; id++) {
        action.moves[id] = raid(&world->my_agents[id], world, (foray_tile_list){soldiers, count});
    }
    return action;
}
