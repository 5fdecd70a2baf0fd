//! Vectors in the registers of SSE and AVX, and the `llvm.x86` intrinsics.

pub(crate) mod avx;
mod avx_intrinsics;
pub(super) mod extensions;
mod hooks;
pub(super) mod idioms;
mod intrinsics;
pub(crate) mod legality;
mod permutes;
mod rules;
mod shuffles;

use crate::authoring::backend::selection;
use crate::isa::x86_64::{KINDS, ROLES};

mod pattern {
    #![allow(non_upper_case_globals)]

    pub use super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    use crate::ir::{Opcode, TypeSet};
    pub use crate::isa::generic::intrinsics::Readcyclecounter;
    pub use crate::isa::x86_64::intrinsics::*;

    pub const I8X16: TypeSet = TypeSet::I8X16;
    pub const I16X8: TypeSet = TypeSet::I16X8;
    pub const I32X4: TypeSet = TypeSet::I32X4;
    pub const I64X2: TypeSet = TypeSet::I64X2;
    pub const F32X4: TypeSet = TypeSet::F32X4;
    pub const F64X2: TypeSet = TypeSet::F64X2;
    pub const I16X16: TypeSet = TypeSet::I16X16;
    pub const I32X8: TypeSet = TypeSet::I32X8;
    pub const I64X4: TypeSet = TypeSet::I64X4;
    pub const F64X4: TypeSet = TypeSet::F64X4;
    pub const V256: TypeSet = TypeSet::V256;

    // These have both widths.
    pub const Bytes: TypeSet = I8X16.or(TypeSet::I8X32);
    pub const Words: TypeSet = I16X8.or(I16X16);
    pub const Dwords: TypeSet = I32X4.or(I32X8);
    pub const Qwords: TypeSet = I64X2.or(I64X4);
    pub const Singles: TypeSet = F32X4.or(TypeSet::F32X8);
    pub const Doubles: TypeSet = F64X2.or(F64X4);
    pub const Ints: TypeSet = Bytes.or(Words).or(Dwords).or(Qwords);
    pub const Floats: TypeSet = Singles.or(Doubles);
    pub const Vectors: TypeSet = V128.or(V256);
    pub const Xmm: TypeSet = Vectors.or(F128);

    tablature_isa_macros::class_sets! {
        /// An extension that may fill with zeros.
        ZeroOrAnyExt = [ZExt AnyExt];
    }
}

selection! {
    pub(crate) const RULES for super::calls::SYSTEM_V:
    [
        avx::FIRST, rules::ARITHMETIC, rules::LANES, rules::SHUFFLES, avx::LAST,
        intrinsics::GENERAL, intrinsics::FLOATS, intrinsics::INTEGERS, intrinsics::WIDENING,
        avx_intrinsics::AVX, avx_intrinsics::AVX2, extensions::CIPHERS, extensions::HALVES, extensions::SYSTEM,
    ],
    hooks hooks::HOOKS;
}
