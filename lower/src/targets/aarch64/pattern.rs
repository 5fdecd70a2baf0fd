//! The names that patterns use: the shared ones, the hooks, and sets of opcodes and types that the machine treats alike.
#![allow(non_upper_case_globals)]

pub use super::hooks::names::*;
pub use crate::isa::aarch64::intrinsics::*;
pub use crate::isa::generic::intrinsics::{GetRounding, Prefetch, Readcyclecounter, ThreadPointer};
pub use crate::passes::select::hooks::pattern::*;

use crate::ir::{Opcode, TypeSet};
use tablature_isa_macros::rules::Head;

/// Opcodes with the same operands. They commute if the first does.
pub struct Alike(&'static [Opcode]);

impl Alike {
    pub const fn head(self) -> Head {
        let (mut head, mut next) = (self.0[0].head(), 1);
        while let (Head::Node { opcodes, .. }, true) = (&mut head, next < self.0.len()) {
            opcodes[self.0[next] as usize / 64] |= 1 << (self.0[next] as u8 % 64);
            next += 1;
        }
        head
    }
}

pub const Sum: Alike = Alike(&[Add, PtrAdd]);
pub const Shifted: Alike = Alike(&[Shl, LShr, AShr]);
pub const Extended: Alike = Alike(&[ZExt, SExt]);
pub const Compares: Alike = Alike(&[FCmp, ICmp]);
pub const MinOrMax: Alike = Alike(&[SMin, SMax, UMin, UMax]);
pub const AddOut: Alike = Alike(&[UAddO, SAddO]);
pub const SubOut: Alike = Alike(&[USubO, SSubO]);
pub const AddInOut: Alike = Alike(&[UAddE, SAddE]);
pub const SubInOut: Alike = Alike(&[USubE, SSubE]);
pub const Fused: Alike = Alike(&[Fma, FMulAdd]);
pub const Resize: Alike = Alike(&[FpExt, FpTrunc]);
pub const ToSigned: Alike = Alike(&[FpToSi, FpToSiSat]);
pub const ToUnsigned: Alike = Alike(&[FpToUi, FpToUiSat]);

pub const Half: TypeSet = TypeSet::F16;
pub const Scalar: TypeSet = Int.or(Float);
/// What the low 64 bits of a vector register hold, but `f16`.
pub const UpTo64: TypeSet = Float.or(V64);
/// What a vector register holds.
pub const Fpr: TypeSet = Half.or(UpTo64).or(F128).or(V128);
/// What any register holds.
pub const Held: TypeSet = Gpr.or(Fpr);
