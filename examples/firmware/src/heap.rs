//! A fixed heap with gauges: best fit over a map with a bit for each 8 bytes.
//!
//! The compiler's memory is arrays that grow. So a block that grows may take in its own old place and the gaps on both
//! sides of it, where an allocator without a `realloc` of its own would hold two copies.

use core::alloc::{GlobalAlloc, Layout};
use core::ops::Range;
use core::ptr;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

/// Enough to measure by how much a budget is missed.
const BYTES: usize = match (cfg!(feature = "peer"), cfg!(target_has_atomic = "32")) {
    (true, _) => 3 << 20,
    (false, true) => 64 << 10,
    (false, false) => 128 << 10,
};
const GRAIN: usize = 8;
const GRAINS: usize = BYTES / GRAIN;

/// How many allocations have been asked for.
pub static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
/// The number of the allocation that fails.
pub static FAILING: AtomicUsize = AtomicUsize::new(usize::MAX);
/// The bytes of heap that have been needed, gaps included.
pub static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Which grains are taken. There is one core, and no interrupt is enabled, so a load and a store make an update.
struct Heap([AtomicU32; GRAINS / 32]);

#[global_allocator]
static HEAP: Heap = Heap([const { AtomicU32::new(0) }; _]);

/// The heap is the RAM past the statics.
fn start() -> *mut u8 {
    cortex_m_rt::heap_start().map_addr(|address| address.next_multiple_of(GRAIN)).cast()
}

fn grains(block: *mut u8, size: usize) -> Range<usize> {
    let first = (block.addr() - start().addr()) / GRAIN;
    first..first + size.div_ceil(GRAIN)
}

impl Heap {
    /// Frees grains that are taken, or takes ones that are free.
    fn flip(&self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (32 - start % 32).min(end - start);
            let word = &self.0[start / 32];
            word.store(word.load(Relaxed) ^ u32::MAX >> (32 - count) << (start % 32), Relaxed);
            start += count;
        }
    }

    /// The first grain from `at` on whose bit differs from those of `skipped`.
    fn skip(&self, mut at: usize, skipped: u32) -> usize {
        while let Some(word) = self.0.get(at / 32) {
            match (word.load(Relaxed) ^ skipped) >> (at % 32) {
                0 => at = (at | 31) + 1,
                bits => return at + bits.trailing_zeros() as usize,
            }
        }
        at
    }

    /// Takes the gap around `old` if that holds a block, and else the smallest that does.
    fn take(&self, old: *mut u8, size: usize, align: usize) -> *mut u8 {
        let is_failing = ALLOCATIONS.load(Relaxed) == FAILING.load(Relaxed);
        ALLOCATIONS.store(ALLOCATIONS.load(Relaxed) + 1, Relaxed);
        let (mut best, mut least, mut end) = (ptr::null_mut(), usize::MAX, 0);
        while end < GRAINS && !is_failing {
            let first = self.skip(end, u32::MAX);
            let block = start().wrapping_add(first * GRAIN).map_addr(|address| address.next_multiple_of(align));
            end = self.skip(first, 0);
            let cost = if (block..start().wrapping_add(end * GRAIN)).contains(&old) { 0 } else { end - first };
            if grains(block, size).end <= end && cost < least {
                (best, least) = (block, cost);
            }
        }
        if !best.is_null() {
            PEAK.store(PEAK.load(Relaxed).max(grains(best, size).end * GRAIN), Relaxed);
            self.flip(grains(best, size));
        }
        best
    }
}

// SAFETY: each block lies in grains that are marked for it alone.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(ptr::null_mut(), layout.size(), layout.align())
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.flip(grains(block, layout.size()));
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.flip(grains(old, layout.size()));
        let block = self.take(old, size, layout.align());
        if block.is_null() {
            self.flip(grains(old, layout.size()));
        } else if block != old {
            // SAFETY: both places hold so many bytes, and the old ones are untouched.
            unsafe { block.copy_from(old, layout.size().min(size)) };
        }
        block
    }
}
