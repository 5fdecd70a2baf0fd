//! What a target says of each value of a C signature.

use super::CAbi;
use crate::ir::{Param, Passing, Type, TypeSet};
use arrayvec::ArrayVec;

/// Says how a value is passed. It is asked of the result first, and then of each parameter, scalars too.
pub type Classify = fn(&Layout, &mut Position) -> Pass;

impl CAbi {
    /// For a target: the integer type as wide as a pointer, the greatest alignment that a scalar or vector has of
    /// itself, the scalars of over 64 bits that its C has, and how each value is passed.
    pub const fn new(pointer: Type, most_align: u32, wide: TypeSet, classify: Classify) -> CAbi {
        CAbi { pointer, most_align, wide, classify, self_aligned: wide.and(TypeSet::V256), lacking: TypeSet::EMPTY }
    }
}

/// A C type, as far as passing it matters. The masks have a bit for each of its first 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// Its size in bytes. That of a type of 4 GiB or more sticks near that.
    pub size: u32,
    /// Its alignment in bytes.
    pub align: u32,
    /// If it is a scalar or a vector: its type, and how it is widened.
    pub scalar: Option<Param>,
    /// The bytes of integers and pointers.
    pub integers: u16,
    /// The bytes of floats and vectors, but for those past the eighth of one.
    pub floats: u16,
    /// The offset of its last scalar or vector, or of one past its sixteenth byte.
    pub(crate) last: u32,
    /// Whether it holds an `f80`.
    pub has_extended: bool,
    /// If it is all of one float type, or all vectors of one size, with no padding: such a member.
    pub uniform: Option<Type>,
}

impl Layout {
    /// If it is one to four members of one float or vector type: that type, and how many.
    pub fn homogeneous(&self) -> Option<(Type, u32)> {
        let ty = self.uniform?;
        Some((ty, self.size / ty.bytes(Type::I64).next_power_of_two())).filter(|&(_, count)| count <= 4)
    }

    /// Whether it is a vector, and not a struct of one.
    pub fn is_vector(&self) -> bool {
        self.scalar.is_some_and(|scalar| scalar.ty.is_vector())
    }
}

/// Where in a signature a value stands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Position {
    /// Whether it is the result.
    pub is_result: bool,
    /// Whether the function is variadic.
    pub is_variadic: bool,
    /// For the target's own count of the registers of each bank that are taken; 0 at first.
    pub taken: [u8; 2],
}

/// How a value is passed.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Pass {
    /// A scalar as itself.
    Direct,
    /// Its bytes, as these values laid end to end. This also suits a vector.
    Pieces(ArrayVec<Param, 16>),
    /// As a copy among the arguments on the stack, with this logarithm of its alignment.
    OnStack(u8),
    /// As the address of a copy, or of room for a result.
    Indirect,
}

impl Pass {
    /// As up to 16 values of one type, which the convention places as a whole.
    pub fn joined(ty: Type, count: u32) -> Pass {
        let piece = |index| Param::new(ty).with(if index > 0 { Passing::JOINED } else { Passing::empty() });
        Pass::Pieces((0..count).take(16).map(piece).collect())
    }
}
