//! Emits instructions, with quick ways for the commonest rows.

use super::address::Access;
use super::expansions;
use super::platform::*;
use crate::abi::common::skips_plt;
use crate::ir::{Symbol, Type};
use crate::isa::aarch64::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::MachineInst;
use crate::records::code::Referent;
use crate::records::error::Result;
use crate::records::features::SPEED;
use tablature_isa_macros::machine::{Reg, Slots};

pub(super) const SCRATCH: u32 = X16.slot();
/// `TPIDR_EL0`, as `mrs` numbers it.
pub(super) const THREAD_POINTER: u32 = 0x5e82;

/// Emits a row whose operands are all resolved.
#[inline(always)]
pub(super) fn put<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    put_slots(e, row, &MachineInst::new(row, operands).slots)
}

by_row! {
    pub(super) fn put_slots(slots: &Slots) = put_own or put_any;
    Mov [W X]   Movz [W]    Adrp [_]    Bl [_]      Ret [_]     Branch [_]  Bcond [_]   Cb [W X]    Tb [W X]
    Ldr [B H W X]   Str [B H W X]   LdrR [B W X]    StrR [B]    LdrRs [W X] Ldp [W X]   Stp [W X]   Ldur [W X]
    Add [W X]   AddI [W X]  AddRs [X]   Sub [W X]   SubI [W X]  Cmp [W X]   CmpI [W X]  CmnI [W]    Csel [W X]
    And [W]     AndI [W X]  Orr [W]     Eor [W]     Movk [W X]  Movn [W X]  CcmpI [W X] Ccmp [W X]  TstI [W]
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

#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    debug_assert!(Instruction::new(ROW, slots).is_ok(), "row {ROW} with {slots:x?}");
    let bits = const { PATTERNS[ROW as usize] }.encode::<immediates::Immediates>(slots).bits;
    let encode = |bytes: &mut [u8; 4]| (*bytes = bits.to_le_bytes(), 4).1;
    if SPEED && e.encode_in_room(encode) { Ok(()) } else { put_any(e, ROW, slots) }
}

/// Emits a row that a relocation of some kind, to some referent and addend, completes.
#[inline(always)]
pub(super) fn put_for<const N: usize>(
    e: &mut Emitter<'_>,
    row: u16,
    operands: [u32; N],
    (kind, referent, addend): (u16, Referent, i64),
) -> Result<()> {
    e.relocate(e.offset(), kind, referent, addend)?;
    put(e, row, operands)
}

pub(super) fn inst(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    if expansions::is_pseudo(inst.row) { expand(e, inst.row, inst) } else { put_slots(e, inst.row, &inst.slots) }
}

by_row! {
    fn expand(inst: &MachineInst) = expand_own or expand_any;
    Load [B H W X]   Store [B H W X]   Call [_]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn expand_own<const ROW: u16>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [reg, base, index, mode, offset, ..] = inst.slots;
    match const { Access::of(ROW) } {
        Some(access) if index == Reg::NONE.slot() && mode == 0 && Reg::of(base).0 < 64 => {
            access.near_another(e, Reg::of(reg), Reg::of(base), offset as i32)
        }
        None if !skips_plt(e.module, Symbol(reg)) => {
            put_for(e, rows::Bl.first, [], (CALL26, Referent::Symbol(Symbol(reg)), 0))
        }
        _ => expand_any(e, ROW, inst),
    }
}

#[inline(always)]
fn expand_any(e: &mut Emitter<'_>, _: u16, inst: &MachineInst) -> Result<()> {
    expansions::expand(e, inst)
}

/// The row that copies a whole value of a type, and its load. Narrow integers move as 32 bits.
#[inline(always)]
fn moves(ty: Type) -> (u16, Access) {
    match ty {
        Type::I64 | Type::PTR => const { (rows::Mov.at(X), Access::load(X)) },
        Type::I32 | Type::I16 | Type::I8 | Type::I1 => const { (rows::Mov.at(W), Access::load(W)) },
        Type::F32 | Type::F16 => const { (rows::Fmov.at(S), Access::load(S)) },
        _ if ty.bits() == 64 => const { (rows::Fmov.at(D), Access::load(D)) },
        _ => const { (rows::Vmov.at(V16b), Access::load(Q)) },
    }
}

pub(super) fn copy(e: &mut Emitter<'_>, ty: Type, to: Reg, from: Reg) -> Result<()> {
    let slots = MachineInst::new(0, [to.slot(), from.slot()]).slots;
    match ty {
        Type::I64 | Type::PTR if SPEED => put_own::<{ rows::Mov.at(X) }>(e, &slots),
        Type::I32 if SPEED => put_own::<{ rows::Mov.at(W) }>(e, &slots),
        _ => put_slots(e, moves(ty).0, &slots),
    }
}

pub(super) fn load(e: &mut Emitter<'_>, ty: Type, to: Reg, (base, offset): (Reg, i32)) -> Result<()> {
    moves(ty).1.near_another(e, to, base, offset)
}

pub(super) fn store(e: &mut Emitter<'_>, ty: Type, from: Reg, (base, offset): (Reg, i32)) -> Result<()> {
    moves(ty).1.as_store().near_another(e, from, base, offset)
}
