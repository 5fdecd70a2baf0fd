//! A JIT's address range. All its code and data lie within one gibibyte, in reach of each other's relative addresses.
//!
//! A page is unused and out of bounds, or writable, or executable: never two of these. It is written once, before
//! any of it can run, and then stays as it is until it is released.

use crate::platform::Platform;
use core::ffi::{c_char, c_int, c_void};
use core::ops::Range;
use std::io;
use std::sync::Once;
use std::vec::Vec;

/// A 32-bit process has little address space to spare.
const SIZE: usize = if usize::BITS < 64 { 1 << 27 } else { 1 << 30 };
const FULL: &str = if usize::BITS < 64 { "a JIT holds at most 128 MiB" } else { "a JIT holds at most 1 GiB" };

unsafe extern "C" {
    /// From the compiler's run-time library, on every architecture.
    fn __clear_cache(start: *mut c_char, end: *mut c_char);
}

#[derive(Debug)]
pub(super) struct Pages {
    start: usize,
    /// The bytes of a page.
    pub page: usize,
    /// The start and end of each unused run, in order. No two touch.
    unused: Vec<(usize, usize)>,
    is_coherent: bool,
}

fn pointer(address: usize) -> *mut c_void {
    core::ptr::with_exposed_provenance_mut(address)
}

/// Maps pages that may not be touched and take no memory.
///
/// # Safety
/// With `MAP_FIXED`, nothing may use the range any more.
unsafe fn map(range: Range<usize>, flags: c_int) -> io::Result<usize> {
    let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, or replaces what the caller has given up.
    match unsafe { libc::mmap(pointer(range.start), range.len(), libc::PROT_NONE, flags, -1, 0) } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        start => Ok(start.expose_provenance()),
    }
}

/// Makes every core that runs a thread of this process drop the instructions that it has fetched. Cleaning the caches
/// does not do that. A kernel that lacks the call (before Linux 4.16) leaves it to each core's next interrupt.
fn synchronise_cores() {
    const SYNC_CORE: c_int = 1 << 5;
    const REGISTER_SYNC_CORE: c_int = 1 << 6;
    static REGISTERED: Once = Once::new();
    // SAFETY: the call touches no memory.
    let barrier = |command: c_int| _ = unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) };
    REGISTERED.call_once(|| barrier(REGISTER_SYNC_CORE));
    barrier(SYNC_CORE);
}

impl Pages {
    pub fn new(platform: &Platform) -> io::Result<Pages> {
        // SAFETY: the system chooses the place, and `sysconf` only reads.
        let (start, page) = unsafe { (map(0..SIZE, 0)?, libc::sysconf(libc::_SC_PAGESIZE) as usize) };
        let is_coherent = platform.extras.is_coherent;
        Ok(Pages { start, page, unused: [(start, start + SIZE)].into(), is_coherent })
    }

    /// Whether an address lies in its range.
    pub fn holds(&self, address: usize) -> bool {
        (self.start..self.start + SIZE).contains(&address)
    }

    /// Whole pages of zeros, which are out of bounds until they are filled.
    pub fn take(&mut self, size: usize, align: usize) -> io::Result<Range<usize>> {
        let size = size.max(1).next_multiple_of(self.page);
        let fit = self.unused.iter().position(|&(start, end)| start.next_multiple_of(align) + size <= end);
        let at = fit.ok_or_else(|| io::Error::new(io::ErrorKind::OutOfMemory, FULL))?;
        let (start, end) = self.unused.remove(at);
        let taken = start.next_multiple_of(align)..start.next_multiple_of(align) + size;
        for (start, end) in [(taken.end, end), (start, taken.start)] {
            if start < end {
                self.unused.insert(at, (start, end));
            }
        }
        Ok(taken)
    }

    /// Gives pages that were taken back to the system.
    pub fn release(&mut self, mut range: Range<usize>) {
        // SAFETY: the range is ours, and whoever calls its code has promised that none runs once it is freed.
        if unsafe { map(range.clone(), libc::MAP_FIXED) }.is_err() {
            return;
        }
        let mut at = self.unused.partition_point(|&(start, _)| start < range.start);
        if self.unused.get(at).is_some_and(|next| next.0 == range.end) {
            range.end = self.unused.remove(at).1;
        }
        if at > 0 && self.unused[at - 1].1 == range.start {
            at -= 1;
            range.start = self.unused.remove(at).0;
        }
        self.unused.insert(at, (range.start, range.end));
    }

    /// Lets `write` fill pages that were just taken, and then makes so many of their first bytes executable instead, on
    /// every core.
    pub fn fill<T>(&mut self, range: Range<usize>, code: usize, write: impl FnOnce(&mut [u8]) -> T) -> io::Result<T> {
        let protect = |length, access| {
            // SAFETY: the range is ours, and nothing refers to it yet.
            let failed = length != 0 && unsafe { libc::mprotect(pointer(range.start), length, access) } != 0;
            if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        protect(range.len(), libc::PROT_READ | libc::PROT_WRITE)?;
        // SAFETY: the range is mapped and writable now, and no other reference to it exists.
        let outcome = write(unsafe { core::slice::from_raw_parts_mut(pointer(range.start).cast(), range.len()) });
        // SAFETY: the range is mapped.
        unsafe { __clear_cache(pointer(range.start).cast(), pointer(range.start + code).cast()) };
        protect(code, libc::PROT_READ | libc::PROT_EXEC)?;
        self.synchronise();
        Ok(outcome)
    }

    /// Makes every core see the code and pointers that have been written so far.
    pub fn synchronise(&self) {
        if !self.is_coherent {
            synchronise_cores();
        }
    }

    /// The bytes that are taken.
    pub fn used(&self) -> usize {
        SIZE - self.unused.iter().map(|(start, end)| end - start).sum::<usize>()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the range is ours, and its code does not outlive the JIT.
        unsafe { libc::munmap(pointer(self.start), SIZE) };
    }
}
