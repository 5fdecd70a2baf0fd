//! What the passes that only make the code better may assume.

use super::hooks::is_near;
use crate::isa::thumb::{R12, S0};
use crate::passes::backend::Tuning;

pub(crate) static TUNING: Tuning = Tuning {
    has_mode: |ty, scale, offset| match scale {
        0 => is_near(ty.is_float(), offset),
        _ => offset == 0 && !ty.is_float() && matches!(scale, 1 | 2 | 4 | 8),
    },
    writes_back: |ty, step| !ty.is_float() && step.unsigned_abs() < 256,
    extends_signs: true,
    shares_tails: true,
    // r0 to r3, r12, and s0 to s15.
    unsaved: 0xf | 1 << R12.0 | 0xffff << S0.0,
    ..Tuning::new(&super::BACKEND)
};
