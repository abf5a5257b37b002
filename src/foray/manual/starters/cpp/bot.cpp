// A Foray bot. `foray docs --lang cpp` prints the rules and the SDK.

#include <cstdio>
#include <foray.hpp>
#include <vector>

constexpr int FULL_LOAD = 3;        // The most that a raider carries at full speed.
constexpr bool SHOW_PATHS = false;  // Drawings go to the match record, and cost fuel.

// Called once, before the first tick.
void bot_setup(const foray_world *world) {
    const char *team = world->team == FORAY_TEAM_RED ? "Red" : "Blue";
    std::printf("Playing as %s on %d by %d tiles.\n", team, world->board->width, world->board->height);
}

// Fetch seeds and bring them home, without stepping onto a soldier.
static foray_dir raid(const foray_agent &ant, const foray_world *world, foray_tile_list avoid) {
    foray_maze *maze = foray_maze_of(world);
    bool is_fetching = ant.load < FULL_LOAD && foray_world_enemy_seeds(world, nullptr, 0) > 0;
    foray::Owned routes(is_fetching ? foray_maze_to_seeds(maze, world, avoid)
                                    : foray_maze_to_home(maze, world->team, avoid));
    if (SHOW_PATHS) {
        std::vector<foray_tile> path = foray::collect<foray_tile>(foray_routes_path, routes, ant.tile);
        foray_draw_path(foray::tiles(path), "yellow");
    }
    return foray_routes_step(routes, ant.tile);
}

// Called before every tick, for the moves of ants 0, 1 and 2.
foray_action bot_tick(const foray_world *world) {
    std::vector<foray_tile> soldiers;
    for (const foray_enemy &enemy : world->enemies) {
        if (enemy.role == FORAY_ROLE_SOLDIER) soldiers.push_back(enemy.tile);
    }
    foray_action action{};
    for (const foray_agent &ant : world->my_agents) action.moves[ant.id] = raid(ant, world, foray::tiles(soldiers));
    return action;
}
