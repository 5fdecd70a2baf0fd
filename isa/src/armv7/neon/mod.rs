//! The intrinsics of Advanced SIMD, as in Armv7 with half precision and fused products. Its rows are in [`thumb`](super::thumb).
//!
//! [`members`] lists those of Arm's C language extensions, [`write_header`] writes `arm_neon.h`, and three more functions
//! write what a C front end needs to check calls itself. The header's builtins stand for the [`intrinsics`] of the IR.

mod families;
pub mod intrinsics;
pub(super) mod syntax;

crate::neon::interface!();
