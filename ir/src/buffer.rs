//! The one growable array of the builder and the lowerer. Running out of heap is an error, never an abort.

use alloc::alloc::{self as heap, Layout};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::num::NonZero;
use core::ops::{Deref, DerefMut};
use core::ptr::{self, NonNull};
use core::{fmt, slice};

/// The heap has no room, or an array would pass the 32-bit ids that index it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OutOfMemory;

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("out of memory")
    }
}

impl core::error::Error for OutOfMemory {}

/// Whether room is counted in items, which is faster, or in bytes, which lets it pass between types.
const COUNTS_ITEMS: bool = cfg!(feature = "speed");
/// What is counted if items are not. Its alignment suits any of them.
const BYTE: Layout = match Layout::from_size_align(1, 8) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
const DANGLING: NonZero<usize> = NonZero::new(BYTE.align()).unwrap();

/// A buffer without its type, so that firmware has one copy of the code that grows and frees. Its methods take the
/// layout of an item.
struct Raw {
    /// It dangles while `room` is 0.
    start: NonNull<u8>,
    length: usize,
    room: usize,
}

impl Raw {
    #[inline]
    fn layout(&self, item: Layout) -> Layout {
        let unit = if COUNTS_ITEMS { item } else { BYTE };
        // SAFETY: `grow` has checked this layout, or it is empty.
        unsafe { Layout::from_size_align_unchecked(self.room * unit.size(), unit.align()) }
    }

    /// Makes room for `more` items, and some to spare: a half for speed, else a sixteenth, since on a microcontroller
    /// that slack would be much of the heap.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize, item: Layout) -> Result<(), OutOfMemory> {
        // With heap to spare, copying is what costs. Allocators move large blocks without it.
        let spare = match self.length * item.size() {
            _ if !COUNTS_ITEMS => self.length / 16 + 2,
            // One that is cleared and sized for each function would otherwise be made anew for each larger one.
            0 if more < 0x4000 / item.size() => (4 * more).max(32),
            ..0x2_0000 => (3 * self.length).max(32),
            _ => self.length / 2,
        };
        if COUNTS_ITEMS && self.length == 0 {
            self.free(item);
            (self.start, self.room) = (NonNull::without_provenance(DANGLING), 0);
        }
        let (count, old) = (self.length.saturating_add(more.max(spare)), self.layout(item));
        let bytes = count.checked_mul(item.size()).filter(|_| count <= i32::MAX as usize).ok_or(OutOfMemory)?;
        let layout = Layout::from_size_align(bytes, old.align()).map_err(|_| OutOfMemory)?;
        // SAFETY: the new size is valid and not zero, and room that is held came from the heap with its own layout.
        let start = unsafe {
            if self.room == 0 { heap::alloc(layout) } else { heap::realloc(self.start.as_ptr(), old, bytes) }
        };
        (self.start, self.room) = (NonNull::new(start).ok_or(OutOfMemory)?, if COUNTS_ITEMS { count } else { bytes });
        Ok(())
    }

    /// Makes room for `count` more items of `size` bytes, where room is counted in bytes.
    #[inline(never)]
    fn reserve(&mut self, count: usize, size: usize) -> Result<(), OutOfMemory> {
        if count > self.room / size - self.length {
            self.grow(count, Layout::from_size_align(size, 1).map_err(|_| OutOfMemory)?)?;
        }
        Ok(())
    }

    /// Counts one more such item, and gives its place, which the caller must set.
    #[inline(never)]
    fn append(&mut self, size: usize) -> Result<NonNull<u8>, OutOfMemory> {
        self.reserve(1, size)?;
        self.length += 1;
        // SAFETY: it lies in the room.
        Ok(unsafe { self.start.add((self.length - 1) * size) })
    }

    /// Cuts it to `length` such items, or fills up to that with copies of one.
    ///
    /// # Safety
    /// `item` points to one, of the buffer's type.
    #[inline(never)]
    unsafe fn resize(&mut self, length: usize, item: *const u8, size: usize) -> Result<(), OutOfMemory> {
        self.reserve(length.saturating_sub(self.length), size)?;
        for at in self.length..length {
            // SAFETY: there is room, and the item cannot lie in it.
            unsafe { self.start.as_ptr().add(at * size).copy_from_nonoverlapping(item, size) };
        }
        self.length = length;
        Ok(())
    }

    /// Appends `count` such items.
    ///
    /// # Safety
    /// `items` points to them, and they are of the buffer's type.
    #[inline(never)]
    unsafe fn extend(&mut self, items: *const u8, count: usize, size: usize) -> Result<(), OutOfMemory> {
        self.reserve(count, size)?;
        // SAFETY: there is room, and the items cannot lie in it.
        unsafe { self.start.as_ptr().add(self.length * size).copy_from_nonoverlapping(items, count * size) };
        self.length += count;
        Ok(())
    }

    /// Gives its room back. It must not be used again.
    #[cfg_attr(not(feature = "speed"), inline(never))]
    fn free(&mut self, item: Layout) {
        if self.room != 0 {
            // SAFETY: as in `grow`.
            unsafe { heap::dealloc(self.start.as_ptr(), self.layout(item)) }
        }
    }
}

/// A vector whose growth can fail. Clearing it keeps its room, so a reused one stops allocating.
pub struct Buffer<T> {
    /// Its first `length` items are set.
    raw: Raw,
    items: PhantomData<T>,
}

// SAFETY: it owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Buffer<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Buffer<T> {}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer::new()
    }
}

impl<T> Buffer<T> {
    /// An empty one, which holds no heap.
    pub const fn new() -> Self {
        const { assert!(size_of::<T>() != 0 && align_of::<T>() <= BYTE.align()) };
        Buffer { raw: Raw { start: NonNull::without_provenance(DANGLING), length: 0, room: 0 }, items: PhantomData }
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        if COUNTS_ITEMS { self.raw.room } else { self.raw.room / size_of::<T>() }
    }

    /// The place of an item, which may be the first that is not set.
    #[inline(always)]
    fn place(&self, index: usize) -> *mut T {
        // SAFETY: callers give an index within the room, or at its end.
        unsafe { self.raw.start.cast::<T>().as_ptr().add(index) }
    }

    /// The length, which is also the id of the next item.
    #[inline(always)]
    #[doc(hidden)]
    pub fn count(&self) -> u32 {
        self.raw.length as u32
    }

    /// Makes room for `more` items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        if !COUNTS_ITEMS {
            return self.raw.reserve(more, size_of::<T>());
        }
        if more > self.capacity() - self.raw.length { self.raw.grow(more, Layout::new::<T>()) } else { Ok(()) }
    }

    /// With the feature `speed`, makes room for about so many items at once, which saves copying them as it grows.
    #[doc(hidden)]
    #[inline(always)]
    pub fn reserve_ahead(&mut self, count: usize) -> Result<(), OutOfMemory> {
        if cfg!(feature = "speed") { self.reserve(count) } else { Ok(()) }
    }

    /// Appends an item.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn push(&mut self, item: T) -> Result<(), OutOfMemory> {
        if !COUNTS_ITEMS {
            // SAFETY: the place is the new item's.
            unsafe { self.raw.append(size_of::<T>())?.cast().write(item) };
            return Ok(());
        }
        if self.raw.length == self.capacity() {
            self.raw.grow(1, Layout::new::<T>())?;
        }
        let length = self.raw.length;
        // SAFETY: there is room, by the test above.
        unsafe { self.place(length).write(item) };
        self.raw.length = length + 1;
        Ok(())
    }

    /// Removes the last item.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn pop(&mut self) -> Option<T> {
        self.raw.length = self.raw.length.checked_sub(1)?;
        // SAFETY: it was set, and no longer counts.
        Some(unsafe { self.place(self.raw.length).read() })
    }

    /// Keeps the first `length` items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn truncate(&mut self, length: usize) {
        if let Some(cut) = self.raw.length.checked_sub(length) {
            self.raw.length = length;
            // SAFETY: they were set, and no longer count.
            unsafe { ptr::slice_from_raw_parts_mut(self.place(length), cut).drop_in_place() };
        }
    }

    /// Removes all items.
    #[inline(always)]
    pub fn clear(&mut self) {
        let all: *mut [T] = &mut **self;
        self.raw.length = 0;
        // SAFETY: as in `truncate`.
        unsafe { all.drop_in_place() };
    }

    /// Keeps the items that `keep` accepts, in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for at in 0..self.len() {
            if keep(&self[at]) {
                self.swap(kept, at);
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// The items, as a standard vector. Without the feature `speed` they are copied, which aborts if the heap is full.
    pub fn into_vec(mut self) -> Vec<T> {
        if COUNTS_ITEMS {
            let this = core::mem::ManuallyDrop::new(self);
            // SAFETY: the room has the layout of so many items, and is not freed here.
            return unsafe { Vec::from_raw_parts(this.place(0), this.raw.length, this.raw.room) };
        }
        let mut items = Vec::with_capacity(self.len());
        self.reverse();
        items.extend(core::iter::from_fn(|| self.pop()));
        items
    }
}

/// The room of a buffer whose items need no dropping.
#[doc(hidden)]
pub struct Room<'a>(&'a mut Raw);

impl Room<'_> {
    /// Empties some buffers, and gives the one at `taker` the largest room among them. With the feature `speed`, each
    /// keeps its own.
    #[inline(never)]
    pub fn gather(rooms: &mut [Room<'_>], taker: usize) {
        rooms.swap(0, taker);
        let [Room(taker), others @ ..] = rooms else { return };
        taker.length = 0;
        for Room(other) in others {
            other.length = 0;
            if !COUNTS_ITEMS && other.room > taker.room {
                core::mem::swap(*other, *taker);
            }
        }
    }
}

impl<T: Copy> Buffer<T> {
    /// Its room, for [`Room::gather`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn room(&mut self) -> Room<'_> {
        Room(&mut self.raw)
    }

    /// Appends items.
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn extend(&mut self, items: &[T]) -> Result<(), OutOfMemory> {
        if !COUNTS_ITEMS {
            // SAFETY: these are so many items.
            return unsafe { self.raw.extend(items.as_ptr().cast(), items.len(), size_of::<T>()) };
        }
        self.reserve(items.len())?;
        let length = self.raw.length;
        // SAFETY: there is room, and `items` cannot lie in it.
        unsafe { self.place(length).copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.raw.length = length + items.len();
        Ok(())
    }

    /// Cuts it to `length`, or fills up to that with `item`.
    #[inline]
    pub fn resize(&mut self, length: usize, item: T) -> Result<(), OutOfMemory> {
        if !COUNTS_ITEMS {
            // SAFETY: this is one.
            return unsafe { self.raw.resize(length, (&raw const item).cast(), size_of::<T>()) };
        }
        let more = length.saturating_sub(self.raw.length);
        self.reserve(more)?;
        // SAFETY: there is room for so many.
        let added = unsafe { slice::from_raw_parts_mut(self.place(self.raw.length).cast::<MaybeUninit<T>>(), more) };
        // The compiler does not unroll the loop for large items.
        let (fours, rest) = added.as_chunks_mut::<4>();
        if cfg!(feature = "speed") && size_of::<T>() > 8 {
            fours.fill([MaybeUninit::new(item); 4]);
            rest.fill(MaybeUninit::new(item));
        } else {
            added.fill(MaybeUninit::new(item));
        }
        self.raw.length = length;
        Ok(())
    }

    /// Makes it `length` copies of `item`.
    #[inline]
    #[doc(hidden)]
    pub fn reset(&mut self, length: usize, item: T) -> Result<(), OutOfMemory> {
        self.clear();
        self.resize(length, item)
    }
}

impl<T> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        if core::mem::needs_drop::<T>() {
            self.clear();
        }
        self.raw.free(if COUNTS_ITEMS { Layout::new::<T>() } else { BYTE });
    }
}

impl<T: Clone> Clone for Buffer<T> {
    /// Aborts if the heap has no room, as a `Vec` does.
    fn clone(&self) -> Self {
        let mut copy = Buffer::new();
        if copy.reserve(self.len()).and_then(|()| self.iter().try_for_each(|item| copy.push(item.clone()))).is_err() {
            heap::handle_alloc_error(Layout::for_value(&**self));
        }
        copy
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for Buffer<T> {}

impl<T: fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Buffer<u8> {
    /// If there is room for `N` more bytes, appends as many of them as `write` says it has written.
    #[doc(hidden)]
    #[cfg_attr(feature = "speed", inline(always))]
    pub fn write_in_room<const N: usize>(&mut self, write: impl FnOnce(&mut [u8; N]) -> usize) -> bool {
        let length = self.raw.length;
        if self.capacity() - length < N {
            return false;
        }
        // SAFETY: there is room for the array, and it is filled with zeros before anything sees it.
        unsafe {
            let room = self.place(length).cast::<[u8; N]>();
            room.write([0; N]);
            self.raw.length = length + write(&mut *room).min(N);
        }
        true
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: so many items are set.
        unsafe { slice::from_raw_parts(self.place(0), self.raw.length) }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(self.place(0), self.raw.length) }
    }
}
