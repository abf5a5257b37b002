//! Marks on the board, which the viewer shows. A colour is a CSS name or `#rrggbb`.

use std::ffi::CString;

use crate::{List, Tile, raw};

/// Tints a tile: `draw::tile(ant.tile, "red")`.
pub fn tile(at: Tile, colour: &str) {
    unsafe { raw::foray_draw_tile(at, for_c(colour).as_ptr()) }
}

/// Draws a line through the tiles: `draw::path(&tiles, "#00ff00")`.
pub fn path(tiles: &[Tile], colour: &str) {
    unsafe { raw::foray_draw_path(List::of(tiles), for_c(colour).as_ptr()) }
}

/// Writes on a tile: `draw::label(ant.tile, "home", "white")`.
pub fn label(at: Tile, text: &str, colour: &str) {
    unsafe { raw::foray_draw_label(at, for_c(text).as_ptr(), for_c(colour).as_ptr()) }
}

fn for_c(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
