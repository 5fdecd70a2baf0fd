//! The condition flags: what sets them, and the conditions on them.

use super::*;

/// In the order of their bits, from the lowest.
const FLAGS: [State<I1>; 4] = [OVERFLOW, CARRY, ZERO, NEGATIVE];

pub(super) fn holds<'l>(l: &'l Lifter<'l>, condition: u32) -> Val<'l, I1> {
    let no_less = || l.get(NEGATIVE).eq(l.get(OVERFLOW));
    let even = match condition >> 1 {
        0 => l.get(ZERO),
        1 => l.get(CARRY),
        2 => l.get(NEGATIVE),
        3 => l.get(OVERFLOW),
        4 => l.get(CARRY) & !l.get(ZERO),
        5 => no_less(),
        6 => no_less() & !l.get(ZERO),
        _ => return l.int(true),
    };
    if condition & 1 == 0 { even } else { !even }
}

/// The flags as the low four bits of a number.
pub(super) fn packed<'l>(l: &'l Lifter<'l>) -> Val<'l, I64> {
    FLAGS.into_iter().zip(0..).fold(l.int(0), |bits, (flag, at)| bits | l.get(flag).zext::<I64>() << at)
}

/// The reverse.
pub(super) fn unpack(bits: Val<'_, I64>) {
    FLAGS.into_iter().zip(0..).for_each(|(flag, at)| bits.lifter().set(flag, bits.bit(at)));
}

/// Sets the flags by a comparison if a condition holds, and else to some bits.
pub(super) fn compare_if(condition: u32, otherwise: Val<'_, I64>, compare: impl FnOnce()) {
    let l = otherwise.lifter();
    unpack(otherwise);
    l.when(holds(l, condition), compare);
}

fn flagged<'l>(result: Val<'l, T>, carry: impl Operand<'l, I1>, overflow: impl Operand<'l, I1>) -> Val<'l, T> {
    let l = result.lifter();
    l.set(NEGATIVE, result.slt(0));
    l.set(ZERO, result.eq(0));
    l.set(CARRY, carry);
    l.set(OVERFLOW, overflow);
    result
}

pub(super) fn tested(result: Val<'_, T>) -> Val<'_, T> {
    flagged(result, false, false)
}

pub(super) fn adds<'l>(n: Val<'l, T>, m: Val<'l, T>) -> Val<'l, T> {
    let sum = n + m;
    flagged(sum, sum.ult(n), ((n ^ sum) & (m ^ sum)).slt(0))
}

pub(super) fn subs<'l>(n: Val<'l, T>, m: Val<'l, T>) -> Val<'l, T> {
    let difference = n - m;
    flagged(difference, n.uge(m), ((n ^ m) & (n ^ difference)).slt(0))
}

pub(super) fn adc<'l>(n: Val<'l, T>, m: Val<'l, T>) -> Val<'l, T> {
    n + m + n.lifter().get(CARRY).zext::<T>()
}

pub(super) fn adcs<'l>(n: Val<'l, T>, m: Val<'l, T>) -> Val<'l, T> {
    let sum = adc(n, m);
    flagged(sum, n.lifter().get(CARRY).select::<I1>(sum.ule(n), sum.ult(n)), ((n ^ sum) & (m ^ sum)).slt(0))
}

pub(super) fn fcmp<'l>(n: Val<'l, Float<T>>, m: Val<'l, Float<T>>) {
    for (flag, condition) in FLAGS.into_iter().zip([FloatCond::Uno, FloatCond::Uge, FloatCond::Oeq, FloatCond::Olt]) {
        n.lifter().set(flag, n.fcmp(condition, m));
    }
}
