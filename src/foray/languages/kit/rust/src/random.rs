//! Random numbers that are the same as a Python bot's.

use crate::raw;

/// A stream of random numbers. The same starting number always gives the same stream.
#[derive(Debug)]
pub struct Random(*mut raw::Random);

impl Random {
    pub fn new(start: i64) -> Random {
        Random(unsafe { raw::foray_random_new(start) })
    }

    /// The next 64 bits of the stream.
    pub fn next_word(&mut self) -> u64 {
        unsafe { raw::foray_random_next_word(self.0) as u64 }
    }

    /// A number that is at least 0 and under 1.
    pub fn random(&mut self) -> f64 {
        (self.next_word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number from 0 to `limit` - 1.
    pub fn below(&mut self, limit: i32) -> i32 {
        unsafe { raw::foray_random_below(self.0, limit) }
    }

    /// A number from `least` to `most`, both included.
    pub fn randint(&mut self, least: i32, most: i32) -> i32 {
        unsafe { raw::foray_random_randint(self.0, least, most) }
    }

    /// One of the items, if there are any.
    pub fn choice<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len() as i32) as usize])
    }
}

impl Drop for Random {
    fn drop(&mut self) {
        unsafe { raw::foray_random_free(self.0) }
    }
}
