//! How AAPCS64 passes C's types.

use crate::abi::{CAbi, Layout, Pass, Position};
use crate::ir::{Type, TypeSet};

/// AAPCS64, for C signatures.
pub const C_ABI: CAbi = CAbi::new(Type::I64, 16, TypeSet::of(&[Type::I128, Type::F128]), classify);

fn classify(ty: &Layout, _: &mut Position) -> Pass {
    match ty.homogeneous() {
        _ if ty.scalar.is_some() => Pass::Direct,
        Some((member, count)) => Pass::joined(member, count),
        None if ty.size > 16 => Pass::Indirect,
        // It starts in an even register, as a 128-bit integer does.
        None if ty.size == 16 && ty.align == 16 => Pass::joined(Type::I128, 1),
        None => Pass::joined(Type::I64, ty.size.div_ceil(8)),
    }
}
