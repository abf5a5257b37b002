//! Where an ant can go, and how far things are.

use std::ffi::c_void;

use crate::list::collect;
use crate::{Board, Dir, List, Team, Tile, Unseen, Walk, World, raw};

/// A board's floor, and the walks over it. Searches are remembered, so asking again is cheap.
#[derive(Clone, Copy, Debug)]
pub struct Maze(*mut raw::Maze);

impl Maze {
    /// The world's maze. It is built once a match, and may be kept.
    pub fn of(world: &World) -> Maze {
        Maze(unsafe { raw::foray_maze_of(world) })
    }

    pub fn board(self) -> &'static Board {
        unsafe { raw::foray_maze_board(self.0) }
    }

    /// False for a wall and for a tile off the board.
    pub fn is_floor(self, tile: Tile) -> bool {
        unsafe { raw::foray_maze_is_floor(self.0, tile) }
    }

    /// Every floor tile, sorted.
    pub fn tiles(self) -> Vec<Tile> {
        unsafe { collect(self.area(), |out, room| raw::foray_maze_tiles(self.0, out, room)) }
    }

    /// Whose half a tile of the board is on.
    pub fn half(self, tile: Tile) -> Team {
        unsafe { raw::foray_maze_half(self.0, tile) }
    }

    /// The x of the team's column that lies next to the other half.
    pub fn last_column(self, team: Team) -> i32 {
        unsafe { raw::foray_maze_last_column(self.0, team) }
    }

    /// The floor tiles of the team's last column.
    pub fn border(self, team: Team) -> Vec<Tile> {
        unsafe { collect(self.board().height as usize, |out, room| raw::foray_maze_border(self.0, team, out, room)) }
    }

    /// The floor tiles one step away, in the order N, S, E, W.
    pub fn neighbours(self, tile: Tile) -> Vec<Tile> {
        unsafe { collect(4, |out, room| raw::foray_maze_neighbours(self.0, tile, out, room)) }
    }

    /// The directions that lead to floor, in the order N, S, E, W, and then Stop.
    pub fn legal_moves(self, tile: Tile) -> Vec<Dir> {
        unsafe { collect(5, |out, room| raw::foray_maze_legal_moves(self.0, tile, out, room)) }
    }

    /// The tiles where an enemy that fog hides may be, going by this world alone.
    pub fn whereabouts(self, world: &World, unseen: Unseen) -> Vec<Tile> {
        unsafe { collect(self.area(), |out, room| raw::foray_maze_whereabouts(self.0, world, unseen, out, room)) }
    }

    /// The number of steps between two tiles, or `FAR`. Each new goal costs a search, and a new start does not.
    pub fn distance(self, start: Tile, goal: Tile) -> i32 {
        unsafe { raw::foray_maze_distance(self.0, start, goal) }
    }

    /// The walks to one tile.
    pub fn to_tile(self, goal: Tile) -> Routes {
        Routes(unsafe { raw::foray_maze_to_tile(self.0, goal) })
    }

    /// The walks to the nearest of the goals. Tiles to avoid count as walls, even if they are goals.
    pub fn to_nearest(self, goals: &[Tile], avoid: &[Tile]) -> Routes {
        Routes(unsafe { raw::foray_maze_to_nearest(self.0, List::of(goals), List::of(avoid)) })
    }

    /// The walks to the nearest seed that this team can take.
    pub fn to_seeds(self, world: &World, avoid: &[Tile]) -> Routes {
        Routes(unsafe { raw::foray_maze_to_seeds(self.0, world, List::of(avoid)) })
    }

    /// The walks to the nearest tile of `border(team)`.
    pub fn to_border(self, team: Team) -> Routes {
        Routes(unsafe { raw::foray_maze_to_border(self.0, team) })
    }

    /// The walks to the nearest tile of the team's half.
    pub fn to_home(self, team: Team, avoid: &[Tile]) -> Routes {
        Routes(unsafe { raw::foray_maze_to_home(self.0, team, List::of(avoid)) })
    }

    /// The walks outward from a tile, shortest first, over the tiles that `may_enter(tile, steps)` allows, until `until`.
    pub fn explore(self, start: Tile, may_enter: impl FnMut(Tile, i32) -> bool, until: impl FnMut(Walk) -> bool) -> Vec<Walk> {
        struct Questions<'a>(&'a mut dyn FnMut(Tile, i32) -> bool, &'a mut dyn FnMut(Walk) -> bool);

        unsafe extern "C" fn ask_enter(questions: *mut c_void, arrival: *const raw::Arrival) -> bool {
            unsafe { ((*questions.cast::<Questions>()).0)((*arrival).tile, (*arrival).steps) }
        }

        unsafe extern "C" fn ask_until(questions: *mut c_void, walk: *const Walk) -> bool {
            unsafe { ((*questions.cast::<Questions>()).1)(*walk) }
        }

        let mut questions = Questions(&mut { may_enter }, &mut { until });
        let context = (&raw mut questions).cast();
        // There is room for every tile, so that no question is asked twice.
        let mut walks = unsafe {
            collect(self.area(), |out, room| {
                raw::foray_maze_explore(self.0, start, ask_enter, ask_until, context, out, room)
            })
        };
        walks.shrink_to_fit();
        walks
    }

    fn area(self) -> usize {
        let board = self.board();
        (board.width * board.height) as usize - board.walls.len()
    }
}

/// The shortest walks from every tile to the nearest of some goals. It may be kept from tick to tick.
#[derive(Debug)]
pub struct Routes(*mut raw::Routes);

impl Routes {
    /// The first of N, S, E, W that leads nearer to a goal. It is Stop on a goal, and when there is no way.
    pub fn step(&self, start: Tile) -> Dir {
        unsafe { raw::foray_routes_step(self.0, start) }
    }

    /// The number of steps to the nearest goal, or `FAR`.
    pub fn distance(&self, start: Tile) -> i32 {
        unsafe { raw::foray_routes_distance(self.0, start) }
    }

    /// Whether a goal is at most that many steps away. It searches no further.
    pub fn within(&self, start: Tile, steps: i32) -> bool {
        unsafe { raw::foray_routes_within(self.0, start, steps) }
    }

    /// The tiles of the walk, without the start and with the goal.
    pub fn path(&self, start: Tile) -> Vec<Tile> {
        let steps = self.distance(start) % crate::FAR;
        unsafe { collect(steps as usize, |out, room| raw::foray_routes_path(self.0, start, out, room)) }
    }
}

impl Drop for Routes {
    fn drop(&mut self) {
        unsafe { raw::foray_routes_free(self.0) }
    }
}
