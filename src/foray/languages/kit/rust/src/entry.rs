//! What the macros need. The standard library's printing goes nowhere in wasm, so this crate has its own.

use std::cell::RefCell;
use std::fmt::{self, Arguments, Write};
use std::thread::LocalKey;

use crate::{Action, Bot, World};

unsafe extern "C" {
    fn foray_print(text: *const u8, size: usize);
    fn foray_fail(text: *const u8, size: usize) -> !;
}

struct Log;

impl Write for Log {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        #[cfg(target_arch = "wasm32")]
        unsafe {
            foray_print(text.as_ptr(), text.len())
        };
        #[cfg(not(target_arch = "wasm32"))]
        let _ = (foray_print, std::print!("{text}"));
        Ok(())
    }
}

pub fn print(text: Arguments) {
    let _ = Log.write_fmt(text);
}

pub fn setup<B: Bot>(place: &'static LocalKey<RefCell<Option<B>>>, world: &World) {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string().replacen(":\n", ": ", 1);
        unsafe { foray_fail(text.as_ptr(), text.len()) }
    }));
    place.set(Some(B::new(world)));
}

pub fn tick<B: Bot>(place: &'static LocalKey<RefCell<Option<B>>>, world: &World) -> Action {
    place.with_borrow_mut(|bot| bot.as_mut().expect("setup comes first").tick(world))
}

/// Makes a type that implements [`Bot`] the one that plays: `bot!(Raider);`.
#[macro_export]
macro_rules! bot {
    ($bot:ty) => {
        // Without that line, `println!` would be the standard one, and all that it printed would be lost.
        put_macro_use_extern_crate_foray_at_the_top_of_lib_rs!();

        const _: () = {
            ::std::thread_local! {
                static BOT: ::std::cell::RefCell<Option<$bot>> = const { ::std::cell::RefCell::new(None) };
            }

            #[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
            #[allow(dead_code)]
            extern "C" fn bot_setup(world: &$crate::World) {
                $crate::entry::setup(&BOT, world)
            }

            #[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
            #[allow(dead_code)]
            extern "C" fn bot_tick(world: &$crate::World) -> $crate::Action {
                $crate::entry::tick(&BOT, world)
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! put_macro_use_extern_crate_foray_at_the_top_of_lib_rs {
    () => {};
}

/// Prints to the bot's log.
#[macro_export]
macro_rules! print {
    ($($part:tt)*) => { $crate::entry::print(::std::format_args!($($part)*)) };
}

/// Prints a line to the bot's log.
#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($part:tt)*) => { $crate::print!("{}\n", ::std::format_args!($($part)*)) };
}

/// The same as [`print!`].
#[macro_export]
macro_rules! eprint {
    ($($part:tt)*) => { $crate::print!($($part)*) };
}

/// The same as [`println!`].
#[macro_export]
macro_rules! eprintln {
    ($($part:tt)*) => { $crate::println!($($part)*) };
}

/// Prints an expression and its value to the bot's log, and gives the value.
#[macro_export]
macro_rules! dbg {
    () => { $crate::println!("[{}:{}]", ::std::file!(), ::std::line!()) };
    ($value:expr $(,)?) => {
        match $value {
            value => {
                $crate::println!("[{}:{}] {} = {:#?}", ::std::file!(), ::std::line!(), ::std::stringify!($value), &value);
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::dbg!($value)),+,) };
}
