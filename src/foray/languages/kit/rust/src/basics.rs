//! Tiles, moves and teams, and what a bot may ask of its host.

use std::ffi::CString;

use crate::{Action, Dir, Rules, Tally, Team, Tile, raw};

impl Tile {
    pub const fn new(x: i32, y: i32) -> Tile {
        Tile { x, y }
    }

    /// The number of steps to another tile if there were no walls.
    pub fn steps_apart(self, other: Tile) -> i32 {
        unsafe { raw::foray_steps_apart(self, other) }
    }
}

impl Dir {
    /// The four steps, in the order that breaks ties.
    pub const COMPASS: [Dir; 4] = [Dir::N, Dir::S, Dir::E, Dir::W];

    /// The tile that lies this way from a tile, whether or not it is floor.
    pub fn of(self, tile: Tile) -> Tile {
        unsafe { raw::foray_dir_of(self, tile) }
    }
}

impl Action {
    /// All three ants stand still.
    pub const STOP: Action = Action::new(Dir::Stop, Dir::Stop, Dir::Stop);

    pub const fn new(first: Dir, second: Dir, third: Dir) -> Action {
        Action { moves: [first, second, third] }
    }
}

impl From<[Dir; 3]> for Action {
    fn from(moves: [Dir; 3]) -> Action {
        Action { moves }
    }
}

impl Default for Action {
    fn default() -> Action {
        Action::STOP
    }
}

impl Team {
    /// The team that it plays against.
    pub fn other(self) -> Team {
        unsafe { raw::foray_team_other(self) }
    }
}

impl Tally {
    pub fn of(self, team: Team) -> i32 {
        if team == Team::Red { self.red } else { self.blue }
    }
}

impl Rules {
    /// What that many ordinary and large seeds weigh, and are worth.
    pub fn load(self, carrying: i32, carrying_large: i32) -> i32 {
        unsafe { raw::foray_rules_load(self, carrying, carrying_large) }
    }

    /// The charge that a raider gains in a tick. A step costs `move_resolution`.
    pub fn raider_speed(self, load: i32) -> i32 {
        unsafe { raw::foray_rules_raider_speed(self, load) }
    }
}

impl Default for Rules {
    fn default() -> Rules {
        unsafe { raw::foray_rules_default() }
    }
}

/// How much more fuel the bot may burn in this tick. A bot that calls this has one import.
pub fn fuel_left() -> i64 {
    unsafe { raw::foray_fuel_left() }
}

/// The bytes of a file in the bot's folder `data`, if there is such a file.
pub fn data(name: &str) -> Option<&'static [u8]> {
    let name = CString::new(name).ok()?;
    unsafe { raw::foray_data(name.as_ptr()).lasting() }
}
