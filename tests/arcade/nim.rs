// Nim for two, as a Rust programmer would write it, with the standard library and an indirect call.
use std::{cell::RefCell, collections::BTreeMap, hint::black_box, slice};

type Game = [u8; 3]; // The seats, the sticks and the turns.
thread_local!(static HELD: RefCell<BTreeMap<i32, Game>> = const { RefCell::new(BTreeMap::new()) });

fn ask(handle: i32, otherwise: i32, answer: &dyn Fn(Game) -> i32) -> i32 {
    HELD.with_borrow(|held| held.get(&handle).copied()).map_or(otherwise, black_box(answer))
}
fn turn([seats, sticks, turns]: Game) -> i32 { if seats == 1 || sticks == 0 { -1 } else { turns as i32 % 2 } }
unsafe fn put(game: Game, out: *mut Game) -> i32 { *out = game; 3 }

#[no_mangle] extern "C" fn _initialize() {}
#[no_mangle] extern "C" fn arcade_alloc(size: usize) -> *mut u8 { Box::leak(vec![0; size + 1].into_boxed_slice()).as_mut_ptr() }
#[no_mangle] unsafe extern "C" fn arcade_free(at: *mut u8, size: usize) { drop(Vec::from_raw_parts(at, 0, size + 1)) }
#[no_mangle] extern "C" fn arcade_release(handle: i32) { HELD.with_borrow_mut(|held| held.remove(&handle)); }
#[no_mangle] extern "C" fn arcade_is_valid(handle: i32) -> i32 { ask(handle, 0, &|game| (game[1] <= 21 && game[2] <= 22) as i32) }
#[no_mangle] extern "C" fn arcade_whose_turn(handle: i32) -> i32 { ask(handle, -1, &turn) }
#[no_mangle] extern "C" fn arcade_turn_count(handle: i32) -> i32 { ask(handle, 0, &|game| game[2] as i32) }
#[no_mangle] extern "C" fn arcade_is_finished(handle: i32) -> i32 { ask(handle, 0, &|game| (game[1] == 0) as i32) }
#[no_mangle] extern "C" fn arcade_winner(handle: i32) -> i32 { ask(handle, -1, &|game| if game[1] == 0 { 1 - game[2] as i32 % 2 } else { -1 }) }

#[no_mangle] unsafe extern "C" fn arcade_parse_state(seats: i32, at: *const u8, size: usize) -> i32 {
    match Game::try_from(slice::from_raw_parts(at, size)) {
        Ok(game) if game[0] as i32 == seats && (1..=2).contains(&seats) => HELD.with_borrow_mut(|held| {
            let handle = held.keys().last().map_or(1, |last| last + 1);
            held.insert(handle, game);
            handle
        }),
        _ => 0,
    }
}
#[no_mangle] unsafe extern "C" fn arcade_initial_state(seats: i32, _: *const u8, _: usize, out: *mut Game, _: i32) -> i32 {
    if (1..=2).contains(&seats) { put([seats as u8, 21, 0], out) } else { -1 }
}
#[no_mangle] unsafe extern "C" fn arcade_apply_move(handle: i32, at: *const u8, size: usize, out: *mut Game, _: i32) -> i32 {
    ask(handle, -1, &|game| match *slice::from_raw_parts(at, size) {
        [taken @ 1..=3] if turn(game) >= 0 && taken <= game[1] => put([2, game[1] - taken, game[2] + 1], out),
        _ => -1,
    })
}
#[no_mangle] unsafe extern "C" fn arcade_resolve_timeout(handle: i32, seat: i32, out: *mut Game, _: i32) -> i32 {
    ask(handle, -1, &|game| if seat >= 0 && seat == turn(game) { put([2, 0, game[2]], out) } else { -1 })
}
