//! What the passes that only make the code better may assume.

use super::thumb::tuning::TUNING;
use crate::ir::Type;
use crate::passes::backend::Tuning;

pub static THUMB: Tuning = Tuning { of: &super::THUMB_BACKEND, ..TUNING };

pub static ARM: Tuning = Tuning {
    of: &super::BACKEND,
    has_mode: |ty, scale, offset| {
        (TUNING.has_mode)(ty, scale, offset) && (ty != Type::I16 || scale <= 1 && offset.unsigned_abs() < 256)
    },
    ..TUNING
};
