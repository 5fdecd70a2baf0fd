//! What a target tells the passes that only make its code better.

use super::{Backend, Base, Target};
use crate::ir::Type;
use crate::records::features::OPTIMISE;
use tablature_isa_macros::machine::RegSet;

/// What the feature `optimise` may assume of a back end. Start from [`Tuning::new`].
///
/// A back end that has one can select `add`, `sub` and `icmp` of each integer for which it can select any of them.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// The back end that it is about. A copy of that, which may emit in its own way, needs a copy of this that names it.
    pub of: &'static Backend,
    /// Whether one access of a type reaches a base, plus an index times a scale, plus an offset. A scale of 0 is no index.
    /// Other addresses in loops may get pointers of their own, which takes a legal `mul` and `shl` of words.
    pub has_mode: fn(Type, i64, i64) -> bool,
    /// Whether `indexedload` and `indexedstore` of a type are legal, and one instruction, with this step.
    pub writes_back: fn(Type, i64) -> bool,
    /// Whether `indexedsextload` then is too.
    pub extends_signs: bool,
    /// Whether what an instruction emits depends only on its row and its slots, so that blocks may share equal tails.
    pub shares_tails: bool,
    /// Whether an integer of up to 32 bits is spilled as 32, so that its slot need not be a whole word.
    pub spills_32_bits: bool,
    /// The registers that code may use before the prologue, which leaves them alone. With any, early exits skip it.
    pub unsaved: RegSet,
    /// Registers that are never allocated, and that may take the place of the hottest spill slots. The back end's `copy`
    /// must reach them, and it must fold no spill.
    pub spill_registers: fn(&Target) -> RegSet,
    /// The logarithm of the alignment of small, hot loops.
    pub loop_align_log2: u8,
    #[doc(hidden)]
    pub _base: Base,
}

impl Tuning {
    /// That of a back end with every address mode, which allows nothing else.
    pub const fn new(of: &'static Backend) -> Tuning {
        Tuning {
            of,
            has_mode: |_, _, _| true,
            writes_back: |_, _| false,
            extends_signs: false,
            shares_tails: false,
            spills_32_bits: false,
            unsaved: 0,
            spill_registers: |_| 0,
            loop_align_log2: 0,
            _base: Base,
        }
    }
}

impl core::fmt::Debug for Tuning {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Tuning").finish_non_exhaustive()
    }
}

impl Target {
    /// The tuning of its back end, if this build optimises.
    #[inline(always)]
    pub(crate) fn tuning(&self) -> Option<&'static Tuning> {
        self.backend.extras.tuning.filter(|it| OPTIMISE && core::ptr::eq(it.of, self.backend))
    }
}
