//! 128-bit vectors in SSE registers, and the `llvm.x86` intrinsics.

mod hooks;
pub(super) mod idioms;
mod intrinsics;
pub(super) mod legality;
mod rules;
mod shuffles;

use crate::authoring::backend::selection;
use crate::isa::x86_64::{KINDS, ROLES};

mod pattern {
    #![allow(non_upper_case_globals)]

    pub use super::hooks::names::*;
    pub use crate::authoring::select::prelude::*;
    use crate::ir::TypeSet;
    pub use crate::isa::generic::intrinsics::Readcyclecounter;
    pub use crate::isa::x86_64::intrinsics::*;

    pub const I8X16: TypeSet = TypeSet::I8X16;
    pub const I16X8: TypeSet = TypeSet::I16X8;
    pub const I32X4: TypeSet = TypeSet::I32X4;
    pub const I64X2: TypeSet = TypeSet::I64X2;
    pub const F32X4: TypeSet = TypeSet::F32X4;
    pub const F64X2: TypeSet = TypeSet::F64X2;
    pub const Ints: TypeSet = I8X16.or(I16X8).or(I32X4).or(I64X2);
    pub const Floats: TypeSet = F32X4.or(F64X2);
    pub const Xmm: TypeSet = V128.or(F128);
}

selection! {
    pub(super) const RULES for super::calls::SYSTEM_V:
    [rules::ARITHMETIC, rules::LANES, rules::SHUFFLES, intrinsics::GENERAL, intrinsics::FLOATS, intrinsics::INTEGERS,
     intrinsics::WIDENING],
    hooks hooks::HOOKS;
}
