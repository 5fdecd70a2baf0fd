//! Emits rows of Thumb-2 as their twins. An `it` emits nothing, and gives the instructions of its block their conditions.

use super::mode::ROWS;
use super::{expansions, moves};
use crate::isa::armv7 as isa;
use crate::isa::thumb::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::MachineInst;
use crate::records::error::{Cause, Result};
use crate::targets::thumb::assembly::step;
use tablature_isa_macros::machine::Slots;

/// The place in the emitter's state of the manual's `ITSTATE`.
const BLOCK: usize = 1;

by_row! {
    pub fn put_slots(slots: &Slots) = put_own or put_any;
    MovN [_]  Mov [_]   MovI [_]  MvnI [_]  Movw [_]  Uxtb [_]  Uxth [_]  Ubfx [_]  Add [_]   AddI [_]
    Sub [_]   SubI [_]  SubsI [_] And [_]   AndI [_]  Orr [_]   Eor [_]   LslI [_]  LsrI [_]  Cmp [_]   CmpI [_]
    BCond [_] Jump [_]  Bl [_]    Ldr [B W] Str [B W] LdrR [B W]
}

pub use {put_slots as put_exactly, put_slots as put_in_block};

#[cfg(feature = "speed")]
#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    let word = const { isa::PATTERNS[ROWS[ROW as usize] as usize] }.encode::<isa::immediates::Immediates>(slots);
    append(e, word.bits, const { has_condition(ROWS[ROW as usize]) })
}

#[inline(never)]
fn put_any(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match ROWS[usize::from(row)] {
        _ if row == rows::It.first => {
            e.state[BLOCK] = word(row, slots).bits & 0xff;
            Ok(())
        }
        u16::MAX => Err(Cause::Unsupported("an instruction that A32 lacks").refusal()),
        twin => append(e, isa::word(twin, slots).bits, has_condition(twin)),
    }
}

/// Whether the last operand of an A32 row is a condition that may be left out.
const fn has_condition(twin: u16) -> bool {
    let kinds = u64::from_le_bytes(isa::ROLES[twin as usize].kinds);
    kinds != 0 && kinds >> (kinds.ilog2() & !7) == isa::If.id() as u64
}

/// The slot of a twin's condition is no operand of its row, so the bits that it gave are replaced.
#[inline(always)]
fn append(e: &mut Emitter<'_>, word: u32, has_condition: bool) -> Result<()> {
    const ALWAYS: u32 = 14;
    let condition = if e.state[BLOCK] == 0 { ALWAYS } else { step(&mut e.state[BLOCK]).unwrap_or(ALWAYS) };
    let word = if has_condition { word & 0x0fff_ffff | condition << 28 } else { word };
    e.encode(|bytes| (bytes[..4].copy_from_slice(&word.to_le_bytes()), 4).1)
}

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    match inst.row {
        row if expansions::is_pseudo(row) => expansions::expand(e, inst),
        row if rows::VmovToS.has(row) => moves::to_single(e, inst.reg(0), inst.reg(1)),
        row if rows::VmovFromS.has(row) => moves::from_single(e, inst.reg(0), inst.reg(1)),
        row => put_slots(e, row, &inst.slots),
    }
}
