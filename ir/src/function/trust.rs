//! Whether a function is known to keep the rules that the lowerer relies on.
//!
//! The verifier grants that, and so does the builder as long as it has checked all the rules of what it built, dominance
//! aside. The lowerer verifies any other function itself, so no function is verified twice and most need not be at all.

use super::Function;
use crate::Type;
use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// The code of the pointer type for which the rules hold, or that of `void`. The verifier sets it through a shared borrow.
#[derive(Debug)]
pub(super) struct Trust(AtomicU16);

impl Trust {
    pub const fn none() -> Trust {
        Trust(AtomicU16::new(Type::VOID.code()))
    }
}

impl Clone for Trust {
    fn clone(&self) -> Trust {
        Trust(AtomicU16::new(self.0.load(Relaxed)))
    }
}

#[doc(hidden)]
impl Function {
    #[inline]
    pub(crate) fn trust(&self, pointer: Type) {
        self.trust.0.store(pointer.code(), Relaxed);
    }

    #[inline]
    pub fn is_trusted(&self, pointer: Type) -> bool {
        self.trust.0.load(Relaxed) == pointer.code()
    }

    #[inline]
    pub fn distrust(&mut self) {
        self.trust = Trust::none();
    }
}
