//! A Foray bot. `foray docs --lang rust` prints the rules and the SDK.

// This sends `println!` and `dbg!` to the bot's log.
#[macro_use]
extern crate foray;

use foray::{Action, Agent, Bot, Dir, Maze, Role, Tile, World, draw};

/// The most that a raider carries at full speed.
const FULL_LOAD: i32 = 3;
/// Drawings go to the match record, and cost fuel.
const SHOW_PATHS: bool = false;

struct Raider {
    maze: Maze,
}

impl Bot for Raider {
    fn new(world: &World) -> Self {
        println!("Playing as {:?} on {} by {} tiles.", world.team, world.board.width, world.board.height);
        Raider { maze: Maze::of(world) }
    }

    fn tick(&mut self, world: &World) -> Action {
        let soldiers = world.enemies.iter().filter(|enemy| enemy.role == Role::Soldier);
        let avoid: Vec<Tile> = soldiers.map(|soldier| soldier.tile).collect();
        world.my_agents.map(|ant| self.raid(ant, world, &avoid)).into()
    }
}

impl Raider {
    /// Fetches seeds and brings them home, without stepping onto a soldier.
    fn raid(&self, ant: Agent, world: &World, avoid: &[Tile]) -> Dir {
        let routes = if ant.load < FULL_LOAD && !world.enemy_seeds().is_empty() {
            self.maze.to_seeds(world, avoid)
        } else {
            self.maze.to_home(world.team, avoid)
        };
        if SHOW_PATHS {
            draw::path(&routes.path(ant.tile), "yellow");
        }
        routes.step(ant.tile)
    }
}

bot!(Raider);
