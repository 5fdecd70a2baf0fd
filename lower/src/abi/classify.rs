//! What a target says of each value of a C signature.

use super::CType;
use crate::ir::{Param, Passing, Type};
use arrayvec::ArrayVec;

/// Says how a value is passed. It is asked of the result first, and then of each parameter, scalars too.
pub type Classify = fn(&CType, &mut Position) -> Pass;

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
    /// Its bytes, as these values laid end to end.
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
