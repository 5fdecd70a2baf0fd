//! Turns machine instructions into words, with quick ways for the commonest rows.

use super::narrow::{Flags, shortest};
use super::{expansions, moves};
use crate::isa::thumb::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::MachineInst;
use crate::records::error::Result;
use crate::records::features::FLOATS;
use crate::targets::thumb::security;
use tablature_isa_macros::machine::Slots;

by_row! {
    fn append(slots: &Slots, flags: Flags) = append_own or append_any;
    MovN [_]  Mov [_]   MovI [_]  MvnI [_]  Movw [_]  It [_]    Uxtb [_]  Uxth [_]  Ubfx [_]  Mul [_]
    Add [_]   AddI [_]  Adds [_]  AddsI [_] Sub [_]   SubI [_]  Subs [_]  SubsI [_] Adc [_]   Sbcs [_]
    And [_]   AndI [_]  Orr [_]   OrrI [_]  Eor [_]   BicI [_]  LslI [_]  LsrI [_]  AsrI [_]
    Cmp [_]   CmpI [_]  CmnI [_]  TstI [_]  BCondN [_] BCond [_] JumpN [_] Jump [_] LdrPc [_]
    Ldr [B H W]   Str [B H W]   LdrR [B H W]   StrR [B H W]   Ldrd [_]  Strd [_]  Bl [_]
    Cbz [_]   Cbnz [_]  CmpI8 [_] Push [_]  Pop [_]   PushN [_] PopN [_]  Lsl [_]   Lsr [_]   LslsI [_]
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

/// Emits a row in its shortest form.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put_slots(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    append(e, row, slots, if e.flags_live { Flags::Live } else { Flags::Dead })
}

/// Emits a step of a sequence whose length is settled: no form that changes the flags will do.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put_exactly(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    append(e, row, slots, Flags::Live)
}

/// Emits a row inside an IT block.
#[cfg_attr(feature = "speed", inline(always))]
pub fn put_in_block(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    append(e, row, slots, Flags::InBlock)
}

pub fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    match inst.row {
        row if expansions::is_pseudo(row) => expand(e, row, inst),
        row if FLOATS && rows::VmovToS.has(row) => moves::to_single(e, inst.reg(0), inst.reg(1)),
        row if FLOATS && rows::VmovFromS.has(row) => moves::from_single(e, inst.reg(0), inst.reg(1)),
        row => put_slots(e, row, &inst.slots),
    }
}

by_row! {
    fn expand(inst: &MachineInst) = expand_own or expand_any;
    Load [B H W]   Store [B H W]
}

#[cfg(feature = "speed")]
#[inline(always)]
fn expand_own<const ROW: u16>(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let (address, pairs) = (crate::authoring::emit::Memory::of(&inst.slots, 1), inst.slots[5] != 0);
    (if const { rows::Load.has(ROW) } { moves::load_any } else { moves::store_any })(
        e,
        ROW,
        inst.reg(0),
        address,
        pairs,
    )
}

#[inline(always)]
fn expand_any(e: &mut Emitter<'_>, _: u16, inst: &MachineInst) -> Result<()> {
    expansions::expand(e, inst)
}

pub fn finish(e: &mut Emitter<'_>) -> Result<()> {
    e.code.frame_size += e.state[moves::BORROWED] + if security::CMSE { e.state[security::PUSHED] } else { 0 };
    e.place_literals()
}
