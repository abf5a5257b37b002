//! A Foray bot. `foray docs --lang zig` prints the rules and the SDK.

const foray = @import("foray");

pub const panic = foray.panic;
comptime {
    foray.play(@This());
}

/// The most that a raider carries at full speed.
const full_load = 3;

/// Called once, before the first tick.
pub fn setup(world: *const foray.World) void {
    foray.print("Playing as {t} on {d} by {d} tiles.\n", .{ world.team, world.board.width, world.board.height });
}

/// Called before every tick, for the moves of ants 0, 1 and 2.
pub fn tick(world: *const foray.World) foray.Action {
    var soldiers: [3]foray.Tile = undefined;
    var count: usize = 0;
    for (world.enemies.slice()) |enemy| {
        if (enemy.role == .soldier) {
            soldiers[count] = enemy.tile;
            count += 1;
        }
    }
    var action: foray.Action = undefined;
    for (&action.moves, world.my_agents) |*move, ant| move.* = raid(ant, world, soldiers[0..count]);
    return action;
}

/// Fetches seeds and brings them home, without stepping onto a soldier.
fn raid(ant: foray.Agent, world: *const foray.World, avoid: []const foray.Tile) foray.Dir {
    const maze = foray.Maze.of(world);
    const is_fetching = ant.load < full_load and world.enemySeeds(&.{}) > 0;
    const routes = if (is_fetching) maze.toSeeds(world, avoid) else maze.toHome(world.team, avoid);
    defer routes.free();
    return routes.step(ant.tile);
}
