//! Sets of element types, a bit for each of [`ELEMENTS`](super::shape::ELEMENTS).

pub const S8: u16 = 1 << 0;
pub const S16: u16 = 1 << 1;
pub const S32: u16 = 1 << 2;
pub const S64: u16 = 1 << 3;
pub const U8: u16 = 1 << 4;
pub const U16: u16 = 1 << 5;
pub const U32: u16 = 1 << 6;
pub const U64: u16 = 1 << 7;
pub const P8: u16 = 1 << 8;
pub const P16: u16 = 1 << 9;
pub const P64: u16 = 1 << 10;
pub const F16: u16 = 1 << 11;
pub const F32: u16 = 1 << 12;
pub const F64: u16 = 1 << 13;

pub const SIGNED: u16 = S8 | S16 | S32 | S64;
pub const UNSIGNED: u16 = U8 | U16 | U32 | U64;
pub const INT: u16 = SIGNED | UNSIGNED;
pub const MIDDLE: u16 = S16 | S32 | U16 | U32;
pub const NARROW: u16 = MIDDLE | S8 | U8;
pub const WIDE: u16 = MIDDLE | S64 | U64;
pub const BYTES: u16 = S8 | U8 | P8;
pub const POLY: u16 = P8 | P16 | P64;
/// The floats that have arithmetic.
pub const FLT: u16 = F32 | F64;
pub const ALL: u16 = INT | POLY | F16 | FLT;
pub const BITS64: u16 = S64 | U64 | P64 | F64;
