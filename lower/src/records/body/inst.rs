//! Machine instructions, and what a slot may name besides a register.

use crate::ir::Value;
use tablature_isa_macros::machine::{Reg, Slots};

/// In a slot: the virtual register in the upper bytes, which has no register yet.
pub const VIRTUAL: Reg = Reg(0xfe);
/// As a base: the stack slot whose id is in the upper bytes.
pub const LOCAL: Reg = Reg(0xf1);
/// As a base: the spill slot of the value in the upper bytes.
pub const SPILL: Reg = Reg(0xf2);
/// The id of the stack slot that starts at this function's first stack argument.
pub const INCOMING: u32 = 0xff_ffff;
/// The id of the stack slot that starts at the stack pointer, where calls take their stack arguments.
pub const OUTGOING: u32 = 0xff_fffe;

bitflags::bitflags! {
    /// What the passes note of a machine instruction.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Marks: u16 {
        /// Its last slot is the index of its `Extra` operands.
        #[doc(hidden)]
        const EXTRA = 1 << 0;
        /// It stays even if nothing reads its results.
        const KEEP = 1 << 1;
        /// It is dropped.
        const DEAD = 1 << 2;
        /// The flags are live into it.
        const FLAGS_BEFORE = 1 << 3;
        /// The flags are live out of it.
        const FLAGS_AFTER = 1 << 4;
        /// One of its results is stored to its spill slot at once.
        #[doc(hidden)]
        const STORES_RESULT = 1 << 5;
        /// It is a call that may unwind to its block's landing pad.
        #[doc(hidden)]
        const INVOKES = 1 << 6;
        /// It needs particular registers.
        #[doc(hidden)]
        const CONSTRAINED = 1 << 7;
        /// It is a call.
        const CALLS = 1 << 8;
        /// It opens a locked group.
        #[doc(hidden)]
        const LOCKS = 1 << 9;
        /// It is inside one.
        #[doc(hidden)]
        const LOCKED = 1 << 10;
        /// It closes one.
        #[doc(hidden)]
        const UNLOCKS = 1 << 11;
        /// It is a call that may return again, by an indirect branch.
        #[doc(hidden)]
        const RETURNS_TWICE = 1 << 12;
        /// It is the inline assembly whose index is in its first slot.
        #[doc(hidden)]
        const ASSEMBLY = 1 << 15;
    }
}

/// A machine instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct MachineInst {
    /// Its operands.
    pub slots: Slots,
    /// Its row.
    pub row: u16,
    /// What is known of it.
    pub marks: Marks,
    /// The IR instruction that it came from.
    pub origin: Value,
}

impl MachineInst {
    /// An instruction of this row, with these first slots.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn new<const N: usize>(row: u16, operands: [u32; N]) -> MachineInst {
        let mut slots = [0; 8];
        slots.split_at_mut(N).0.copy_from_slice(&operands);
        MachineInst { slots, row, marks: Marks::empty(), origin: Value::NONE }
    }

    /// The register in a slot.
    #[cfg_attr(feature = "speed", inline(always))]
    pub const fn reg(&self, slot: usize) -> Reg {
        Reg::of(self.slots[slot])
    }
}
