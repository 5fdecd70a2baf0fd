//! Advanced SIMD, as in Armv8.0. The intrinsics of the ciphers and hashes are among the [`extensions`].
//!
//! One table of families gives the intrinsics of Arm's C language extensions: [`members`] lists them,
//! [`write_header`] writes `arm_neon.h`, and three more functions write what a C front end needs to check calls itself.
//! The header's builtins stand for the [`intrinsics`] of the IR.
//!
//! ```
//! use tablature_isa::aarch64::neon;
//!
//! let shift = neon::members().find(|member| &*member.name() == "vshr_n_s16").unwrap();
//! assert_eq!(shift.result().to_string(), "int16x4_t");
//! assert_eq!(shift.params().last().unwrap().range(), Some(1..=16));
//! assert_eq!(shift.builtin().as_deref(), Some("__tablature_neon_vshr_n_v"));
//! ```

use super::*;

pub(super) mod binary;
pub(super) mod ciphers;
mod families;
pub mod intrinsics;
pub(super) mod moves;
pub(super) mod structures;
pub(super) mod unary;

#[doc(hidden)]
pub use crate::neon::family::check_family;

crate::neon::interface!();
