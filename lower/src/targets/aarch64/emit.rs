//! Emits instructions, with quick ways for the commonest rows.

use super::expansions;
use crate::isa::aarch64::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::MachineInst;
use crate::records::error::Result;
use tablature_isa_macros::machine::Slots;

/// `TPIDR_EL0`, as `mrs` numbers it.
pub(super) const THREAD_POINTER: u32 = 0x5e82;

by_row! {
    pub(super) fn put_slots(slots: &Slots) = put_own or put_any;
    Mov [W X]   Movz [W]    Adrp [_]    Bl [_]      Ret [_]     Branch [_]  Bcond [_]   Cb [W X]    Tb [W X]
    Ldr [B H W X]   Str [B H W X]   LdrR [B W X]    StrR [B]    LdrRs [W X] Ldp [W X]   Stp [W X]   Ldur [W X]
    Add [W X]   AddI [W X]  AddRs [X]   Sub [W X]   SubI [W X]  Cmp [W X]   CmpI [W X]  CmnI [W]    Csel [W X]
    And [W]     AndI [W X]  Orr [W]     Eor [W]     Movk [W X]  Movn [W X]  CcmpI [W X] Ccmp [W X]  TstI [W]
    LsrI [W X]  LslI [W X]  Ubfx [W]    Cset [W]    Mul [W]     Lsl [W X]   Lsr [W X]   CmpRe [W]   MovzI [W]
    MovnI [W]   CmpMinus [W]    AddMinus [W X]      StpPre [X]  LdpPost [X]
}

#[inline(never)]
fn put_any(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    debug_assert!(Instruction::new(row, slots).is_ok(), "row {row} with {slots:x?}");
    if e.target.features & Features::FIX_835769.bits() != 0 && meets_erratum_835769(e, row) {
        put_any(e, rows::Nop.first, &[0; 8])?;
    }
    e.code.instructions += 1;
    Ok(e.code.bytes.extend(&word(row, slots).bits.to_le_bytes())?)
}

/// Whether a row is a 64-bit multiply-accumulate that would follow a load, store or prefetch. A Cortex-A53 may get its
/// result wrong. None of these rows may have an encoder of its own in `put_slots`.
fn meets_erratum_835769(e: &Emitter<'_>, row: u16) -> bool {
    const ROWS: [u16; 4] = [rows::Madd.at(X), rows::Msub.at(X), rows::Smaddl.first, rows::Umaddl.first];
    // Bits 27 and 25 tell that group. The last byte may also stand for a branch, or for padding that comes to nothing.
    let may_access = |&last: &u8| last & 0x0a == 0x08 || last == 0 && e.target.bundle_log2 != 0;
    ROWS.contains(&row) && e.code.bytes.last().is_some_and(may_access)
}

#[cfg(feature = "speed")]
#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    debug_assert!(Instruction::new(ROW, slots).is_ok(), "row {ROW} with {slots:x?}");
    let bits = const { PATTERNS[ROW as usize] }.encode::<immediates::Immediates>(slots).bits;
    let encode = |bytes: &mut [u8; 4]| (*bytes = bits.to_le_bytes(), 4).1;
    if e.encode_in_room(encode) { Ok(()) } else { put_any(e, ROW, slots) }
}

pub(super) fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if expansions::is_pseudo(inst.row) { expand(e, inst.row, inst) } else { put_slots(e, inst.row, &inst.slots) }
}

by_row! {
    fn expand(inst: &MachineInst) = expand_own or expand_any;
    Load [B H W X]   Store [B H W X]   Call [_]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn expand_own<const ROW: u16>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    use super::moves::{load_near, store_near};
    let (reg, address) = (inst.reg(0), crate::authoring::emit::Memory::of(&inst.slots, 1));
    let is_plain =
        address.index == tablature_isa_macros::machine::Reg::NONE && address.scale == 0 && address.base.0 < 64;
    match ROW {
        _ if const { rows::Call.has(ROW) } => expansions::call_symbol(e, crate::ir::Symbol(inst.slots[0])),
        _ if is_plain && const { rows::Load.has(ROW) } => load_near(e, ROW, reg, address.base, address.offset),
        _ if is_plain => store_near(e, ROW, reg, address.base, address.offset),
        _ => expand_any(e, ROW, inst),
    }
}

#[inline(always)]
fn expand_any(e: &mut Emitter<'_>, _: u16, inst: &MachineInst) -> Result<()> {
    expansions::expand(e, inst)
}
