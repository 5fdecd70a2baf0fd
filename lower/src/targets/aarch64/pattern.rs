//! The names that patterns use: the shared ones, the hooks, and sets of types.
#![allow(non_upper_case_globals)]

pub use super::hooks::names::*;
pub use crate::authoring::select::prelude::*;
pub use crate::isa::aarch64::intrinsics::*;
pub use crate::isa::generic::intrinsics::{
    EhSjljLongjmp, EhSjljSetjmp, GetRounding, Prefetch, Readcyclecounter, ThreadPointer,
};
pub use crate::targets::arm::names::*;

use crate::ir::TypeSet;

pub const Half: TypeSet = TypeSet::F16;
pub const Scalar: TypeSet = Int.or(Float);
/// What the low 64 bits of a vector register hold, but `f16`.
pub const UpTo64: TypeSet = Float.or(V64);
/// What a vector register holds.
pub const Fpr: TypeSet = Half.or(UpTo64).or(F128).or(V128);
/// What any register holds.
pub const Held: TypeSet = Gpr.or(Fpr);
