//! Emits instructions: resolves their memory operands, with quick ways for the commonest rows.

use super::expansions::{call_symbol, expand, is_pseudo};
use super::hooks::POOL;
use super::upper_halves::{CLEARS, is_transfer};
use super::vex::{self, has_avx};
use super::{constants, moves};
use crate::authoring::emit::{Memory, Purpose, Relocated};
use crate::ir::{Symbol, Value};
use crate::isa::x86_64::*;
use crate::passes::emit::{Emitter, by_row};
use crate::records::body::{LOCAL, MachineInst, SPILL};
use crate::records::code::Referent;
use crate::records::error::Result;
use crate::records::features::SPEED;
use tablature_isa_macros::machine::{Reg, Slots};

/// An address at a distance from `rip` that a relocation fills in.
pub(crate) const FROM_RIP: Memory = Memory::at(RIP, 0);

by_row! {
    pub(crate) fn put_slots(slots: &Slots) = put_own or put_any;
    MovRm [W] [W X]   MovMr [W X] [B H W X]   MovMi [X] [B W X]   Lea [W X]   Movups [] [_]   MovupsMr [] [_]
    Movzx8 [W] [W]    Movzx16 [W] [W]         Movsxd [_] [_]      Movsx8 [] [W]    CallSymbol [_]  Marker [_]
    CmpRm [W X] [W X] CmpMi [B W X] [B W X]   TestMr [B W X]      TestMi [B] [B]   Cmov [W X]      Set [B]
    AddRm [W X] [W X] AddMi [W X]             SubRm [W X]         SubMi [X]        Inc [W X]       Dec [W X]
    AndRm [W]         AndMi [W]               OrRm [W]            XorRm [W X]      ShlMi [W X]     ShrMi [W X]
    Jcc8 [_]          Jcc [_]                 Jmp8 [_]          Jmp [_]          Push [_]        Pop [_]   Ret [_]
    OrMi [W]          AddMr [] [W X]          ShlCl [W X]         ShrCl [W X]      ImulRmi [W]     Neg [W]
}

/// Emits a row that has an encoding, and whose operands are all resolved.
#[inline(never)]
fn put_encoded(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    e.encode(|bytes| encode(row, slots, bytes))
}

/// The same for an SSE row, or for its twin if there is AVX.
#[inline(never)]
pub(super) fn put_vector(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    let (row, slots) = if has_avx(e.target) { vex::encoded(row, *slots) } else { (row, *slots) };
    put_encoded(e, row, &slots)
}

/// Emits a row that is a constant, whose encoder is made on the spot, if the code has room. Says whether it has.
#[inline(always)]
fn put_in_room<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> bool {
    // No instruction has 16 bytes, and saying so saves a test.
    SPEED
        && e.encode_in_room(
            #[inline(always)]
            |bytes| const { Encoder::of(ROW) }.encode(slots, bytes) % 16,
        )
}

#[cfg(feature = "speed")]
#[inline(always)]
fn put_own<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    match const { Encoder::of(ROW).memory_slot() } {
        _ if ROW == rows::CallSymbol.first && slots[CLEARS] != 0 => put_any(e, ROW, slots),
        _ if ROW == rows::CallSymbol.first => call_symbol(e, Symbol(slots[0])),
        _ if ROW == rows::Marker.first => Ok(()),
        Some(at) if Reg::of(slots[at]).0 >= 16 => with_memory(e, ROW, slots, at),
        Some(at) if slots[at + 2] > 3 => put_encoded(e, ROW, slots),
        _ if put_in_room::<ROW>(e, slots) => Ok(()),
        _ => put_encoded(e, ROW, slots),
    }
}

/// Emits a row of at most six slots, in line.
#[inline(always)]
pub(super) fn put_known<const ROW: u16>(e: &mut Emitter<'_>, slots: &Slots) -> Result<()> {
    /// Its arguments pass in registers, so that the caller needs no frame.
    #[cold]
    #[inline(never)]
    fn put_anyway(e: &mut Emitter<'_>, row: u16, [a, b]: [u32; 2], [c, d]: [u32; 2], [f, g]: [u32; 2]) -> Result<()> {
        put_encoded(e, row, &[a, b, c, d, f, g, 0, 0])
    }
    let [a, b, c, d, f, g, rest @ ..] = *slots;
    debug_assert_eq!(rest, [0; 2]);
    if put_in_room::<ROW>(e, slots) { Ok(()) } else { put_anyway(e, ROW, [a, b], [c, d], [f, g]) }
}

/// Relocates the 32 bits that end the last instruction, or come before an immediate of so many bytes, as a distance from
/// that end.
#[inline(always)]
pub(crate) fn relative(e: &mut Emitter<'_>, immediate: usize, to: Relocated) -> Result<()> {
    let back = 4 + immediate as u32;
    e.relocate_number(e.offset() - back, 4, to.plus(-i64::from(back)))
}

pub(super) fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let is_sum = const { [rows::Lea.at(W), rows::Lea.at(X)] }.contains(&inst.row) && inst.reg(1).0 < 16;
    if is_sum && !e.flags_live && inst.slots[3] == 0 { sum(e, inst) } else { put_slots(e, inst.row, &inst.slots) }
}

#[inline(never)]
fn sum(e: &mut Emitter<'_>, lea: &MachineInst) -> Result<()> {
    moves::sum(e, lea.row, lea.reg(0), Memory::of(&lea.slots, 1))
}

#[inline(never)]
fn put_any(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    if has_avx(e.target) { put_with_avx(e, row, *slots) } else { put_as_it_is(e, row, slots) }
}

#[inline(never)]
fn put_with_avx(e: &mut Emitter<'_>, row: u16, mut slots: Slots) -> Result<()> {
    if slots[CLEARS] != 0 && is_transfer(row) {
        slots[CLEARS] = 0;
        put_encoded(e, rows::Vzeroupper.first, &[0; 8])?;
    }
    let (row, slots) = vex::encoded(row, slots);
    put_as_it_is(e, row, &slots)
}

#[inline(always)]
fn put_as_it_is(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    match memory_operand(row) {
        Some(operand) if operand.row == row => with_memory(e, row, slots, operand.slot.into()),
        None if is_pseudo(row) => expand(e, &MachineInst::new(row, *slots)),
        _ => {
            // These write only the low lane, and would wait for whatever wrote the rest.
            let conversions = [&rows::Cvtsi32, &rows::Cvtsi64, &rows::Cvtsi32Vex, &rows::Cvtsi64Vex];
            if conversions.iter().any(|it| it.has(row)) && !e.prefers_size() {
                constants::clear(e, Reg::of(slots[0]))?;
            }
            put_encoded(e, row, slots)
        }
    }
}

/// Emits a row whose memory operand starts at a slot, and may be in the frame, at a symbol or in the pool.
#[inline(never)]
fn with_memory(e: &mut Emitter<'_>, row: u16, slots: &Slots, at: usize) -> Result<()> {
    let (mut resolved, at) = (*slots, at.min(4));
    if let Some(to) = resolve(e, &mut resolved, at)? {
        put_encoded(e, row, &resolved)?;
        relative(e, immediate_bytes(row, &resolved), to)
    } else if matches!(Reg::of(slots[at]), LOCAL | SPILL) {
        put_slots(e, row, &resolved)
    } else {
        put_encoded(e, row, slots)
    }
}

/// Makes the memory operand at a slot one that can be encoded. Gives the relocation that it then needs.
#[inline(always)]
pub(super) fn resolve(e: &mut Emitter<'_>, slots: &mut Slots, at: usize) -> Result<Option<Relocated>> {
    let address = Memory::of(slots, at);
    let (to, addend) = match address.base {
        RIP => (Referent::Symbol(Symbol(address.scale)), address.offset.into()),
        POOL => (Referent::Data, constants::pool(e, Value(address.scale))?.into()),
        _ => {
            let (base, offset) = address.place(e);
            (slots[at], slots[at + 3]) = (base.slot(), offset as u32);
            return Ok(None);
        }
    };
    slots[at..at + 4].copy_from_slice(&[RIP.slot(), Reg::NONE.slot(), 0, 0]);
    Ok(Some(Relocated::new(Purpose::Distance, to, addend)))
}
