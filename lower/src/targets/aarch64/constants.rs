//! Makes constants and addresses in registers.
//!
//! An integer takes one move, and then a `movk` for each 16-bit part that is wrong. A constant that would take four
//! instructions is read from the function's data in two.

use super::address::{NEAR, is_direct};
use super::emit::{emit, put_slots};
use super::expansions::from_table;
use super::moves::load_at_page;
#[cfg(feature = "neon")]
use super::vectors::move_immediate;
use crate::authoring::emit::{Purpose, Relocated, expansions};
use crate::ir::{Symbol, Type};
use crate::isa::aarch64::immediates::{float, mask};
use crate::isa::aarch64::*;
use crate::passes::emit::Constant;
use crate::records::code::Referent;

expansions! {
    (e) by put_slots;

    do constant(ty: Type, d, constant: &Constant<'_>)
        => let (Constant::Int(k)) = (*constant), do integer(d, register_bits(ty, k))
        |  let (Constant::Symbol(s, k)) = (*constant), do symbol(d, s, k)
        |  let (Constant::Frame(base, k)) = (*constant), let (n, k) = (e.address(base, k)), do add(d, n, k)
        |  let (Constant::Float(bits)) = (*constant), do scalar(ty, d, bits)
        |  let (Constant::Wide(bytes)) = (*constant), let bits = (bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))),
           do wide(d, bits as u64, (bits >> 64) as u64, bytes.len() <= 8)
        |  if (*constant == Constant::Undefined);

    do integer(d, k: u64)
        => case (k <= 0xffff), Movz.W(d, k as u32, 0)
        |  case (k as i64 >> 48 != k as i64 >> 63 && Plan::of(k).length() == 4), do pooled(const { rows::Load.at(X) }, d, &k.to_le_bytes())
        |  do number(d, k);
    /// Changes no other register.
    do number(d, k: u64) => let plan = (Plan::of(k)), MovzI[plan.row](d, plan.start as i64), do patch(d, k, plan.start ^ k);
    do patch(d, k: u64, wrong: u64)
        => case (wrong == 0)
        |  let shift = (wrong.trailing_zeros() & 48), let row = (if k >> 32 == 0 { const { rows::Movk.at(W) } } else { const { rows::Movk.at(X) } }),
           Movk[row](d, (k >> shift) as u32 & 0xffff, shift), do patch(d, k, wrong ^ lowest_part(wrong));
    do pooled(row: u16, d, bytes: &[u8]) => let at = (e.pool(bytes)?), do load_at_page(row, d, Referent::Data, at.into());

    /// Either register may be the stack pointer. It keeps the flags.
    do add(d, n, k: i32)
        => case (k == 0 && d == n) | AddI.X(d, n, k) | SubI.X(d, n, k.wrapping_neg())
        |  AddHi.X(d, n, k >> 12), do add(d, d, k % 0x1000)
        |  if (k < 0), SubHi.X(d, n, k.unsigned_abs() >> 12), do add(d, d, k % 0x1000)
        |  do add_far(d, n, k.into());
    do add_far(d, n, k: i64) => do number(X16, k as u64), AddRx(d, n, X16, 0, 0);
    do symbol(d, s: Symbol, k: i64)
        => case (!is_direct(e.target, e.module, s)), do from_table(d, s), do step(d, k)
        |  let near = (if k.unsigned_abs() < NEAR { k } else { 0 }), Adrp(d, Relocated::new(Purpose::Page, Referent::Symbol(s), near)),
           AddI.X(d, d, Relocated::new(Purpose::Low, Referent::Symbol(s), near)), do step(d, k - near);
    do step(d, k: i64) => let (Ok(k)) = (i32::try_from(k)), do add(d, d, k) | do add_far(d, d, k);

    do scalar(ty: Type, d, bits: u64)
        => if (ty == Type::F32), let (Some(short)) = (float(f32::from_bits(bits as u32).into())), FmovI.S(d, short)
        |  if (ty == Type::F64), let (Some(short)) = (float(f64::from_bits(bits))), FmovI.D(d, short)
        |  do wide(d, bits, 0, true);
    /// Fills the low 8 bytes of a vector register, or all 16.
    do wide(d, low: u64, high: u64, is_short: bool)
        => if (high == low), VmoviMask(d, low as i64)
        |  if (high == 0), SmoviMask(d, low as i64)
        |  if (is_short || high == low), let (Some(inst)) = (move_immediate(d, low)), do emit(&inst)
        |  case (high == 0 && Plan::of(low).length() <= 2), do number(X16, low), FmovToFp.Xd(d, X16)
        |  case (is_short), do pooled(const { rows::Load.at(D) }, d, &low.to_le_bytes())
        |  do pooled(const { rows::Load.at(Q) }, d, [low, high].map(u64::to_le_bytes).as_flattened());
}

#[cfg(not(feature = "neon"))]
fn move_immediate(_: tablature_isa_macros::machine::Reg, _: u64) -> Option<crate::records::body::MachineInst> {
    None
}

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

/// A first instruction, whose one immediate is `start`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Plan {
    row: u16,
    start: u64,
    value: u64,
}

const SHIFTS: [u32; 4] = [0, 16, 32, 48];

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

    /// The count of instructions.
    fn length(self) -> usize {
        1 + SHIFTS.into_iter().filter(|shift| ((self.start ^ self.value) >> shift) as u16 != 0).count()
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
            assert_eq!(plan.length(), length, "{value:#x}");
        }
    }
}
