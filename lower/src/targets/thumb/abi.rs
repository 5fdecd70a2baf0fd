//! How AAPCS32 passes C's types. A vector goes as doubles or double words, since the IR would pass each lane alone.

use crate::abi::{CAbi, Classify, Layout, Pass, Position};
use crate::ir::{Type, TypeSet};
use crate::isa::thumb::Features;

/// AAPCS32, for C signatures: its variant with floats in float registers if the features ask for that.
pub const fn c_abi(features: Features) -> CAbi {
    let classify: Classify = if features.contains(Features::HARD_FLOAT) { with_floats } else { base };
    CAbi::new(Type::I32, 8, TypeSet::EMPTY, classify)
}

fn with_floats(ty: &Layout, position: &mut Position) -> Pass {
    match ty.homogeneous() {
        _ if position.is_variadic => base(ty, position),
        Some((member, _)) if member.is_vector() => {
            let mut pass = Pass::joined(Type::F64, ty.size / 8);
            if let (Pass::Pieces(pieces), 128) = (&mut pass, member.bits()) {
                pieces[0].align_log2 = 4;
            }
            pass
        }
        // An aggregate of halves is no candidate for float registers.
        Some((member @ (Type::F32 | Type::F64), count)) if ty.scalar.is_none() => Pass::joined(member, count),
        _ => base(ty, position),
    }
}

fn base(ty: &Layout, position: &mut Position) -> Pass {
    // What is aligned to 8 bytes starts in an even register.
    let (word, bytes) = if ty.align >= 8 { (Type::I64, 8) } else { (Type::I32, 4) };
    match ty.size {
        size if ty.is_vector() => Pass::joined(word, size / bytes),
        _ if ty.scalar.is_some() => Pass::Direct,
        5.. if position.is_result => Pass::Indirect,
        65.. => Pass::OnStack(u32::ilog2(bytes) as u8),
        size => Pass::joined(word, size.div_ceil(bytes)),
    }
}
