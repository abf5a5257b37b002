//! The engine that plays the match, for a bot to try moves on.

use crate::list::collect;
use crate::{Action, Agent, JellyClock, ModelAnt, OwnedWorld, Rules, Tally, Team, Tile, World, raw};

/// A position that can be played on, from one team's point of view. `clone` makes one to play on separately.
#[derive(Debug)]
pub struct Model(*mut raw::Model);

impl Model {
    /// The position in one world, with estimates for what it does not show. A `Tracker` does better.
    pub fn of(world: &World) -> Model {
        Model(unsafe { raw::foray_model_of(world) })
    }

    /// The same, for a match that does not have the default rules or length.
    pub fn with_rules(world: &World, rules: Rules, max_ticks: i32) -> Model {
        Model(unsafe { raw::foray_model_with_rules(world, rules, max_ticks) })
    }

    /// Plays one tick. Once the match is over this does nothing.
    pub fn step(&mut self, mine: Action, theirs: Action) {
        unsafe { raw::foray_model_step(self.0, mine, theirs) }
    }

    /// A copy that is one tick further on.
    #[must_use]
    pub fn after(&self, mine: Action, theirs: Action) -> Model {
        Model(unsafe { raw::foray_model_after(self.0, mine, theirs) })
    }

    /// The team whose moves are `mine`.
    pub fn team(&self) -> Team {
        unsafe { raw::foray_model_team(self.0) }
    }

    /// The ticks played.
    pub fn tick(&self) -> i32 {
        unsafe { raw::foray_model_tick(self.0) }
    }

    /// Whether a half is swept or the time is up.
    pub fn over(&self) -> bool {
        unsafe { raw::foray_model_over(self.0) }
    }

    /// This team's score minus the other team's.
    pub fn lead(&self) -> i32 {
        unsafe { raw::foray_model_lead(self.0) }
    }

    pub fn score(&self) -> Tally {
        unsafe { raw::foray_model_score(self.0) }
    }

    /// How many enemies each team has tagged in the ticks that the model has played.
    pub fn kills(&self) -> Tally {
        unsafe { raw::foray_model_kills(self.0) }
    }

    /// The ants of either team as they are now, by id. This is the cheap way to read a model in a search.
    pub fn ants(&self, team: Team) -> [ModelAnt; 3] {
        unsafe { raw::foray_model_ants(self.0, team).items }
    }

    /// Where a team's ants start again when they are tagged.
    pub fn nest(&self, team: Team) -> Tile {
        unsafe { raw::foray_model_nest(self.0, team) }
    }

    /// What the seeds on a tile weigh, ordinary and large.
    pub fn load_on(&self, tile: Tile) -> i32 {
        unsafe { raw::foray_model_load_on(self.0, tile) }
    }

    /// Every node of jelly that the model knows of.
    pub fn jelly_clocks(&self) -> Vec<JellyClock> {
        unsafe { collect(8, |out, room| raw::foray_model_jelly_clocks(self.0, out, room)) }
    }

    /// The ants of either team as a world shows them.
    pub fn agents(&self, team: Team) -> [Agent; 3] {
        unsafe { raw::foray_model_agents(self.0, team).items }
    }

    /// What either team would be shown now.
    pub fn world(&self, team: Team) -> OwnedWorld {
        OwnedWorld(unsafe { raw::foray_model_world(self.0, team) })
    }
}

impl Clone for Model {
    fn clone(&self) -> Model {
        Model(unsafe { raw::foray_model_copy(self.0) })
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        unsafe { raw::foray_model_free(self.0) }
    }
}

/// Follows a match from world to world, and so knows the charges, nests and clocks that no world shows.
#[derive(Debug)]
pub struct Tracker(*mut raw::Tracker);

impl Tracker {
    /// A tracker for a match with the default rules and length.
    pub fn new() -> Tracker {
        Tracker(unsafe { raw::foray_tracker_new() })
    }

    /// A tracker for any other match.
    pub fn with_rules(rules: Rules, max_ticks: i32) -> Tracker {
        Tracker(unsafe { raw::foray_tracker_with_rules(rules, max_ticks) })
    }

    /// Call it on every tick. The model that it returns is yours to play on.
    pub fn update(&mut self, world: &World) -> Model {
        Model(unsafe { raw::foray_tracker_update(self.0, world) })
    }

    /// The tiles where an enemy can be, going by every world so far. The true tile is always among them.
    pub fn whereabouts(&self, enemy_id: i32) -> Vec<Tile> {
        unsafe { collect(128, |out, room| raw::foray_tracker_whereabouts(self.0, enemy_id, out, room)) }
    }
}

impl Default for Tracker {
    fn default() -> Tracker {
        Tracker::new()
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        unsafe { raw::foray_tracker_free(self.0) }
    }
}
