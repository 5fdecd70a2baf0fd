//! The stubs through which external functions are called.
//!
//! A page of stubs is written once, before any of them is used. Each stub jumps through the pointer that lies one page
//! after it, in a page of data. So a function is replaced by one atomic store, and no page that a thread may be running
//! ever changes its contents or its protection.

use super::pages::Pages;
use crate::platform::Extras;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};
use std::io;

/// The distance between two stubs, which is the alignment of a function's address.
const STRIDE: usize = 16;

/// A stub of the [`Stubs`] that made it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stub {
    pub address: usize,
    pointer: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Stubs {
    platform: &'static Extras,
    /// The stubs that are written and not handed out.
    unused: Range<usize>,
}

impl Stubs {
    /// None for a platform that has no jump through a pointer.
    pub fn new(platform: &'static Extras) -> Option<Stubs> {
        (platform.indirect_jump.is_some() || platform.absolute_jump.is_some())
            .then_some(Stubs { platform, unused: 0..0 })
    }

    /// A new stub, which jumps to null.
    pub fn take(&mut self, pages: &mut Pages) -> io::Result<Stub> {
        let page = pages.page;
        if self.unused.is_empty() {
            let (both, relative) =
                (pages.take(2 * page, 1)?, self.platform.indirect_jump.map(|jump| jump(page as i32)));
            let write = |bytes: &mut [u8]| {
                for (stub, pointer) in bytes[..page].as_chunks_mut().0.iter_mut().zip((both.start + page..).step_by(8))
                {
                    *stub =
                        relative.or(self.platform.absolute_jump.map(|jump| jump(pointer as u64))).unwrap_or_default();
                }
            };
            pages.fill(both.clone(), page, write).inspect_err(|_| pages.release(both.clone()))?;
            self.unused = both.start..both.start + page;
        }
        let address = self.unused.start;
        self.unused.start += STRIDE;
        Ok(Stub { address, pointer: address + page })
    }
}

impl Stub {
    /// Makes it jump to an address. `pages` are those that it was taken from.
    pub fn point(self, pages: &Pages, target: usize) {
        assert!(pages.holds(self.pointer));
        // SAFETY: the pointer is aligned, and lies in a writable page that `pages` never releases. Its only other
        // accesses are the stub's loads of it, which are atomic too.
        let pointer = unsafe { AtomicUsize::from_ptr(core::ptr::with_exposed_provenance_mut(self.pointer)) };
        pointer.store(target, Ordering::Release);
    }
}
