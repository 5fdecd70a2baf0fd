//! Loads and stores at any offset, and neighbours joined into one instruction.
//!
//! No register is kept for far offsets. A load uses its own target, and anything else uses a register that the
//! function leaves alone, or else borrows one around the access.

use super::calls::reserved;
use super::emit::{add_constant, put};
use crate::ir::Type;
use crate::isa::thumb::{LR, Pair, R0, R1, R12, S, SP, W, rows};
use crate::passes::emit::Emitter;
use crate::records::body::MachineInst;
use crate::records::error::Result;
use crate::records::features::FLOATS;
use tablature_isa_macros::machine::Reg;

/// The rows of one kind of access: at an offset that is not negative, at one that is, and at an index.
#[derive(Clone, Copy)]
struct Access {
    rows: [u16; 3],
    is_load: bool,
}

impl Access {
    /// That of a `Load` or `Store` row.
    #[cfg_attr(feature = "speed", inline(always))]
    fn of(row: u16) -> Access {
        let is_load = row < rows::Store.first;
        let (first, floats, integer, float) = match is_load {
            true => (
                rows::Load.first,
                const { rows::Load.at(S) },
                [rows::Ldr.first, rows::LdrBelow.first, rows::LdrR.first],
                rows::Vldr.first,
            ),
            false => (
                rows::Store.first,
                const { rows::Store.at(S) },
                [rows::Str.first, rows::StrBelow.first, rows::StrR.first],
                rows::Vstr.first,
            ),
        };
        Access {
            rows: if !FLOATS || row < floats {
                integer.map(|it| it + (row - first))
            } else {
                [float + (row - floats); 3]
            },
            is_load,
        }
    }
}

/// Whether one instruction takes this offset, for a register of this bank.
#[inline]
pub fn is_near(is_float: bool, offset: i64) -> bool {
    if is_float { offset % 4 == 0 && offset.unsigned_abs() <= 1020 } else { (-255..4096).contains(&offset) }
}

/// Emits a `Load` or `Store`.
#[cfg_attr(feature = "speed", inline(always))]
pub fn access(e: &mut Emitter<'_>, row: u16, inst: &MachineInst) -> Result<()> {
    let [value, base, index, scale, offset, may_pair, ..] = inst.slots;
    if Reg::of(index) != Reg::NONE {
        return put(e, Access::of(row).rows[2], [value, base, index, scale]);
    }
    at_offset(e, row, Reg::of(value), e.address(base, offset as i32), may_pair != 0)
}

/// A slot holds all of a core register, so what is known of the bits above a narrow integer stays true.
pub fn load(e: &mut Emitter<'_>, ty: Type, to: Reg, address: (Reg, i32)) -> Result<()> {
    let row = match ty {
        Type::F32 if FLOATS => const { rows::Load.at(S) },
        Type::F64 if FLOATS => const { rows::Load.at(Pair) },
        _ => const { rows::Load.at(W) },
    };
    whole(e, row, to, address)
}

pub fn store(e: &mut Emitter<'_>, ty: Type, from: Reg, address: (Reg, i32)) -> Result<()> {
    let row = match ty {
        Type::F32 if FLOATS => const { rows::Store.at(S) },
        Type::F64 if FLOATS => const { rows::Store.at(Pair) },
        _ => const { rows::Store.at(W) },
    };
    whole(e, row, from, address)
}

#[cfg_attr(feature = "speed", inline(always))]
fn whole(e: &mut Emitter<'_>, row: u16, value: Reg, address: (Reg, i32)) -> Result<()> {
    let is_word = !FLOATS || row == const { rows::Load.at(W) } || row == const { rows::Store.at(W) };
    if is_word { at_offset(e, row, value, address, true) } else { alone(e, row, value, address) }
}

#[inline(never)]
fn alone(e: &mut Emitter<'_>, row: u16, value: Reg, address: (Reg, i32)) -> Result<()> {
    at_offset(e, row, value, address, false)
}

#[cfg_attr(feature = "speed", inline(always))]
fn at_offset(e: &mut Emitter<'_>, row: u16, value: Reg, (base, offset): (Reg, i32), may_pair: bool) -> Result<()> {
    let (access, start) = (Access::of(row), e.offset());
    if !is_near(FLOATS && value.0 >= 32, offset.into()) {
        return far(e, row, value, (base, offset));
    }
    if may_pair && Previous::of(e, access.rows[0]).is_some() && join(e, access, value, (base, offset))? {
        return Ok(());
    }
    put(e, if offset < 0 { access.rows[1] } else { access.rows[0] }, [value.slot(), base.slot(), offset as u32])?;
    if may_pair && !(access.is_load && value == base) {
        Previous { start, row: access.rows[0], value, base, offset }.keep(e);
    }
    Ok(())
}

/// An instruction that the next may be joined to.
#[derive(Clone, Copy)]
pub struct Previous {
    pub start: u32,
    pub row: u16,
    pub value: Reg,
    pub base: Reg,
    pub offset: i32,
}

impl Previous {
    #[inline]
    pub fn keep(self, e: &mut Emitter<'_>) {
        let kept = [e.offset(), self.start, self.row.into(), self.value.slot(), self.base.slot(), self.offset as u32];
        e.state[..6].copy_from_slice(&kept);
    }

    /// The last instruction, if it was kept, has this row, and no label or branch has come since.
    #[inline]
    pub fn of(e: &Emitter<'_>, row: u16) -> Option<Previous> {
        let [end, start, kept, value, base, offset, ..] = e.state;
        let previous = Previous { start, row, value: Reg::of(value), base: Reg::of(base), offset: offset as i32 };
        (end == e.offset() && kept == row.into() && start >= e.barrier).then_some(previous)
    }

    /// Takes it out of the code.
    pub fn remove(self, e: &mut Emitter<'_>) {
        e.code.bytes.truncate(self.start as usize);
        (e.code.instructions, e.state[0]) = (e.code.instructions - 1, 0);
    }
}

/// Makes `ldrd` or `strd` of this access and the one before, if they are of neighbouring words.
#[inline(never)]
fn join(e: &mut Emitter<'_>, access: Access, value: Reg, (base, offset): (Reg, i32)) -> Result<bool> {
    let Some(last) = Previous::of(e, access.rows[0]) else { return Ok(false) };
    let (low, high) = if offset < last.offset { (value, last.value) } else { (last.value, value) };
    let lowest = offset.min(last.offset);
    // On early Cortex-M3s, an interrupted `ldrd` whose first target is its base goes wrong.
    let clashes = access.is_load && (low == high || low == base);
    if base != last.base || offset.abs_diff(last.offset) != 4 || !is_near(true, lowest.into()) || clashes {
        return Ok(false);
    }
    last.remove(e);
    let row = if access.is_load { rows::Ldrd.first } else { rows::Strd.first };
    put(e, row, [low.slot(), high.slot(), base.slot(), lowest as u32]).map(|()| true)
}

#[cold]
fn far(e: &mut Emitter<'_>, row: u16, value: Reg, (base, mut offset): (Reg, i32)) -> Result<()> {
    let unused = (1 << R12.0 | e.frame.saved & 1 << LR.0) & !e.body.used & !reserved(e.target);
    let (scratch, is_borrowed) = match unused.checked_ilog2() {
        _ if Access::of(row).is_load && value.0 < 32 => (value, false),
        Some(reg) => (Reg(reg as u8), false),
        None => (if value == R0 { R1 } else { R0 }, true),
    };
    if is_borrowed {
        put(e, rows::PushN.first, [1 << scratch.0])?;
        offset += if base == SP { 4 } else { 0 };
        e.state[BORROWED] = 4;
    }
    let rest = offset & if value.0 < 32 { 0xfff } else { 0x3fc };
    add_constant(e, scratch, base, offset - rest)?;
    alone(e, row, value, (scratch, rest))?;
    if is_borrowed { put(e, rows::PopN.first, [1 << scratch.0]) } else { Ok(()) }
}

/// The place in the emitter's state of the bytes that are ever pushed below the frame.
pub const BORROWED: usize = 6;
