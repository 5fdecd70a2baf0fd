//! How System V passes C's types.

use crate::Machine;
use crate::abi::{CAbi, Layout, Pass, Position};
use crate::ir::{Param, Type, TypeSet};
use crate::isa::x86_64::Features;
use arrayvec::ArrayVec;

/// The System V ABI, for C signatures.
pub(super) fn c_abi(machine: &Machine) -> CAbi {
    let has_avx = Features::from_bits_retain(machine.features).contains(Features::AVX | Features::AVX_ABI);
    let vectors = if has_avx { TypeSet::V256 } else { TypeSet::EMPTY };
    CAbi::new(Type::I64, 16, TypeSet::of(&[Type::I128, Type::F80, Type::F128]).or(vectors), classify)
}

/// The integer and the SSE registers that pass arguments.
const REGISTERS: [u8; 2] = [6, 8];

fn classify(ty: &Layout, position: &mut Position) -> Pass {
    let mut pieces = ArrayVec::new();
    for eightbyte in 0..ty.size.div_ceil(8).min(2) {
        let [integers, floats] = [ty.integers, ty.floats].map(|bytes| (bytes >> (8 * eightbyte)) as u8);
        match pieces.last_mut() {
            _ if integers != 0 => pieces.push(Param::new(Type::I64)),
            // The upper half of a vector goes with its lower half.
            Some(Param { ty: lower @ Type::F64, .. }) if floats == 0 => *lower = Type::F128,
            _ => pieces.push(Param::new(Type::F64)),
        }
    }
    // Only a vector of 256 bits aligns a type to 32 bytes. A variadic function takes one on the stack, as with Clang.
    let is_wide = (ty.size, ty.align, ty.integers) == (32, 32, 0) && ty.last < 8 && !ty.has_extended;
    let is_wide = is_wide && (position.is_result || !position.is_variadic);
    if is_wide {
        pieces = [Param::new(Type::F32X8)].into_iter().collect();
    }
    let floats = pieces.iter().filter(|piece| piece.ty != Type::I64).count() as u8;
    let after = [position.taken[0] + pieces.len() as u8 - floats, position.taken[1] + floats];
    // Integers that lie over all of a `long double` in a union take its place.
    let is_extended = ty.has_extended && floats > 0;
    let in_registers = ty.size <= 16 && !is_extended || is_wide;
    let fits = in_registers && after[0] <= REGISTERS[0] && after[1] <= REGISTERS[1];
    if fits && !position.is_result {
        position.taken = after;
    }
    match position.is_result {
        // As itself, it would take 16 bytes of stack.
        _ if ty.is_vector() && ty.size == 8 => Pass::joined(Type::F64, 1),
        _ if ty.scalar.is_some() => Pass::Direct,
        _ if fits => Pass::Pieces(pieces),
        false => Pass::OnStack(ty.align.max(8).ilog2() as u8),
        true if ty.homogeneous() == Some((Type::F80, 1)) => Pass::joined(Type::F80, 1),
        true => {
            position.taken[0] = 1;
            Pass::Indirect
        }
    }
}
