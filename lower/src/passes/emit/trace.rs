//! Notes where each step of the allocated code starts, for a function whose variables are to be located.

use super::Emitter;
use crate::ir::OutOfMemory;

/// What the code does from an offset on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "elf"), allow(dead_code))]
pub(crate) enum Step {
    /// A block starts. One that is copied starts more than once.
    Block(u32),
    Inst(u32),
    Edit(u32),
    /// The edits of an edge that go before the block's branch.
    Hoisted,
    /// Any other edge's edits.
    Edge(u32),
    /// What follows, up to the next block, belongs to no one place: it is a shared tail, say.
    Unknown,
}

#[cfg(feature = "elf")]
#[derive(Default)]
pub(crate) struct Trace {
    pub is_on: bool,
    pub steps: crate::ir::Buffer<(u32, Step)>,
    pub frame: Option<super::Frame>,
}

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn trace(&mut self, _step: Step) -> Result<(), OutOfMemory> {
        #[cfg(feature = "elf")]
        if self.has_locations && self.scratch.trace.is_on {
            core::hint::cold_path();
            self.scratch.trace.steps.push((self.code.bytes.count(), _step))?;
        }
        Ok(())
    }
}
