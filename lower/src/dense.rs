//! The arrays that the passes index by ids of their own making.

use crate::features::SPEED;
use crate::ir::{Buffer, OutOfMemory};
use core::ops::{Deref, DerefMut, Index, IndexMut, Range, RangeFrom};

/// A [`Buffer`] whose single items are reached without a bounds check in release builds. The checks were a seventh
/// of the lowerer's instructions.
///
/// Every index must come from this crate: a count that it took itself, or an id that it has looked up once with a
/// check. Liveness does that for each virtual register that a target's code has put in a slot.
#[derive(Debug)]
pub(crate) struct Dense<T>(Buffer<T>);

impl<T> Default for Dense<T> {
    fn default() -> Self {
        Dense(Buffer::new())
    }
}

impl<T> Deref for Dense<T> {
    type Target = Buffer<T>;

    #[cfg_attr(feature = "speed", inline(always))]
    fn deref(&self) -> &Buffer<T> {
        &self.0
    }
}

impl<T> DerefMut for Dense<T> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn deref_mut(&mut self) -> &mut Buffer<T> {
        &mut self.0
    }
}

impl<T> Dense<T> {
    /// An item whose index came from elsewhere.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn checked(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

impl<T: Copy> Dense<T> {
    /// Makes room in advance for about so many items, where that saves time and heap is to spare.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn expect(&mut self, count: usize) -> Result<(), OutOfMemory> {
        if SPEED { self.0.reserve(count) } else { Ok(()) }
    }

    /// Appends an item that [`Dense::expect`] has counted.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn push_expected(&mut self, item: T) -> Result<(), OutOfMemory> {
        if SPEED {
            debug_assert!(self.0.has_room());
            // SAFETY: the count, like an index, is this crate's own.
            unsafe { core::hint::assert_unchecked(self.0.has_room()) };
        }
        self.0.push(item)
    }

    /// Removes the last item, which must be there.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn take_last(&mut self) -> T {
        debug_assert!(!self.0.is_empty());
        // SAFETY: the last index is as much this crate's own as any other.
        unsafe {
            core::hint::assert_unchecked(!self.0.is_empty());
            self.0.pop().unwrap_unchecked()
        }
    }

    #[cfg_attr(feature = "speed", inline(always))]
    pub fn exchange(&mut self, first: usize, second: usize) {
        if let [first, .., second] = &mut self[first..second + 1] {
            core::mem::swap(first, second);
        }
    }
}

impl<T> Index<usize> for Dense<T> {
    type Output = T;

    #[cfg_attr(feature = "speed", inline(always))]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.0.len());
        // SAFETY: the index is one of this crate's own, as the type requires.
        unsafe { self.0.get_unchecked(index) }
    }
}

impl<T> IndexMut<usize> for Dense<T> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.0.len());
        // SAFETY: as for `index`.
        unsafe { self.0.get_unchecked_mut(index) }
    }
}

impl<T> Index<Range<usize>> for Dense<T> {
    type Output = [T];

    #[cfg_attr(feature = "speed", inline(always))]
    fn index(&self, range: Range<usize>) -> &[T] {
        debug_assert!(self.0.get(range.clone()).is_some());
        // SAFETY: as for a single index.
        unsafe { self.0.get_unchecked(range) }
    }
}

impl<T> IndexMut<Range<usize>> for Dense<T> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn index_mut(&mut self, range: Range<usize>) -> &mut [T] {
        debug_assert!(self.0.get(range.clone()).is_some());
        // SAFETY: as for a single index.
        unsafe { self.0.get_unchecked_mut(range) }
    }
}

impl<T> Index<RangeFrom<usize>> for Dense<T> {
    type Output = [T];

    #[cfg_attr(feature = "speed", inline(always))]
    fn index(&self, range: RangeFrom<usize>) -> &[T] {
        &self.0[range]
    }
}

impl<T> IndexMut<RangeFrom<usize>> for Dense<T> {
    #[cfg_attr(feature = "speed", inline(always))]
    fn index_mut(&mut self, range: RangeFrom<usize>) -> &mut [T] {
        &mut self.0[range]
    }
}
