//! How the i386 System V ABI passes C's types: a struct always in memory.

use crate::Machine;
use crate::abi::{CAbi, Layout, Pass, Position};
use crate::ir::{Type, TypeSet};

/// The System V ABI, for C signatures. Vectors of 64 bits would be in the registers of MMX.
pub(super) fn c_abi(_: &Machine) -> CAbi {
    let mut abi = CAbi::new(Type::I32, 4, TypeSet::of(&[Type::F80, Type::F128]), classify);
    (abi.self_aligned, abi.lacking) = (TypeSet::VECTOR.or(TypeSet::F128), TypeSet::V64);
    abi
}

fn classify(ty: &Layout, position: &mut Position) -> Pass {
    match ty.scalar {
        Some(_) => Pass::Direct,
        None if position.is_result => Pass::Indirect,
        None => Pass::OnStack(if ty.align < 16 { 2 } else { 4 }),
    }
}
