//! What AArch64 and Armv7 share of Advanced SIMD. Each compiles `integer.rs` and `shapes.rs` over its own rows.

use crate::prelude::*;
use FloatCond::{Ord, Uno};

pub fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// `into` with the low bits of `field` in it.
pub fn insert<'l, X: Int>(into: Val<'l, X>, field: Val<'l, X>, at: u32, width: u32) -> Val<'l, X> {
    into & !ones(width).unbounded_shl(at) | (field & ones(width)) << at
}

pub fn leading_signs<X: Int>(n: Val<'_, X>) -> Val<'_, X> {
    (n ^ n.ashr(1)).ctlz() - 1
}

pub fn is_zero_times_infinity<'l>(n: Val<'l, Float<Any>>, m: Val<'l, Float<Any>>) -> Val<'l, Mask<Any>> {
    let product = n.fmul(m);
    n.fcmp(Ord, m) & product.fcmp(Uno, product)
}

/// A float in each lane.
pub fn constant<'l, X: Real>(l: &'l Lifter<'l>, value: f64) -> Val<'l, X> {
    let ty = l.ty::<X>();
    l.build(|b| {
        let lane = b.float(ty.lane(), value);
        if ty.is_vector() { b.splat(ty, lane) } else { lane }
    })
}

/// Times a power of two.
pub fn scaled<X: Real>(n: Val<'_, X>, power: i64) -> Val<'_, X> {
    n.fmul(constant(n.lifter(), power_of_two(power)))
}

pub fn power_of_two(power: i64) -> f64 {
    f64::from_bits((power.wrapping_add(1023) as u64) << 52)
}
