//! The float registers past d15, which no single overlaps.
//!
//! The allocator numbers d16 to d31 from 16 on, as long units. The rows number them otherwise, so an instruction is
//! renumbered as it is emitted. Where an operand is the high half of the quad register that it was given, its bit is set
//! in the instruction's last slot.

use super::has;
use crate::isa::armv7::thumb::ROLES;
use crate::isa::armv7::{D16, Features, KINDS};
use crate::passes::backend::{Registers, Target};
use crate::records::body::{Bits, MachineInst, Marks};
use tablature_isa_macros::machine::{Reg, RegSet};

/// The allocator's number for d16.
pub const FIRST_LONG: u8 = 16;
pub const LONG: RegSet = 0xffff << FIRST_LONG;

/// The slot that says which operands are high halves.
pub const HIGH_HALVES: usize = 7;

/// The registers of each kind, by the allocator's numbers.
pub static SETS: [RegSet; KINDS.len()] = {
    let (mut sets, mut at) = ([0; _], 0);
    while at < 16 * KINDS.len() {
        let (registers, double) = (KINDS[at / 16].registers, at as u8 % 16);
        sets[at / 16] |=
            registers as RegSet | ((registers >> (D16.0 + 2 * double)) as RegSet & 1) << (FIRST_LONG + double);
        at += 1;
    }
    sets
};

/// Cortex-M's registers, with those past d15 if the core has them.
pub fn with_long(target: &Target, mut registers: Registers) -> Registers {
    registers.banks[1] |= if has(target, Features::D32) { LONG } else { 0 };
    registers.long = LONG;
    registers
}

/// The number that the rows have for one of the allocator's.
#[inline(always)]
pub fn encoded(reg: Reg) -> Reg {
    match reg.0.wrapping_sub(FIRST_LONG) {
        double @ ..16 => Reg(D16.0 + 2 * double),
        _ => reg,
    }
}

/// The double register so many after another, both by the rows' numbers.
pub fn after(double: Reg, count: u32) -> Reg {
    Reg(double.0 + 2 * count as u8)
}

/// An instruction with the rows' numbers.
pub fn renumbered(mut inst: MachineInst) -> MachineInst {
    let roles = &ROLES[usize::from(inst.row)];
    let halves =
        if inst.marks.contains(Marks::EXTRA) || roles.kinds[HIGH_HALVES] != 0 { 0 } else { inst.slots[HIGH_HALVES] };
    for slot in Bits((roles.uses | roles.defs).into()) {
        inst.slots[slot] = inst.slots[slot] & !0xff | after(encoded(inst.reg(slot)), halves >> slot & 1).slot();
    }
    inst
}
