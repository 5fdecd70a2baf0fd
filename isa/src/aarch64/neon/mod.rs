//! Advanced SIMD, as in Armv8.0 without the cipher and hash instructions.

use super::*;

pub(super) mod binary;
pub(super) mod moves;
pub(super) mod unary;
