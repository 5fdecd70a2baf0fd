//! What is known of a value's bits, from a bounded look at how it is made.

use crate::ir::{IntCond, Opcode, Type, Value};
use crate::passes::select::Selector;
use crate::passes::select::hooks::low_bits;
use Opcode::*;

/// The place and count of the set bits of `bits`, if they are one run.
pub(super) fn run(bits: i64) -> Option<(i64, i64)> {
    let place = bits.trailing_zeros();
    let ones = (bits as u64).checked_shr(place)?;
    (ones & ones.wrapping_add(1) == 0).then(|| (place.into(), ones.trailing_ones().into()))
}

/// A value that is zero but for a field: the value whose low bits fill that, and the field's place and width.
pub(super) fn placed(s: &Selector<'_>, mut value: Value) -> Option<(Value, i64, i64)> {
    let (bits, mut shift, mut mask) = (s.bits(value), 0, low_bits(s.bits(value)));
    for _ in 0..3 {
        let inst = &s.func[value];
        let constant = || s.func.as_const(inst.arg(1));
        match inst.opcode {
            And if s.can_fold(value)
                && let Some(kept) = constant() =>
            {
                mask &= kept << shift
            }
            Shl if s.can_fold(value)
                && shift == 0
                && let Some(amount) = constant().filter(|&it| (it as u64) < bits.into()) =>
            {
                (shift, mask) = (amount, mask & -1 << amount);
            }
            ZExt if s.can_fold(value) => {
                (value, mask) = (inst.arg(0), mask & low_bits(s.bits(inst.arg(0))) << shift);
                break;
            }
            _ => break,
        }
        value = inst.arg(0);
    }
    run(mask).filter(|&(place, _)| place == shift).map(|(place, width)| (value, place, width))
}

/// A truth value as one bit of a register: the register's value, the bit's number, and whether it is set for true.
#[inline(always)]
pub(super) fn tested_bit(s: &Selector<'_>, condition: Value) -> Option<(Value, i64, bool)> {
    // Most comparisons are plainly of something else.
    let inst = &s.func[condition];
    let may_be = inst.opcode != ICmp || matches!(s.func.as_const(inst.arg(1)), Some(0 | -1));
    may_be.then(|| find_tested_bit(s, condition))?
}

#[inline(never)]
fn find_tested_bit(s: &Selector<'_>, condition: Value) -> Option<(Value, i64, bool)> {
    let inst = &s.func[condition];
    let (mut value, mut bit, is_set) = match inst.opcode {
        ICmp => {
            let (value, source) = (inst.arg(0), &s.func[inst.arg(0)]);
            match (inst.int_cond(), s.func.as_const(inst.arg(1))?) {
                (IntCond::Slt, 0) | (IntCond::Sle, -1) => (value, i64::from(s.bits(value)) - 1, true),
                (IntCond::Sge, 0) | (IntCond::Sgt, -1) => (value, i64::from(s.bits(value)) - 1, false),
                (equality @ (IntCond::Eq | IntCond::Ne), 0) if source.opcode == And => {
                    let (bit, 1) = run(s.func.as_const(source.arg(1))? & low_bits(s.bits(value)))? else { return None };
                    (if s.is_needed(value) { value } else { source.arg(0) }, bit, equality == IntCond::Ne)
                }
                _ => return None,
            }
        }
        Trunc if !s.is_needed(condition) => (inst.arg(0), 0, true),
        FCmp | Result => return None,
        _ if chain(s, condition, CHAIN).is_some() => return None,
        _ => (condition, 0, true),
    };
    let inst = &s.func[value];
    match inst.opcode {
        SExt if s.can_fold(value) => (value, bit) = (inst.arg(0), bit.min(i64::from(s.bits(inst.arg(0))) - 1)),
        LShr if s.can_fold(value) => {
            if let Some(amount) =
                s.func.as_const(inst.arg(1)).filter(|&it| (0..i64::from(s.bits(value)) - bit).contains(&it))
            {
                (value, bit) = (inst.arg(0), bit + amount);
            }
        }
        _ => {}
    }
    Some((value, bit, is_set))
}

/// The most conditional compares in a row.
pub(super) const CHAIN: u32 = 4;

/// A truth value as `first && last` or `first || last`, and whether it is the latter. `last` suits a conditional
/// compare, and `first` is a comparison or a shorter chain.
pub(super) fn chain(s: &Selector<'_>, value: Value, length: u32) -> Option<(Value, Value, bool)> {
    let inst = &s.func[value];
    let (a, b, is_or) = match inst.opcode {
        _ if inst.ty != Type::I1 || length == 0 => return None,
        And | Or => (inst.arg(0), inst.arg(1), inst.opcode == Or),
        Select if s.func.as_const(inst.arg(2)) == Some(0) => (inst.arg(0), inst.arg(1), false),
        Select if s.func.as_const(inst.arg(1)) == Some(-1) => (inst.arg(0), inst.arg(2), true),
        _ => return None,
    };
    let is_whole = |it: Value| s.bits(it) >= 32 || s.func.as_const(it).is_some() || s.is_clear(it);
    let can_end = |it: Value| s.func[it].opcode == ICmp && s.can_fold(it) && s.func.operands(&s.func[it]).all(is_whole);
    let (first, last) = if can_end(b) { (a, b) } else { can_end(a).then_some((b, a))? };
    let can_start =
        matches!(s.func[first].opcode, ICmp | FCmp) || s.can_fold(first) && chain(s, first, length - 1).is_some();
    (can_start && !s.func[first].ty.is_vector()).then_some((first, last, is_or))
}
