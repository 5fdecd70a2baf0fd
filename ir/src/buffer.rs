//! The one growable array of the builder and the lowerer. Running out of heap is an error, never an abort.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// The heap has no room, or an array would pass the 32-bit ids that index it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OutOfMemory;

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("out of memory")
    }
}

impl core::error::Error for OutOfMemory {}

/// A vector whose growth can fail. Clearing it keeps its room, so a reused one stops allocating.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Buffer<T>(Vec<T>);

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer::new()
    }
}

impl<T> Buffer<T> {
    /// An empty one, which holds no heap.
    pub const fn new() -> Self {
        Buffer(Vec::new())
    }

    /// The length, which is also the id of the next item.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    /// Makes room for `more` items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        if more > self.0.capacity() - self.0.len() { self.grow(more) } else { Ok(()) }
    }

    /// Grows by a half, not double: on a microcontroller the slack is most of the heap.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) -> Result<(), OutOfMemory> {
        let more = more.max(self.0.len() / 2).max(8);
        if self.0.len().saturating_add(more) > i32::MAX as usize {
            return Err(OutOfMemory);
        }
        self.0.try_reserve_exact(more).map_err(|_| OutOfMemory)
    }

    /// Appends an item.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn push(&mut self, item: T) -> Result<(), OutOfMemory> {
        if self.0.len() == self.0.capacity() {
            self.grow(1)?;
        }
        // SAFETY: there is room, by the test above. `Vec::push` would test again and link its aborting growth, in
        // every hot loop.
        unsafe {
            self.0.as_mut_ptr().add(self.0.len()).write(item);
            self.0.set_len(self.0.len() + 1);
        }
        Ok(())
    }

    /// Removes the last item.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    /// Keeps the first `length` items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// Removes all items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the items that `keep` accepts, in order.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// The items, as a standard vector.
    pub fn into_vec(self) -> Vec<T> {
        self.0
    }
}

impl<T: Copy> Buffer<T> {
    /// Appends items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn extend(&mut self, items: &[T]) -> Result<(), OutOfMemory> {
        self.reserve(items.len())?;
        // SAFETY: there is room, and `items` cannot lie in it. As in `push`, this leaves out a second test.
        unsafe {
            self.0.as_mut_ptr().add(self.0.len()).copy_from_nonoverlapping(items.as_ptr(), items.len());
            self.0.set_len(self.0.len() + items.len());
        }
        Ok(())
    }

    /// Cuts it to `length`, or fills up to that with `item`.
    #[inline]
    pub fn resize(&mut self, length: usize, item: T) -> Result<(), OutOfMemory> {
        self.reserve(length.saturating_sub(self.0.len()))?;
        self.0.resize(length, item);
        Ok(())
    }

    /// Makes it `length` copies of `item`.
    #[inline]
    pub fn reset(&mut self, length: usize, item: T) -> Result<(), OutOfMemory> {
        self.0.clear();
        self.resize(length, item)
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[cfg_attr(feature = "speed", inline(always))]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
