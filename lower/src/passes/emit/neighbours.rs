//! Finds that an access is of the element next to that of the instruction before, so that one instruction can do both.

use super::Emitter;
use crate::records::error::Result;
use crate::records::features::MORE;
use tablature_isa_macros::machine::Reg;

/// The access that was noted last.
#[derive(Clone, Copy)]
pub(super) struct Noted {
    /// The offset of its first byte, and the count of instructions once it is emitted, if it takes one.
    start: u32,
    instructions: u32,
    row: u16,
    value: Reg,
    base: Reg,
    offset: i32,
}

impl Noted {
    pub const NONE: Noted =
        Noted { start: 0, instructions: 0, row: u16::MAX, value: Reg::NONE, base: Reg::NONE, offset: 0 };
}

impl Emitter<'_> {
    /// Notes that the next instruction is an access by this row, which the one after it may be joined to.
    #[inline(always)]
    pub fn note_access(&mut self, row: u16, value: Reg, base: Reg, offset: i32) -> Result<()> {
        self.noted = Noted { start: self.offset(), instructions: self.code.instructions + 1, row, value, base, offset };
        Ok(())
    }

    /// If the last instruction is the noted store, by this row and so many bytes away, and no label has come since: the
    /// two registers in the order of their addresses, and the lower offset.
    #[inline(always)]
    pub fn stored_beside(&self, row: u16, bytes: u32, value: Reg, base: Reg, offset: i32) -> Option<(Reg, Reg, i32)> {
        let last = &self.noted;
        let is_last = last.instructions == self.code.instructions && last.start >= self.barrier;
        (is_last && (last.row, last.base) == (row, base) && offset.abs_diff(last.offset) == bytes).then_some(
            if offset < last.offset { (value, last.value, offset) } else { (last.value, value, last.offset) },
        )
    }

    /// The same for a load, which must have changed neither of this one's registers.
    #[inline(always)]
    pub fn loaded_beside(&self, row: u16, bytes: u32, value: Reg, base: Reg, offset: i32) -> Option<(Reg, Reg, i32)> {
        self.stored_beside(row, bytes, value, base, offset).filter(|_| ![value, base].contains(&self.noted.value))
    }

    /// Takes the noted access out of the code, if it is the last instruction.
    #[inline]
    pub fn retract_access(&mut self) -> Result<()> {
        let last = core::mem::replace(&mut self.noted, Noted::NONE);
        if last.row != u16::MAX && last.instructions == self.code.instructions && last.start >= self.barrier {
            self.code.bytes.truncate(last.start as usize);
            self.code.instructions -= 1;
            if MORE && self.has_locations {
                self.retract_locations(last.start);
            }
        }
        Ok(())
    }
}
