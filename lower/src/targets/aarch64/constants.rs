//! Makes constants and addresses in registers.
//!
//! An integer takes one move, and then a `movk` for each 16-bit part that is wrong. A constant that would take four
//! instructions is read from the function's data in two.

use super::address::{Access, NEAR, is_direct};
use super::emit::{SCRATCH, put, put_for};
use super::platform::*;
use crate::ir::{Symbol, Type};
use crate::isa::aarch64::immediates::{self, mask};
use crate::isa::aarch64::*;
use crate::passes::emit::{Constant, Emitter};
use crate::records::code::Referent;
use crate::records::error::Result;
use tablature_isa_macros::machine::Reg;

pub(super) fn is_costly(ty: Type, constant: &Constant<'_>) -> bool {
    match *constant {
        Constant::Int(value) => Plan::of(register_bits(ty, value)).length() > 1,
        Constant::Frame(..) | Constant::Undefined => false,
        _ => true,
    }
}

fn register_bits(ty: Type, value: i64) -> u64 {
    if ty == Type::I32 { value as u32 as u64 } else { value as u64 }
}

pub(super) fn make(e: &mut Emitter<'_>, ty: Type, to: Reg, constant: &Constant<'_>) -> Result<()> {
    match *constant {
        Constant::Int(value) if value >> 48 != value >> 63 && Plan::of(value as u64).length() == 4 => {
            let offset = e.pool(&value.to_le_bytes())?;
            const { Access::load(X) }.at_page(e, to, Referent::Data, offset.into())
        }
        Constant::Int(value) => int(e, to, register_bits(ty, value)),
        Constant::Float(bits) => float(e, ty, to, bits),
        Constant::Wide(bytes) => wide(e, to, bytes),
        Constant::Symbol(name, offset) => symbol(e, to, name, offset),
        Constant::Frame(base, offset) => {
            let (base, offset) = e.address(base, offset);
            add(e, to, base, offset.into())
        }
        Constant::Undefined => Ok(()),
    }
}

pub(super) fn int(e: &mut Emitter<'_>, to: Reg, value: u64) -> Result<()> {
    if value <= 0xffff {
        return put(e, const { rows::Movz.at(W) }, [to.slot(), value as u32]);
    }
    let (plan, to) = (Plan::of(value), to.slot());
    put(e, plan.row, [to, plan.start as u32, (plan.start >> 32) as u32])?;
    if plan.start == value {
        return Ok(());
    }
    let row = if value >> 32 == 0 { const { rows::Movk.at(W) } } else { const { rows::Movk.at(X) } };
    plan.patches().try_for_each(|(part, shift)| put(e, row, [to, to, part, shift]))
}

/// Emits `to = from + offset`, where either may be the stack pointer. It keeps the flags.
pub(super) fn add(e: &mut Emitter<'_>, to: Reg, mut from: Reg, offset: i64) -> Result<()> {
    let (size, adds) = (offset.unsigned_abs(), offset >= 0);
    if size >> 24 != 0 {
        int(e, Reg::of(SCRATCH), offset as u64)?;
        return put(e, rows::AddRx.first, [to.slot(), from.slot(), SCRATCH]);
    }
    if size >> 12 != 0 {
        let row = if adds { const { rows::AddHi.at(X) } } else { const { rows::SubHi.at(X) } };
        put(e, row, [to.slot(), core::mem::replace(&mut from, to).slot(), size as u32 >> 12])?;
    }
    if size & 0xfff != 0 || from != to {
        let row = if adds { const { rows::AddI.at(X) } } else { const { rows::SubI.at(X) } };
        put(e, row, [to.slot(), from.slot(), size as u32 & 0xfff])?;
    }
    Ok(())
}

fn symbol(e: &mut Emitter<'_>, to: Reg, symbol: Symbol, offset: i64) -> Result<()> {
    let (referent, reg) = (Referent::Symbol(symbol), to.slot());
    if !is_direct(e.target, e.module, symbol) {
        super::expansions::from_table(e, to, symbol)?;
        return add(e, to, to, offset);
    }
    let addend = if offset.unsigned_abs() < NEAR { offset } else { 0 };
    put_for(e, rows::Adrp.first, [reg], (ADR_PREL_PG_HI21, referent, addend))?;
    put_for(e, const { rows::AddI.at(X) }, [reg, reg], (ADD_ABS_LO12_NC, referent, addend))?;
    add(e, to, to, offset - addend)
}

fn float(e: &mut Emitter<'_>, ty: Type, to: Reg, bits: u64) -> Result<()> {
    let short = match ty {
        Type::F32 => immediates::float(f32::from_bits(bits as u32).into()).map(|it| (const { rows::FmovI.at(S) }, it)),
        Type::F64 => immediates::float(f64::from_bits(bits)).map(|it| (const { rows::FmovI.at(D) }, it)),
        _ => None,
    };
    match short {
        Some((row, short)) => put(e, row, [to.slot(), short]),
        None => wide(e, to, &bits.to_le_bytes()),
    }
}

/// Fills the low 8 bytes of a vector register, or all 16.
fn wide(e: &mut Emitter<'_>, to: Reg, bytes: &[u8]) -> Result<()> {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
    let (low, high, is_short) = (bits as u64, (bits >> 64) as u64, bytes.len() <= 8);
    if (high == low || high == 0) && fits(ByteMask.id(), low as i64) {
        let row = if high == low { rows::VmoviMask.first } else { rows::SmoviMask.first };
        return put(e, row, [to.slot(), low as u32, (low >> 32) as u32]);
    }
    #[cfg(feature = "neon")]
    if let Some(inst) = super::vectors::move_immediate(to, low).filter(|_| is_short || high == low) {
        return put(e, inst.row, inst.slots);
    }
    if high == 0 && Plan::of(low).length() <= 2 {
        int(e, Reg::of(SCRATCH), low)?;
        return put(e, const { rows::FmovToFp.at(Xd) }, [to.slot(), SCRATCH]);
    }
    let offset = e.pool(&bits.to_le_bytes()[..if is_short { 8 } else { 16 }])?;
    let access = if is_short { const { Access::load(D) } } else { const { Access::load(Q) } };
    access.at_page(e, to, Referent::Data, offset.into())
}

/// A first instruction, whose one immediate is `start`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Plan {
    row: u16,
    start: u64,
    value: u64,
}

const SHIFTS: [u32; 4] = [0, 16, 32, 48];

/// The shifts of the 16-bit parts of `value` that are not zero.
fn parts(value: u64) -> impl Iterator<Item = u32> {
    SHIFTS.into_iter().filter(move |shift| (value >> shift) as u16 != 0)
}

/// The lowest 16-bit part of `value` that is not zero, in its place.
const fn lowest_part(value: u64) -> u64 {
    value & 0xffff << (value.trailing_zeros() & 48)
}

impl Plan {
    #[inline]
    fn of(value: u64) -> Plan {
        let row = if value >> 32 == 0 { const { rows::MovzI.at(W) } } else { const { rows::MovzI.at(X) } };
        let plain = Plan { row, start: lowest_part(value), value };
        if plain.start == value { plain } else { plain.improved() }
    }

    fn improved(mut self) -> Plan {
        let value = self.value;
        if let Ok(word) = u32::try_from(value) {
            if lowest_part((!word).into()) == (!word).into() {
                return Plan { row: const { rows::MovnI.at(W) }, start: value, value };
            }
            let is_mask = mask(value << 32 | value).is_some();
            return if is_mask { Plan { row: const { rows::MovMask.at(W) }, start: value, value } } else { self };
        }
        let inverted = Plan { row: const { rows::MovnI.at(X) }, start: !lowest_part(!value), value };
        if inverted.length() < self.length() {
            self = inverted;
        }
        // A mask may be right but for one part, which is then zeros, ones or as in the other half; or but for a half.
        let fills = SHIFTS.into_iter().flat_map(|shift| {
            [0, u64::MAX, value.rotate_left(32)].map(|fill| value ^ (value ^ fill) & 0xffff << shift)
        });
        let halves = [value as u32, (value >> 32) as u32].map(|half| (3, u64::from(half) * 0x1_0000_0001));
        for (length, start) in [(1, value)].into_iter().chain(fills.map(|start| (2, start))).chain(halves) {
            if length >= self.length() {
                break;
            }
            if mask(start).is_some() {
                return Plan { row: const { rows::MovMask.at(X) }, start, value };
            }
        }
        self
    }

    /// The immediate and shift of each `movk` that follows.
    fn patches(self) -> impl Iterator<Item = (u32, u32)> {
        parts(self.start ^ self.value).map(move |shift| ((self.value >> shift) as u16 as u32, shift))
    }

    /// The count of instructions.
    fn length(self) -> usize {
        1 + self.patches().count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_take_few_instructions() {
        let cases = [
            (0, 1),
            (0xffff_0000_0000, 1),
            (0xffff_fffe, 1),
            (0x0f0f_0f0f, 1),
            (-77i64 as u64, 1),
            (0x5555_5555_5555_5555, 1),
            (0x1234_5678, 2),
            (0xffff_1234_ffff_5678, 2),
            (0xaaaa_aaaa_aaaa_aaab, 2),
            (0x00ff_ffff_1234_ff00, 2),
            (0x1234_5678_00ff_00ff, 3),
            (0x1234_5678_9abc_def1, 4),
        ];
        for (value, length) in cases {
            let plan = Plan::of(value);
            let start = [0, plan.start as u32, (plan.start >> 32) as u32, 0, 0, 0, 0, 0];
            assert!(Instruction::new(plan.row, &start).is_ok(), "{value:#x}");
            let patch = |bits: u64, (part, shift): (u32, u32)| bits & !(0xffff << shift) | u64::from(part) << shift;
            assert_eq!((plan.patches().fold(plan.start, patch), plan.length()), (value, length), "{value:#x}");
        }
    }
}
