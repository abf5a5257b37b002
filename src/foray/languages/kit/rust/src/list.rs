//! Lists as they cross to and from the library.

use std::ops::Deref;
use std::{fmt, slice};

/// A list in a world. It works as a slice, and `to_vec` makes a copy to keep.
#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
}

impl<T> List<T> {
    /// The result must be passed straight to the library, since it does not keep the slice alive.
    pub(crate) fn of(items: &[T]) -> Self {
        List { items: items.as_ptr(), count: items.len() }
    }

    /// # Safety
    /// The items must last all match, unless they are null.
    pub(crate) unsafe fn lasting(self) -> Option<&'static [T]> {
        (!self.items.is_null()).then(|| unsafe { slice::from_raw_parts(self.items, self.count) })
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        unsafe { slice::from_raw_parts(self.items, self.count) }
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(out)
    }
}

/// All that a call lists. If `guess` leaves too little room, the call is made again.
///
/// # Safety
/// The call must write as many items as it has room for, and return how many there are in all.
pub(crate) unsafe fn collect<T>(guess: usize, mut call: impl FnMut(*mut T, usize) -> usize) -> Vec<T> {
    let mut items = Vec::with_capacity(guess);
    loop {
        let count = call(items.as_mut_ptr(), items.capacity());
        if count <= items.capacity() {
            unsafe { items.set_len(count) };
            return items;
        }
        items = Vec::with_capacity(count);
    }
}
