//! Vectors of 64 and 128 bits, in Advanced SIMD instructions.

pub(super) mod aliases;
pub(super) mod expansions;
mod halves;
mod hooks;
mod intrinsics;
pub(super) mod legality;
mod rules;

use crate::authoring::backend::Rules;

pub(super) use intrinsics::INTRINSICS;
pub(super) const RULES: Rules = Rules { finish: Some(halves::fold), ..rules::RULES };
