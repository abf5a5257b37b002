//! The SDK for Foray bots: the world, routes through the maze, and the engine to try moves on.
//!
//! A bot implements [`Bot`] and names itself with [`bot!`]. The work is done by the SDK's library, which is wasm.

// Each `unsafe` block is one call of the library. It is sound because the wrappers own their handles, and free each once.

#[doc(hidden)]
pub mod entry;
pub mod raw;

mod basics;
pub mod draw;
mod list;
mod maze;
mod model;
mod random;
mod world;

pub use basics::{data, fuel_left};
pub use list::List;
pub use maze::{Maze, Routes};
pub use model::{Model, Tracker};
pub use random::Random;
pub use raw::{Action, Agent, Board, Dir, Enemy, Jelly, JellyClock, LargeSeed, ModelAnt, Role, Rules};
pub use raw::{DEFAULT_MAX_TICKS, FAR, SeedsRemaining, Tally, Team, Tile, Unseen, Walk, World};
pub use world::OwnedWorld;

/// One is made for each match, and lasts all of it.
pub trait Bot {
    /// Called once with the first world. It has far more fuel than a tick.
    fn new(world: &World) -> Self;
    /// Called before every tick, for the moves of ants 0, 1 and 2.
    fn tick(&mut self, world: &World) -> Action;
}
