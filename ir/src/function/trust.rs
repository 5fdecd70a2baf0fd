//! How far a function is known to keep the IR's rules.
//!
//! The verifier vouches for all of them. The builder vouches for those that the lowerer relies on, dominance aside, as
//! long as it has checked all the rules of what it built. The lowerer verifies any other function itself.

use super::Function;
use crate::Type;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Who vouches for a function.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Trust {
    Nobody = 0,
    Builder = 1,
    Verifier = 3,
}

/// A [`Trust`] above the code of the pointer type for which it holds. The verifier sets it through a shared borrow.
#[derive(Debug)]
pub(super) struct Mark(AtomicU32);

impl Mark {
    pub const fn none() -> Mark {
        Mark(AtomicU32::new(0))
    }

    /// Notes an instruction that the verifier has not seen.
    #[inline(always)]
    pub fn outdate(&mut self) {
        *self.0.get_mut() &= !((Trust::Verifier as u32 ^ Trust::Builder as u32) << 16);
    }
}

impl Clone for Mark {
    fn clone(&self) -> Mark {
        Mark(AtomicU32::new(self.0.load(Relaxed)))
    }
}

#[doc(hidden)]
impl Function {
    #[inline]
    pub(crate) fn vouch(&self, trust: Trust, pointer: Type) {
        self.mark.0.store((trust as u32) << 16 | u32::from(pointer.code()), Relaxed);
    }

    /// Who vouches for it where pointers have this type.
    #[inline]
    pub fn trust(&self, pointer: Type) -> Trust {
        let mark = self.mark.0.load(Relaxed) ^ u32::from(pointer.code());
        [Trust::Builder, Trust::Verifier]
            .into_iter()
            .find(|&trust| (trust as u32) << 16 == mark)
            .unwrap_or(Trust::Nobody)
    }

    #[inline]
    pub fn distrust(&mut self) {
        self.mark = Mark::none();
    }
}
