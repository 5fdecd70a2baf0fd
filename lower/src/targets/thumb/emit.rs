//! Turns machine instructions into words: most by their row, and the pseudo-instructions that no expansion can say by hand.

use super::constants::one_move;
use super::expansions;
use super::memory::{self, Previous};
use super::narrow::{Flags, shortest};
use crate::ir::Type;
use crate::isa::thumb::immediates::{modified, then};
#[cfg(feature = "speed")]
use crate::isa::thumb::{B, H, ROW_COUNT, W};
use crate::isa::thumb::{D, S, rows};
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::MachineInst;
use crate::records::error::Result;
use crate::records::features::FLOATS;
use tablature_isa_macros::machine::{Reg, Slots};

by_row! {
    fn append(slots: &Slots, flags: Flags) = append_own or append_any;
    MovN [_]  Mov [_]   MovI [_]  MvnI [_]  Movw [_]  It [_]    Uxtb [_]  Uxth [_]  Ubfx [_]  Mul [_]
    Add [_]   AddI [_]  Adds [_]  AddsI [_] Sub [_]   SubI [_]  Subs [_]  SubsI [_] Adc [_]   Sbcs [_]
    And [_]   AndI [_]  Orr [_]   OrrI [_]  Eor [_]   BicI [_]  LslI [_]  LsrI [_]  AsrI [_]
    Cmp [_]   CmpI [_]  CmnI [_]  TstI [_]  BCondN [_] BCond [_] JumpN [_] Jump [_] LdrPc [_]
    Ldr [B H W]   Str [B H W]   LdrR [B H W]   StrR [B H W]   Ldrd [_]  Strd [_]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn append_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots, flags: Flags) -> Result<()> {
    let word = super::narrow::shortest_of::<ROW>(slots, flags);
    let encode = |bytes: &mut [u8; 4]| (*bytes = word.bits.to_le_bytes(), word.bytes.into()).1;
    if e.encode_in_room(encode) { Ok(()) } else { append_any(e, ROW, slots, flags) }
}

#[inline(never)]
fn append_any(e: &mut Emitter<'_>, row: u16, slots: &Slots, flags: Flags) -> Result<()> {
    let (word, bytes) = (shortest(row, slots, flags), &mut e.code.bytes);
    bytes.extend(&word.bits.to_le_bytes())?;
    bytes.truncate(bytes.len() - 4 + word.bytes as usize);
    e.code.instructions += 1;
    Ok(())
}

/// Emits a row, in its shortest form that does no more than this to the flags.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put_in<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N], flags: Flags) -> Result<()> {
    append(e, row, &MachineInst::new(row, operands).slots, flags)
}

/// Emits a row in its shortest form.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put<const N: usize>(e: &mut Emitter<'_>, row: u16, operands: [u32; N]) -> Result<()> {
    put_slots(e, row, &MachineInst::new(row, operands).slots)
}

#[cfg_attr(feature = "speed", inline(always))]
pub fn put_slots(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    append(e, row, slots, if e.flags_live { Flags::Live } else { Flags::Dead })
}

/// Emits a step of a branch, which has no shorter form unless that is another of the branch's own.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put_exactly(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    append(e, row, slots, Flags::Live)
}

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    match inst.row {
        row if expansions::is_pseudo(row) => expand(e, row, inst),
        row if FLOATS && (row == rows::VmovToS.first || row == rows::VmovFromS.first) => cross(e, inst),
        row => put_slots(e, row, &inst.slots),
    }
}

by_row! {
    fn expand(inst: &MachineInst) = access or expand_any;
    Load [B H W]   Store [B H W]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn access<const ROW: u16>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    memory::access(e, ROW, inst)
}

#[inline(always)]
fn expand_any(e: &mut Emitter<'_>, _: u16, inst: &MachineInst) -> Result<()> {
    expansions::expand(e, inst)
}

pub fn finish(e: &mut Emitter<'_>) -> Result<()> {
    e.code.frame_size += e.state[memory::BORROWED];
    e.place_literals()
}

pub fn copy(e: &mut Emitter<'_>, ty: Type, to: Reg, from: Reg) -> Result<()> {
    let row = match ty {
        Type::F32 if FLOATS => const { rows::Vmov.at(S) },
        Type::F64 if FLOATS => const { rows::Vmov.at(D) },
        _ => rows::MovN.first,
    };
    put(e, row, [to.slot(), from.slot()])
}

/// Emits `to = from + amount`. Each step goes the same way, so the stack pointer never passes its final value.
pub fn add_constant(e: &mut Emitter<'_>, to: Reg, mut from: Reg, amount: i32) -> Result<()> {
    let [usual, plain] =
        if amount < 0 { [rows::SubI.first, rows::Subw.first] } else { [rows::AddI.first, rows::Addw.first] };
    let mut left = amount.unsigned_abs();
    if left == 0 && to != from {
        return copy(e, Type::PTR, to, from);
    }
    while left != 0 {
        let (row, step) = match modified(left) {
            Some(_) => (usual, left),
            None if left < 0x1000 => (plain, left),
            None => (usual, left & 0xff << (left.ilog2() - 7)),
        };
        put(e, row, [to.slot(), from.slot(), step])?;
        (left, from) = (left - step, to);
    }
    Ok(())
}

/// A move between the banks, which takes in the one before if they are of the two halves of a double register.
#[inline(never)]
fn cross(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let inward = inst.row == rows::VmovToS.first;
    let (single, core) = (inst.reg(usize::from(!inward)), inst.reg(usize::from(inward)));
    let start = e.offset();
    if let Some(last) =
        Previous::of(e, inst.row).filter(|last| last.value.0 ^ 1 == single.0 && (inward || last.base != core))
    {
        let [low, high] = if single < last.value { [core, last.base] } else { [last.base, core] }.map(Reg::slot);
        last.remove(e);
        return match inward {
            true => put(e, rows::VmovToD.first, [single.slot() & !1, low, high]),
            false => put(e, rows::VmovFromD.first, [low, high, single.slot() & !1]),
        };
    }
    put(e, inst.row, inst.slots)?;
    Previous { start, row: inst.row, value: single, base: core, offset: 0 }.keep(e);
    Ok(())
}

/// An IT block with a move for each side whose value is not in place.
pub fn choose(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let [to, a, b, c, d, last, ..] = inst.slots;
    let (sides, holds, moving) = match inst.row.checked_sub(rows::ChooseFloat.first).filter(|_| FLOATS) {
        None => ([(a, b), (c, d)], last, rows::MovN.first),
        Some(size) => ([(a, 0), (b, 0)], c, rows::Vmov.first + size),
    };
    let moves = sides.map(|(from, number)| match Reg::of(from) {
        Reg::NONE => one_move(number),
        from => (from != Reg::of(to)).then_some((moving, from.slot())),
    });
    match moves {
        [None, None] => return Ok(()),
        [Some(_), Some(_)] => put(e, rows::It.first, [holds, then(1, 1)])?,
        [first, _] => put(e, rows::It.first, [holds ^ u32::from(first.is_none()), then(0, 0)])?,
    }
    moves.into_iter().flatten().try_for_each(|(row, from)| put_in(e, row, [to, from], Flags::InBlock))
}
