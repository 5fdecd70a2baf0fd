//! What C and its run-time library make of the IR's types. `pointer` is the integer type of addresses, from which the
//! widths of C's own types follow.

use crate::Type;

/// `int`, to which narrower arguments are widened: `i16` where pointers are, else `i32`.
#[inline]
pub const fn int(pointer: Type) -> Type {
    if pointer.is(Type::I16) { Type::I16 } else { Type::I32 }
}

/// `long`.
#[inline]
pub const fn long(pointer: Type) -> Type {
    if pointer.is(Type::I64) { Type::I64 } else { Type::I32 }
}

/// The greatest alignment of a scalar: two words, or one of 16 bits.
#[inline]
pub const fn most_align(pointer: Type) -> u32 {
    if pointer.is(Type::I16) { 2 } else { pointer.lane_bits() / 4 }
}

/// The bits of a float type's fraction, and of its exponent. An `f80`'s fraction has its leading bit.
#[inline]
pub const fn float_layout(ty: Type) -> (u32, u32) {
    match ty.lane() {
        Type::F16 => (10, 5),
        Type::F32 => (23, 8),
        Type::F64 => (52, 11),
        Type::F80 => (64, 15),
        _ => (112, 15),
    }
}

/// GCC's mode of a scalar, as in `__powidf2`.
pub fn mode(ty: Type) -> Option<&'static str> {
    "------hisiditi--hfsfdfxftf".get(2 * ty.index()..2 * ty.index() + 2).filter(|&mode| mode != "--")
}

/// What ends the name of a function of libm for a float type, as in `sinf`.
pub fn libm_suffix(ty: Type, long_double: Type) -> Option<&'static str> {
    match ty {
        Type::F32 => Some("f"),
        Type::F64 => Some(""),
        _ if ty == long_double => Some("l"),
        Type::F128 => Some("f128"),
        _ => None,
    }
}
