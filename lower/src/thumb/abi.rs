//! How AAPCS32 passes C's types.

use crate::abi::{CAbi, CType, Classify, Pass, Position};
use crate::ir::Type;
use crate::isa::thumb::Features;

/// AAPCS32, for C signatures: its variant with floats in float registers if the features ask for that.
pub const fn c_abi(features: Features) -> CAbi {
    let classify: Classify = if features.contains(Features::HARD_FLOAT) { with_floats } else { base };
    CAbi { pointer: Type::I32, most_align: 8, classify }
}

fn with_floats(ty: &CType, position: &mut Position) -> Pass {
    match ty.homogeneous() {
        Some((member, count)) if ty.scalar.is_none() && !position.is_variadic => Pass::joined(member, count),
        _ => base(ty, position),
    }
}

fn base(ty: &CType, position: &mut Position) -> Pass {
    // What is aligned to 8 bytes starts in an even register.
    let (word, bytes) = if ty.align >= 8 { (Type::I64, 8) } else { (Type::I32, 4) };
    match ty.size {
        _ if ty.scalar.is_some() => Pass::Direct,
        5.. if position.is_result => Pass::Indirect,
        65.. => Pass::OnStack(u32::ilog2(bytes) as u8),
        size => Pass::joined(word, size.div_ceil(bytes)),
    }
}
