//! Emits instructions. Most have the same bytes in 64-bit mode, and go to x86-64's emitter.

use super::addresses::{POOLED, SYMBOL};
use super::expansions::{after_call, expand, is_pseudo};
use super::isa::*;
use super::moves::sum;
use crate::authoring::emit::{Memory, Purpose, Relocated};
use crate::ir::{Symbol, Value};
use crate::isa::x86_64::ROW_COUNT as SHARED_ROWS;
use crate::passes::emit::Emitter;
use crate::records::body::{MachineInst, Marks};
use crate::records::code::Referent;
use crate::records::error::{Refusal, Result};
use crate::targets::x86_64::upper_halves::{CLEARS, is_transfer};
use crate::targets::x86_64::{constants::pool, emit::put_slots, hooks::POOL, vex};
use tablature_isa_macros::encodings::Encoding;
use tablature_isa_macros::machine::{Reg, Slots};

/// A displacement that takes 32 bits, for [`fill`] to replace.
pub(super) const FAR: i32 = 1 << 24;

pub(super) fn emit(e: &mut Emitter<'_>, inst: &MachineInst) -> Result<()> {
    let row = at_word(inst.row).ok_or(Refusal::NO_LOWERING)?;
    if inst.marks.contains(Marks::EXTRA) {
        if inst.slots[CLEARS] != 0 && is_transfer(inst.row) {
            put_slots(e, rows::Vzeroupper.first, &[0; 8])?;
        }
        put(e, row, &inst.slots)?;
        if inst.marks.contains(Marks::CALLS) { after_call(e, &inst.slots) } else { Ok(()) }
    } else if row == const { rows::Lea.at(W) } && inst.reg(1).0 < 16 && !e.flags_live && inst.slots[3] == 0 {
        sum(e, inst.reg(0), Memory::of(&inst.slots, 1))
    } else if const { [rows::PushI.first, rows::PushM32.first, rows::PushM32.memory.unwrap().first] }.contains(&row) {
        put(e, if row == rows::PushM32.first { rows::Push32.first } else { row }, &inst.slots)?;
        note_lowered(e, 4)
    } else {
        put(e, row, &inst.slots)
    }
}

/// Emits a row of this mode.
pub(super) fn put(e: &mut Emitter<'_>, row: u16, slots: &Slots) -> Result<()> {
    let (memory, is_shared) = (I686::OVERLAY.memory_slot(row), usize::from(row) < SHARED_ROWS);
    let differs = match memory {
        Some(at) => matches!(Reg::of(slots[at]), RIP | POOL | Reg::NONE) || slots[at + 2] >= SYMBOL,
        None if is_pseudo(row) => return expand(e, &MachineInst::new(row, *slots)),
        None => rows::Inc.has(row) || rows::Dec.has(row),
    };
    if is_shared && !differs {
        return put_slots(e, row, slots);
    }
    let (row, mut slots) = if is_shared && vex::has_avx(e.target) { vex::encoded(row, *slots) } else { (row, *slots) };
    let relocated = memory.map_or(Ok(None), |at| resolve(e, &mut slots, at))?;
    e.encode(|bytes| I686::encode(row, &slots, bytes))?;
    relocated.map_or(Ok(()), |to| fill(e, I686::OVERLAY.immediate_bytes(row, &slots), to))
}

/// Makes the memory operand at a slot one that can be encoded. Gives the relocation that it then needs.
fn resolve(e: &mut Emitter<'_>, slots: &mut Slots, at: usize) -> Result<Option<Relocated>> {
    let address = Memory::of(slots, at);
    let (what, id, (base, offset), scale) = match address.base {
        RIP => (SYMBOL, address.scale, (Reg::NONE, address.offset), 0),
        POOL => (POOLED, address.scale, (Reg::NONE, 0), 0),
        _ => (address.scale & (SYMBOL | POOLED), address.scale >> 8, address.place(e), address.scale % SYMBOL),
    };
    (slots[at], slots[at + 2], slots[at + 3]) = (base.slot(), scale, (if what == 0 { offset } else { FAR }) as u32);
    Ok(match what {
        SYMBOL => Some(from_base(base, e, Referent::Symbol(Symbol(id)), offset.into())),
        POOLED => Some(pool(e, Value(id)).map(|at| from_base(base, e, Referent::Data, at.into()))?),
        _ => None,
    })
}

/// An address as a displacement: from the global offset table if the code is position-independent.
pub(super) fn from_base(base: Reg, e: &Emitter<'_>, to: Referent, addend: i64) -> Relocated {
    debug_assert_eq!(base == Reg::NONE, !e.target.pic);
    Relocated::new(if e.target.pic { Purpose::GotOffset } else { Purpose::Address }, to, (addend as i32).into())
}

/// Relocates the 32 bits that end the last instruction, or come before an immediate of so many bytes.
pub(super) fn fill(e: &mut Emitter<'_>, immediate: usize, to: Relocated) -> Result<()> {
    let at = e.code.bytes.len() - immediate - 4;
    e.code.bytes[at..at + 4].fill(0);
    e.relocate_number(at as u32, 4, to)
}

/// Notes that the stack pointer has gone down, within a block and for a while.
pub(super) fn note_lowered(e: &mut Emitter<'_>, bytes: i32) -> Result<()> {
    for (base, offset) in [&mut e.frame.locals, &mut e.frame.incoming] {
        *offset += if *base == RSP { bytes } else { 0 };
    }
    e.frame.depth = e.frame.depth.wrapping_add_signed(bytes);
    e.note_base(RSP, 0)
}
