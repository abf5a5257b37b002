//! Asks the crate all that probe.py asks the Python SDK.

#![forbid(unsafe_code)]

#[macro_use]
extern crate foray;

use foray::{Action, Agent, Bot, Dir, Maze, Model, OwnedWorld, Random, Routes, Rules, Team, Tile, Tracker, World};

macro_rules! mix {
    ($sum:expr; $($number:expr),*) => {{ $($sum.0 = $sum.0.wrapping_mul(31).wrapping_add($number as u32);)* }};
}

macro_rules! mix_ant {
    ($sum:expr; $ant:expr) => {
        mix!($sum; $ant.id, $ant.tile.x, $ant.tile.y, $ant.role, $ant.carrying, $ant.carrying_large, $ant.load, $ant.immune_ticks)
    };
}

struct Sum(u32);

impl Sum {
    fn say(&mut self, topic: &str) {
        println!("{topic} {}", std::mem::take(&mut self.0));
    }

    fn each<T: Copy>(&mut self, items: &[T], add: impl Fn(&mut Sum, T)) {
        mix!(self; items.len());
        items.iter().for_each(|item| add(self, *item));
    }

    fn tiles(&mut self, tiles: &[Tile]) {
        self.each(tiles, |sum, tile| mix!(sum; tile.x, tile.y));
    }

    fn agents(&mut self, ants: [Agent; 3]) {
        for ant in ants {
            mix_ant!(self; ant);
            mix!(self; ant.can_move_this_tick);
        }
    }

    fn shown(&mut self, world: &World) {
        mix!(self; world.tick, world.timestep_ms, world.team, world.board.width, world.board.height, world.board.border_x);
        self.tiles(&world.board.walls);
        mix!(self; world.score.red, world.score.blue, world.seeds_remaining.red_half, world.seeds_remaining.blue_half);
        self.agents(world.my_agents);
        self.each(&world.enemies, |sum, enemy| mix_ant!(sum; enemy));
        self.tiles(&world.seeds);
        self.each(&world.large_seeds, |sum, s| mix!(sum; s.tile.x, s.tile.y, s.home.x, s.home.y, s.half, s.value, s.ticks_to_drift));
        self.each(&world.jelly, |sum, jelly| mix!(sum; jelly.tile.x, jelly.tile.y, jelly.active));
        self.each(&world.unseen, |sum, e| mix!(sum; e.id, e.distances[0], e.distances[1], e.distances[2]));
        mix!(self; world.fog);
    }

    fn position(&mut self, model: &Model) {
        let (score, kills) = (model.score(), model.kills());
        mix!(self; model.team(), model.tick(), model.over(), model.lead(), score.of(Team::Red), score.of(Team::Blue));
        mix!(self; kills.red, kills.blue);
        for ant in [Team::Red, Team::Blue].into_iter().flat_map(|team| model.ants(team)) {
            mix_ant!(self; ant);
            mix!(self; ant.charge, ant.can_move_this_tick);
        }
    }

    fn walked(&mut self, routes: &Routes, start: Tile) {
        mix!(self; routes.step(start), routes.distance(start), routes.within(start, 9));
        self.tiles(&routes.path(start));
    }
}

struct Probe {
    dice: Random,
    rules: Rules,
    tracker: Tracker,
    other_tracker: Tracker,
    last: OwnedWorld,
    first_routes: Routes,
    first_model: Model,
    /// Memory that is taken by turns with the library, which must leave it as it was.
    hoard: Vec<Vec<i32>>,
}

impl Probe {
    fn wander(&mut self) -> Action {
        [(); 3].map(|_| *self.dice.choice(&Dir::COMPASS).unwrap()).into()
    }
}

impl Bot for Probe {
    fn new(world: &World) -> Self {
        let rules = Rules { light_load: 1, large_seed_value: 5, symmetric: false, fog: true, stalemate_ticks: 9, ..Rules::default() };
        assert_eq!(Random::new(7).random(), 0.3898297483912715, "as in Python");
        Probe {
            dice: Random::new(-5),
            rules,
            tracker: Tracker::new(),
            other_tracker: Tracker::with_rules(rules, 100),
            last: world.to_owned(),
            first_routes: Maze::of(world).to_tile(world.my_agents[0].tile),
            first_model: Model::of(world),
            hoard: Vec::new(),
        }
    }

    fn tick(&mut self, world: &World) -> Action {
        if world.tick < 40 {
            self.hoard.push(vec![world.tick; 17_000]);
        }
        assert!(self.hoard[world.tick as usize % 40].iter().all(|&number| number == world.tick % 40));
        let (maze, team, here, mut sum) = (Maze::of(world), world.team, world.my_agents[0].tile, Sum(0));
        let there = Tile::new(self.dice.randint(-1, world.board.width), self.dice.randint(-1, world.board.height));
        let avoid: Vec<Tile> = world.enemies.iter().map(|enemy| enemy.tile).collect();

        sum.shown(world);
        sum.tiles(&world.enemy_seeds());
        sum.say("world");
        mix!(sum; Dir::W.of(here).x, Dir::W.of(here).y, team.other(), here.steps_apart(there), self.dice.next_word());
        sum.say("basics");
        let usual = Rules::default();
        mix!(sum; usual.move_resolution, usual.soldier_speed, usual.light_load, usual.min_speed, usual.jelly_immunity_ticks);
        mix!(sum; usual.jelly_respawn_ticks, usual.large_seed_value, usual.large_seed_drift_ticks, usual.large_seed_recall_ticks);
        mix!(sum; usual.large_seed_recall_min_steps, usual.symmetric, usual.fog, usual.stalemate_ticks);
        mix!(sum; self.rules.load(2, 3), self.rules.raider_speed(4));
        sum.say("rules");

        mix!(sum; maze.board().width, maze.is_floor(there));
        sum.tiles(&maze.tiles());
        mix!(sum; maze.half(here), maze.last_column(team));
        sum.tiles(&maze.border(team));
        sum.tiles(&maze.neighbours(here));
        sum.each(&maze.legal_moves(here), |sum, way| mix!(sum; way));
        mix!(sum; maze.distance(here, there));
        sum.say("maze");

        let searches = [maze.to_tile(there), maze.to_nearest(&world.seeds, &avoid), maze.to_seeds(world, &avoid)];
        for routes in searches.into_iter().chain([maze.to_border(team), maze.to_home(team, &avoid)]) {
            sum.walked(&routes, here);
        }
        sum.say("routes");

        let model = self.tracker.update(world);
        for &enemy in &world.unseen {
            sum.tiles(&maze.whereabouts(world, enemy));
            sum.tiles(&self.tracker.whereabouts(enemy.id));
        }
        sum.say("fog");

        let may_enter = |tile, steps| model.after(Action::STOP, Action::default()).load_on(tile) == 0 && steps < 12;
        let walks = maze.explore(here, may_enter, |walk| walk.tile == there || walk.steps == 11);
        sum.each(&walks, |sum, walk| mix!(sum; walk.tile.x, walk.tile.y, walk.steps, walk.first_move));
        sum.say("explore");

        let mut played = model.clone();
        for _ in 0..5 {
            played.step(self.wander(), self.wander());
        }
        sum.position(&model);
        sum.position(&played);
        mix!(sum; played.nest(team).x, played.nest(team).y);
        sum.each(&played.jelly_clocks(), |sum, node| mix!(sum; node.tile.x, node.tile.y, node.ticks));
        sum.agents(played.agents(team.other()));
        sum.shown(&played.world(team.other()).clone());
        sum.position(&Model::of(&played.world(team)));
        sum.say("model");

        sum.position(&Model::with_rules(world, self.rules, 100).after(self.wander(), self.wander()));
        sum.position(&self.other_tracker.update(world));
        sum.say("ruled");

        let (mine, theirs) = (self.wander(), self.wander());
        self.first_model.step(mine, theirs);
        sum.shown(&self.last);
        sum.walked(&self.first_routes, here);
        sum.position(&self.first_model);
        sum.say("kept");
        self.last = world.to_owned();

        let (to_seeds, to_home) = (maze.to_seeds(world, &[]), maze.to_home(team, &[]));
        world.my_agents.map(|ant| if ant.load > 4 { &to_home } else { &to_seeds }.step(ant.tile)).into()
    }
}

bot!(Probe);
